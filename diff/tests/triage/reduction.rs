//! The reducer on its own. The fault is a pretended one: an operation that is taken for another.

use std::time::{Duration, Instant};

use airdiff::reduce::reduce;
use airdiff::{Loader, Settings, Subject, Trial};
use airdiff_case::{Buffer, BufferPointer, Case, Grid, ModuleSource};
use airdiff_gen::{Config, Generated};
use airdiff_interp::Agreement;
use airlift_air::entry::Entry;
use airlift_air::ir::{BinaryOp, IntFlags, Op};

use crate::support::{SQUARE, case, cases};

/// Whether the result changes if `right` is computed as `wrong`.
fn shows(right: BinaryOp, wrong: BinaryOp) -> impl Fn(&Subject, &Case) -> bool {
    move |subject, case| {
        let mut faulty = subject.clone();
        let settings = Settings::default();
        for inst in faulty.module.functions.values_mut().flat_map(|function| function.insts.values_mut()) {
            if matches!(inst.op, Op::Binary(op, _) if op == right) {
                inst.op = Op::Binary(wrong, IntFlags::NONE);
            }
        }
        let [good, bad] = [subject, &faulty].map(|it| Trial::new(it, case, &settings));
        let Ok(good) = good.outcome() else { return false };
        let Ok(bad) = bad.outcome() else { return false };
        matches!(good.compare_outcome(bad).agreement, Agreement::Mismatch(_))
    }
}

/// Reduces, and reads the result back from disk.
fn reduced(subject: &Subject, case: &Case, test: &dyn Fn(&Subject, &Case) -> bool) -> (Subject, Case) {
    let small = reduce(subject, case, &Settings::default(), Instant::now() + Duration::from_secs(3600), test);
    let folder = tempfile::tempdir().unwrap();
    let case = Case::read(&small.case.write(folder.path()).unwrap()).unwrap();
    let subject = Loader::default().subject(&case).unwrap();
    assert!(test(&subject, &case), "{}", subject.module);
    (subject, case)
}

#[test]
fn generated_kernels_shrink_to_the_operation_at_fault() {
    let test = shows(BinaryOp::AShr, BinaryOp::LShr);
    let kernels = (0..200).map(|seed| {
        let Generated { module, launch, .. } = Generated::from_seed(seed, &Config::default());
        let entry = Entry::decode(&module, None).unwrap();
        (Subject::new(module, entry), Case::new(ModuleSource::Text(String::new()), airdiff_gen::ENTRY, launch))
    });
    let failing: Vec<_> = kernels.filter(|(subject, case)| test(subject, case)).take(4).collect();
    assert_eq!(failing.len(), 4);
    for (subject, case) in failing {
        let (small, case) = reduced(&subject, &case, &test);
        assert!(small.instructions() <= 8, "from {} to\n{}", subject.instructions(), small.module);
        assert_eq!(case.launch.grid, Grid::Threads([1, 1, 1]));
        assert!(case.launch.buffers.values().all(|buffer| buffer.bytes.len() <= 1024));
    }
}

#[test]
fn a_fault_in_a_helper_is_reached_through_the_call() {
    let case = Case::read(&cases().join("plain_helper/case.json")).unwrap();
    let subject = Loader::default().subject(&case).unwrap();
    let (small, _) = reduced(&subject, &case, &shows(BinaryOp::Mul, BinaryOp::Xor));
    assert_eq!(small.module.functions.len(), 1, "{}", small.module);
    assert_eq!(small.instructions(), 3, "{}", small.module);
}

#[test]
fn a_defined_case_stays_defined_even_if_the_test_would_not_mind() {
    let body = "%x = load i32, ptr addrspace(1) %p\n%y = udiv i32 7, %x\nstore i32 %y, ptr addrspace(1) %p";
    let case = case(body, &[1, 2, 3, 4], &[]);
    let subject = Loader::default().subject(&case).unwrap();
    let (small, case) = reduced(&subject, &case, &|subject, _| subject.module.to_string().contains("load"));
    let settings = Settings::default();
    assert_eq!(Trial::new(&small, &case, &settings).outcome().unwrap().usage().stray_loads, 0);
}

#[test]
fn a_conclusive_case_stays_conclusive_even_if_the_test_would_not_mind() {
    let case = crate::support::squares();
    let subject = Loader::default().subject(&case).unwrap();
    let (small, case) = reduced(&subject, &case, &|_, _| true);
    assert!(small.instructions() < subject.instructions());
    assert!(Trial::new(&small, &case, &Settings::default()).on_interp().verdict.agrees(), "{}", small.module);
}

#[test]
fn a_buffer_keeps_the_bytes_that_a_pointer_leads_to() {
    let mut case = case(SQUARE, &[3, 4, 5, 6], &[]);
    let pointers = vec![BufferPointer { at: 0, buffer: 0, offset: 12 }];
    case.launch.buffers.insert(1, Buffer { bytes: vec![0; 8], offset: 0, pointers });
    let subject = Loader::default().subject(&case).unwrap();
    // This admits fewer threads only together with less data, as when the lower half of both is dropped.
    let (_, case) = reduced(&subject, &case, &|_, Case { launch, .. }| {
        launch.buffers.len() == 2 && launch.buffers[&0].bytes.len() as u64 == 4 * launch.threads()[0]
    });
    assert_eq!(case.launch.buffers[&0].bytes.len(), 16);
}

#[test]
fn with_no_time_the_case_comes_back_whole() {
    let case = crate::support::squares();
    let subject = Loader::default().subject(&case).unwrap();
    let reduction = reduce(&subject, &case, &Settings::default(), Instant::now(), &|_, _| true).reduction;
    assert_eq!(reduction.to, reduction.from);
    assert!(!reduction.finished);
}
