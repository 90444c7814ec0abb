//! `--translator` and `--spirv`. The translators are our own `airlift`, and scripts that spoil what it does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use airdiff_case::{Backend, Case, Grid, ModuleSource, Row, Run, Verdict};
use airdiff_reports::{Cause, Triage};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction};
use serde_json::Value;
use spirv::Op;
use spirv_tools::TargetEnv;
use spirv_tools::assembler::Assembler;
use spirv_tools::assembler::compiled::CompiledAssembler;

use crate::support::{AIRDIFF, SQUARE, airdiff, bytes, case, cases, exits, refused, rows, squares, verdicts};

/// The program is of another package, so only a test of the whole workspace has built it already.
static AIRLIFT: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(AIRDIFF).with_file_name("airlift");
    assert!(program.is_file(), "run `cargo build --workspace --bin airlift` first");
    program
});

/// Writes a script in which `airlift` is our program, and gives the command that runs it.
fn script(folder: &Path, text: &str) -> String {
    let path = folder.join("my translator.sh");
    fs::write(&path, format!("airlift() {{ '{}' \"$@\"; }}\n{text}\n", AIRLIFT.display())).unwrap();
    format!("sh '{}'", path.display())
}

/// A script that, like metal2vulkan, heeds no option and writes no reflection. It always gives [`SQUARING`].
const PLAIN: &str = r#"cp squaring.spv "$2"
echo '{"bindings": [{"kind": "Buffer", "metal_index": 0, "descriptor": {"set": 0, "binding": 0}}]}' > "$4""#;

const SQUARING: &str = r#"
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %position %buffer
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %position BuiltIn GlobalInvocationId
OpDecorate %words ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%uint3 = OpTypeVector %uint 3
%words = OpTypeRuntimeArray %uint
%block = OpTypeStruct %words
%to_uint3 = OpTypePointer Input %uint3
%to_block = OpTypePointer StorageBuffer %block
%to_word = OpTypePointer StorageBuffer %uint
%position = OpVariable %to_uint3 Input
%buffer = OpVariable %to_block StorageBuffer
%main = OpFunction %void None %signature
%start = OpLabel
%xyz = OpLoad %uint3 %position
%x = OpCompositeExtract %uint %xyz 0
%place = OpAccessChain %to_word %buffer %zero %x
%word = OpLoad %uint %place
%square = OpIMul %uint %word %word
OpStore %place %square
OpReturn
OpFunctionEnd"#;

/// A script that translates a sum where the kernel has a product.
const ADDS: &str = r#"sed 's/= mul /= add /' "$1" > "$1.ll"; input=$1.ll; shift; airlift "$input" "$@""#;

/// The Vulkan rows of a run with a translator.
fn judge(folder: &Path, arguments: &str, translator: &str) -> Vec<Row> {
    airdiff(folder, &format!("run {arguments} --on vulkan -j 1 --out run"))
        .args(["--translator", translator])
        .output()
        .unwrap();
    rows(&folder.join("run"))
}

fn with_squares() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    squares().write(&folder.path().join("case")).unwrap();
    folder
}

