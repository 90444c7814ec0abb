//! Faults in the translation and in the driver each get their verdict, and cost no other result.

use std::process::Command;

use airdiff::batch::{self, Checker, LaunchCache, Selection, Work};
use airdiff::{Backends, Loader, Settings, Trial};
use airdiff_case::{Backend, Row, Verdict};
use airdiff_vulkan::Runner;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction};
use spirv::Op;

use crate::support::{
    AIRDIFF, SQUARE, airdiff, case, exits, kernel, rows, slow_to_compile, squares, verdicts, workers,
};

/// Turns each integer square into a sum.
fn plant(spirv: &mut Vec<u32>) {
    let mut module = dr::load_words(&*spirv).unwrap();
    for inst in module.all_inst_iter_mut() {
        if inst.class.opcode == Op::IMul && inst.operands[0] == inst.operands[1] {
            *inst = Instruction::new(Op::IAdd, inst.result_type, inst.result_id, inst.operands.clone());
        }
    }
    *spirv = module.assemble();
}

#[test]
fn a_wrong_instruction_is_a_mismatch() {
    let workers = workers();
    let settings = Settings::default();
    // Once against the case's own bytes, and once against the interpreter's.
    for case in [squares(), case(SQUARE, &[3, 4, 5], &[])] {
        let subject = Loader::default().subject(&case).unwrap();
        let trial = Trial::new(&subject, &case, &settings);
        let mut translated = trial.translate(workers.description(), Default::default()).unwrap();
        assert_eq!(trial.run(&workers, &translated).verdict, Verdict::Match);
        plant(&mut translated.shader.spirv);
        let row = trial.run(&workers, &translated);
        assert_eq!(row.verdict, Verdict::Mismatch);
        assert_eq!(row.difference.unwrap().to_string(), "buffer 0 at byte 0, words[0]: 6, expected 9");
    }
}

#[test]
fn a_killed_worker_is_a_crash_and_the_run_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a", "b", "c"] {
        squares().write(&folder.path().join(name)).unwrap();
    }
    let work = Work::gather(Selection { inputs: vec![folder.path().into()], ..Selection::default() }).unwrap();
    let workers = workers();
    exits(0, Command::new("sh").args(["-c", &format!("kill -KILL {}", workers.idle_processes()[0])]));
    let backends = Backends { vulkan: Some(Box::new(workers)), ..Backends::default() };
    let settings = Settings::default();
    let launches = LaunchCache::default();
    let mut rows = Vec::<Row>::new();
    let checker = Checker { work: &work, backends: &backends, settings: &settings, launches: &launches };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| batch::run(&checker, 0..3, None, |new| rows.extend_from_slice(new))).unwrap();
    assert_eq!(verdicts(&rows, Backend::Vulkan), [Verdict::Crash, Verdict::Match, Verdict::Match]);
    assert!(rows[0].reason.as_ref().unwrap().contains("SIGKILL"), "{rows:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_worker_is_replaced_only_when_it_would_compile() {
    let workers = workers().with_memory_limit(0);
    let settings = Settings::default();
    let process_of = |case: &airdiff_case::Case| {
        let subject = Loader::default().subject(case).unwrap();
        let trial = Trial::new(&subject, case, &settings);
        let translated = trial.translate(workers.description(), Default::default()).unwrap();
        assert_eq!(trial.run(&workers, &translated).verdict, Verdict::Match);
        workers.idle_processes()[0]
    };
    let first = process_of(&case(SQUARE, &[3, 4, 5], &[]));
    assert_eq!(process_of(&case(SQUARE, &[6, 7, 8], &[])), first, "only the data differs");
    let second = process_of(&case(SQUARE, &[3, 4, 5, 6], &[]));
    assert_ne!(second, first, "the threadgroup's size is part of a pipeline");
    assert_ne!(process_of(&case("store i32 7, ptr addrspace(1) %p", &[3, 4, 5, 6], &[])), second);
}

#[test]
fn a_device_that_misses_its_deadline_is_a_timeout() {
    let folder = tempfile::tempdir().unwrap();
    // Four million stores in each of 65,535 threadgroups.
    let body = "br label %loop\nloop:\n%n = phi i32 [ 0, %0 ], [ %m, %loop ]\n%m = add i32 %n, 1\n\
        store volatile i32 %m, ptr addrspace(1) %words\n%more = icmp ult i32 %m, 60000\n\
        br i1 %more, label %loop, label %end\nend:";
    let mut slow = case(body, &[0; 64], &[60000]);
    slow.launch.grid = airdiff_case::Grid::Threadgroups([65535, 1, 1]);
    slow.write(folder.path()).unwrap();
    let mut command = Command::new(AIRDIFF);
    command.args("run case.json --on vulkan --deadline 0.001 --out out".split(' ')).current_dir(folder.path());
    exits(1, &mut command);
    assert_eq!(verdicts(&rows(&folder.path().join("out")), Backend::Vulkan), [Verdict::Timeout]);
}

#[test]
fn a_function_of_a_library_misses_its_deadline_only_once() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("k.ll"), kernel(&slow_to_compile())).unwrap();
    let sweep = |status, options: &str| {
        let arguments = format!("sweep k.ll --launch-cache launches --triage 0 --restart --out out {options}");
        exits(status, Command::new(AIRDIFF).args(arguments.split(' ')).current_dir(folder.path()));
        rows(&folder.path().join("out"))
    };
    let mut expected = vec![Verdict::Inconclusive; sweep(0, "--on interp").len()];
    assert!(expected.len() > 1);
    expected[0] = Verdict::Timeout;
    assert_eq!(verdicts(&sweep(1, "--deadline 0.001"), Backend::Vulkan), expected);
}

#[test]
fn a_finding_replays_by_itself_with_its_settings() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    case(SQUARE, &[3, 4, 5], &[9, 17, 25]).write(&at("wrong")).unwrap();
    exits(1, &mut airdiff(folder.path(), "run wrong --on vulkan --tier flow=relooper --profile minimal --out first"));
    std::fs::remove_dir_all(at("wrong")).unwrap();
    let first = rows(&at("first")).remove(0);
    let printed = exits(1, airdiff(&at("first"), "run --on vulkan --out ../second").arg(first.finding.unwrap()));
    assert!(printed.contains("buffer 0 at byte 4, words[1]: 16, expected 17"), "{printed}");
    let second = rows(&at("second")).remove(0);
    assert_eq!(second.verdict, Verdict::Mismatch);
    assert_eq!(second.tier, first.tier);
    assert_eq!(second.profile, first.profile);
    assert_eq!(second.tier["flow"], "relooper");
}