#[test]
fn our_own_command_gives_what_the_built_in_translator_does() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(cases(), folder.path().join("c")).unwrap();
    let translator = script(folder.path(), r#"airlift "$@""#);
    // Device addresses, a second attempt for an offset, emulated simdgroups, and function constants.
    let arguments = "c/argument_buffer c/offset_cuts_struct c/ragged_simd c/unbound_buffer --tier all";
    let theirs = judge(folder.path(), arguments, &translator);
    let manifest = Run::read(&folder.path().join("run")).unwrap().manifest.unwrap();
    assert_eq!(manifest.options["translator"], translator);
    assert!(theirs.iter().all(|row| row.translator.as_ref() == Some(&translator)));

    exits(0, &mut airdiff(folder.path(), &format!("run {arguments} --on vulkan -j 1 --out own")));
    let summary = |rows: &[Row]| -> Vec<_> { rows.iter().map(|row| (row.tier_text(), row.verdict)).collect() };
    assert_eq!(summary(&theirs), summary(&rows(&folder.path().join("own"))));
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    let folder = with_squares();
    let spoil_metadata = |edit: &str| format!(r#"airlift "$@"; sed '{edit}' "$4" > "$4.new"; mv "$4.new" "$4""#);
    for (text, verdict, reason) in [
        ("echo 'x: FALLBACK (not today)' >&2; exit 2", Verdict::Refused, "not today"),
        ("exit 1", Verdict::Refused, "gave no reason"),
        ("kill -SEGV $$", Verdict::Crash, "SIGSEGV"),
        ("sh -c 'kill -ABRT $$'; exit", Verdict::Crash, "134"),
        ("printf 'thread panicked at a.rs:1:1:\\noops\\n'; exit 101", Verdict::Crash, "a.rs:1:1: oops"),
        ("yes", Verdict::Crash, "without end"),
        ("true", Verdict::Invalid, "cannot be read"),
        (r#"mkfifo "$2""#, Verdict::Invalid, "not a file"),
        (r#"airlift "$@"; echo text > "$2""#, Verdict::Invalid, "not binary SPIR-V"),
        (r#"airlift "$@"; head -c 200 "$2" > "$2.cut"; mv "$2.cut" "$2""#, Verdict::Invalid, "does not validate"),
        (r#"airlift "$@"; echo '{' > "$4""#, Verdict::Invalid, "metadata is unusable"),
        (r#"airlift "$@"; echo '{}' > "$4""#, Verdict::Invalid, "metadata is unusable"),
        (&spoil_metadata(r#"s/"read_write"/"unused"/"#), Verdict::Invalid, "binding 0 of set 0"),
        (&spoil_metadata(r#"s/"kernel"/"vertex"/"#), Verdict::Invalid, "another stage"),
    ] {
        let rows = judge(folder.path(), "case", &script(folder.path(), text));
        assert_eq!(rows[0].verdict, verdict, "{text}: {rows:?}");
        assert!(rows[0].reason.as_ref().unwrap().contains(reason), "{text}: {rows:?}");
    }
}

#[test]
fn a_refusal_names_no_temporary_file() {
    let folder = tempfile::tempdir().unwrap();
    refused().write(&folder.path().join("case")).unwrap();
    let rows = judge(folder.path(), "case", &script(folder.path(), r#"airlift "$@""#));
    assert_eq!(rows[0].verdict, Verdict::Refused);
    assert!(!rows[0].reason.as_ref().unwrap().contains("input.ll"), "{rows:?}");
}

#[test]
fn a_translator_that_hangs_is_killed_with_its_children() {
    let folder = with_squares();
    let translator = script(folder.path(), r#"grep -q probe "$1" && exit; sleep 600 & echo $! > child; wait"#);
    let mut command = Command::new(AIRDIFF);
    command.current_dir(folder.path()).args(["run", "case", "--deadline", "2", "--translator", &translator]);
    assert!(exits(1, &mut command).contains("vulkan: 1 timeout"));
    let child = fs::read_to_string(folder.path().join("child")).unwrap();
    // A process that nobody has waited for stays as a zombie.
    let status = fs::read_to_string(format!("/proc/{}/status", child.trim())).unwrap_or_default();
    assert!(!status.contains("(sleeping)"), "{status}");
}

#[test]
fn a_command_is_split_but_no_shell_runs_it() {
    let folder = with_squares();
    for (command, message) in [("", "names no program"), ("a 'b", "quote open"), ("./absent", "cannot start")] {
        assert!(exits(2, airdiff(folder.path(), "run case").args(["--translator", command])).contains(message));
    }
    assert_eq!(judge(folder.path(), "case", "false ; touch ran $(touch ran)")[0].verdict, Verdict::Refused);
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn the_launches_of_a_function_share_a_translation() {
    let folder = with_squares();
    case(SQUARE, &[6, 7], &[36, 49]).write(&folder.path().join("other")).unwrap();
    let translator = script(folder.path(), r#"grep -q probe "$1" || echo >> calls; airlift "$@""#);
    assert_eq!(verdicts(&judge(folder.path(), "case other", &translator), Backend::Vulkan), [Verdict::Match; 2]);
    assert_eq!(fs::read_to_string(folder.path().join("calls")).unwrap(), "\n");
}

#[test]
fn a_finding_is_blamed_on_its_translator_which_runs_only_when_it_is_named() {
    let folder = with_squares();
    let folder = folder.path();
    let translator = script(folder, &format!("touch ran; {ADDS}"));
    exits(1, airdiff(folder, "sweep case --out run --triage 600").args(["--translator", &translator]));
    let finding = "run/findings/k-0-1";
    let triage = Triage::read(&folder.join(finding)).unwrap().unwrap();
    assert_eq!(triage.cause, Cause::Translator { name: translator.clone(), tier: None, or_driver: true });
    assert!(triage.operations.contains("mul"), "{triage:?}");
    assert!(fs::read_to_string(folder.join("run/index.html")).unwrap().contains("my translator.sh"));

    fs::remove_file(folder.join("ran")).unwrap();
    assert!(exits(0, &mut airdiff(folder, &format!("run {finding}"))).contains("was found with --translator"));
    assert!(exits(2, &mut airdiff(folder, &format!("reduce {finding}"))).contains("give --translator"));
    assert!(exits(1, &mut airdiff(folder, "triage run")).contains("give --translator"));
    assert!(!folder.join("ran").exists());

    exits(1, airdiff(folder, &format!("run {finding}/reduced")).args(["--translator", &translator]));
    exits(0, airdiff(folder, &format!("reduce {finding} --device lavapipe")).args(["--translator", &translator]));

    // A rebuilt translator does not go on with the results of the old one.
    script(folder, r#"airlift "$@""#);
    assert!(
        exits(2, airdiff(folder, "sweep case --out run").args(["--translator", &translator])).contains("another run")
    );
}

#[test]
fn a_module_without_reflection_runs_only_the_launches_that_it_can_be_told() {
    let folder = tempfile::tempdir().unwrap();
    let words: Vec<u32> = (0..128).collect();
    let launch = |name: &str, change: &dyn Fn(&mut Case)| {
        let mut case = case(SQUARE, &words, &[]);
        case.launch.threads_per_threadgroup = [64, 1, 1];
        change(&mut case);
        case.write(&folder.path().join("cases").join(name)).unwrap();
    };
    let bind_at = |case: &mut Case, offset: usize| {
        let buffer = case.launch.buffers.get_mut(&0).unwrap();
        buffer.bytes = [vec![7; offset], bytes(&words)].concat();
        buffer.offset = offset as u64;
    };
    launch("1 as made", &|_| {});
    launch("2 regrouped", &|case| case.launch.threads_per_threadgroup = [32, 1, 1]);
    launch("3 ragged", &|case| case.launch.grid = Grid::Threads([100, 1, 1]));
    launch("4 aligned offset", &|case| bind_at(case, 320));
    launch("5 fine offset", &|case| bind_at(case, 4));
    launch("6 knows its size", &|case| {
        case.launch.threads_per_threadgroup = [32, 1, 1];
        let ModuleSource::Text(text) = &mut case.module else { unreachable!() };
        *text = text.replace("thread_position_in_grid", "threads_per_threadgroup");
    });
    let assembler = CompiledAssembler::with_env(TargetEnv::Vulkan_1_2);
    fs::write(folder.path().join("squaring.spv"), assembler.assemble(SQUARING, Default::default()).unwrap().as_bytes())
        .unwrap();
    let translator = script(folder.path(), PLAIN);
    let rows = judge(folder.path(), "cases", &translator);
    use Verdict::{Match, Refused};
    assert_eq!(verdicts(&rows, Backend::Vulkan), [Match, Match, Match, Match, Refused, Refused], "{rows:?}");
    assert!(rows.iter().all(|row| row.tier.is_empty() && row.spirv_bytes.is_some()));

    // It ignores `--tier`, which must not pass for a result on that tier.
    assert_eq!(judge(folder.path(), "cases --tier memory=bda", &translator)[0].verdict, Refused);
}

#[test]
fn a_report_sets_translators_side_by_side() {
    let folder = with_squares();
    let folder = folder.path();
    case("store i32 %t, ptr addrspace(1) %p", &[9, 9], &[0, 1]).write(&folder.join("easy")).unwrap();
    squares().write(&folder.join("unshared")).unwrap();
    exits(0, &mut airdiff(folder, "run case easy unshared --out own"));
    let translator = script(folder, ADDS);
    judge(folder, "case easy", &translator);
    exits(0, &mut airdiff(folder, "report own run --out site"));

    let summary: Value = serde_json::from_slice(&fs::read(folder.join("site/summary.json")).unwrap()).unwrap();
    let all = &summary["side_by_side"];
    assert_eq!(all["shared_functions"], 2);
    let score = |position: usize, outcome: &str| all["translators"][position]["outcomes"][outcome].clone();
    assert_eq!([score(0, "right"), score(0, "wrong"), score(1, "right"), score(1, "wrong")], [2, 0, 1, 1]);
    assert_eq!(all["translators"][1]["translator"], translator);
    assert_eq!(all["differences"].as_array().unwrap().len(), 1);
    // The runs are neither one set of results, nor one night and the next.
    assert_eq!(summary["results"], 2);
    assert_eq!(summary["change"], Value::Null);
    assert_eq!(summary["trend"].as_array().unwrap().len(), 1);
    assert!(
        fs::read_to_string(folder.join("site/index.html")).unwrap().contains("2 translators on 2 shared functions")
    );
}

#[test]
fn an_edited_module_runs_in_place_of_the_translation() {
    let folder = with_squares();
    let folder = folder.path();
    exits(0, &mut airdiff(folder, "run case --save saved"));
    exits(0, &mut airdiff(folder, "run case --spirv saved/case/vulkan/module.spv"));

    let mut module = dr::load_bytes(fs::read(folder.join("saved/case/vulkan/module.spv")).unwrap()).unwrap();
    for inst in module.all_inst_iter_mut() {
        if inst.class.opcode == Op::IMul && inst.operands[0] == inst.operands[1] {
            *inst = Instruction::new(Op::IAdd, inst.result_type, inst.result_id, inst.operands.clone());
        }
    }
    let edited = bytes(&module.assemble());
    fs::write(folder.join("edited.spv"), &edited).unwrap();
    assert!(exits(1, &mut airdiff(folder, "run case --spirv edited.spv")).contains("6, expected 9"));

    // A module from the command itself will do, unless it is for threadgroups of another size.
    for (options, status) in [(&[][..], 0), (&["--local", "3"], 0), (&["--local", "64"], 1)] {
        exits(0, Command::new(&*AIRLIFT).current_dir(folder).args(["case/module.ll", "own.spv"]).args(options));
        assert!(!exits(status, &mut airdiff(folder, "run case --spirv own.spv")).contains("mismatch"));
    }

    fs::write(folder.join("cut.spv"), &edited[..200]).unwrap();
    for (arguments, message) in [
        ("case --spirv cut.spv", "cut.spv: it does not validate"),
        ("case --spirv case/module.ll", "not binary SPIR-V"),
        ("case --spirv absent.spv", "absent.spv: it cannot be read"),
        ("case case --spirv edited.spv", "one case"),
        ("case --spirv edited.spv --tier all", "one tier"),
    ] {
        assert!(exits(2, &mut airdiff(folder, &format!("run {arguments}"))).contains(message), "{arguments}");
    }
}
