//! Blame, with devices that are made to fail. `scripts/drill` does the same with faults in the translator.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use airdiff::triage::{Devices, Finding, claim_reduced, triage_run};
use airdiff::{Loader, Settings, Trial};
use airdiff_case::{Case, Run, Verdict};
use airdiff_reports::{Batch, Cause, Groups, Triage};
use airdiff_vulkan::{Description, Error, Job, Output, Runner, Workers};
use airlift_abi::Memory;

use crate::support::{SQUARE, case, replace, squares, workers};

/// A device that gets a byte of each buffer wrong in some jobs.
struct Faulty<'a, F> {
    device: &'a Workers,
    fails: F,
}

fn faulty<F: Fn(&Job<'_>) -> bool + Sync>(device: &Workers, fails: F) -> Faulty<'_, F> {
    Faulty { device, fails }
}

impl<F: Fn(&Job<'_>) -> bool + Sync> Runner for Faulty<'_, F> {
    fn description(&self) -> &Description {
        self.device.description()
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, Error> {
        let mut output = self.device.run(job)?;
        if (self.fails)(job) {
            for byte in output.buffers.values_mut().filter_map(|bytes| bytes.first_mut()) {
                *byte ^= 1;
            }
        }
        Ok(output)
    }
}

fn triage(case: Case, main: &dyn Runner, others: &[&dyn Runner]) -> Triage {
    let mut settings = Settings::default();
    settings.tiers = "all".parse().unwrap();
    let subject = Loader::default().subject(&case).unwrap();
    Finding::find(subject, case, &settings, Devices { main, others }).unwrap().triage
}

#[test]
fn the_tier_device_or_oracle_at_fault_is_named() {
    let workers = workers();
    let on_addresses = faulty(&workers, |job| job.reflection.tier.memory == Memory::Bda);
    let found = triage(squares(), &on_addresses, &[]);
    assert_eq!(found.cause.to_string(), "tier memory=bda");
    assert!(!found.reruns.is_flaky());

    let always = faulty(&workers, |_| true);
    assert_eq!(triage(squares(), &always, &[]).cause.to_string(), "pass emit, or the driver");
    assert!(matches!(triage(squares(), &always, &[&workers]).cause, Cause::Device { .. }));
    assert_eq!(triage(case(SQUARE, &[3], &[10]), &workers, &[]).cause, Cause::Oracle);
}

#[test]
fn a_failure_that_comes_and_goes_is_flaky() {
    let workers = workers();
    let runs = AtomicU32::new(0);
    let sometimes = faulty(&workers, |_| runs.fetch_add(1, Ordering::Relaxed).is_multiple_of(2));
    assert!(triage(squares(), &sometimes, &[]).reruns.is_flaky());
}

#[test]
fn a_reduction_with_its_listing_may_be_replaced_by_another() {
    let workers = workers();
    let folder = tempfile::tempdir().unwrap();
    let case = squares();
    let main = &faulty(&workers, |_| true);
    let subject = Loader::default().subject(&case).unwrap();
    let mut finding = Finding::find(subject, case, &Settings::default(), Devices { main, others: &[] }).unwrap();
    finding.reduce(Instant::now(), folder.path()).unwrap();
    claim_reduced(folder.path()).unwrap();

    let listing = folder.path().join(Triage::SPIRV);
    replace(&listing, "rspirv", "glslang");
    assert!(claim_reduced(folder.path()).is_err());
}

/// The operands of each instruction with this opcode and two operands.
fn operands_of(spirv: &[u32], opcode: spirv::Op) -> impl Iterator<Item = [u32; 2]> {
    // The first word holds the length and the opcode. The type and the result come next.
    let first_word = 5 << 16 | opcode as u32;
    spirv.windows(5).filter(move |words| words[0] == first_word).map(|words| [words[3], words[4]])
}

#[test]
fn a_further_device_renews_the_blame_and_keeps_the_reduction() {
    let workers = workers();
    let main = &faulty(&workers, |_| true);
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings::default();
    let case = case(SQUARE, &[3, 4], &[]);
    let subject = Loader::default().subject(&case).unwrap();
    let mut row = Trial::new(&subject, &case, &settings).on_vulkan(main, Default::default());
    row.finding = Some("case.json".into());
    case.write(folder.path()).unwrap();
    let mut run = Run::default();
    run.folder = folder.path().to_owned();
    run.rows.push(row);

    let triage = |others: &[&dyn Runner]| {
        let triaged = triage_run(&run, &settings, Devices { main, others }, Duration::from_secs(3600));
        (triaged.examined_again, Triage::read(folder.path()).unwrap().unwrap())
    };
    let (_, alone) = triage(&[]);
    assert_eq!(alone.cause.to_string(), "pass emit, or the driver");
    let (again, with_other) = triage(&[&workers]);
    assert_eq!(again, 1);
    assert!(matches!(with_other.cause, Cause::Device { .. }));
    assert!(alone.reduction.is_some() && with_other.reduction == alone.reduction);
    assert_eq!(triage(&[]), (0, with_other));
}

#[test]
fn two_faults_with_one_cause_are_two_groups() {
    const MARK: u32 = 24301;
    let workers = workers();
    let device = faulty(&workers, |job| {
        let squares = operands_of(job.spirv, spirv::Op::IMul).any(|[left, right]| left == right);
        let has_xor = operands_of(job.spirv, spirv::Op::BitwiseXor).next().is_some();
        squares || (has_xor && job.spirv.contains(&MARK))
    });
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings::default();
    let mut run = Run::default();
    run.folder = folder.path().to_owned();
    for harmless in ["add", "or"] {
        for faulty in ["mul i32 %y, %y".to_owned(), format!("xor i32 %y, {MARK}")] {
            let body = format!(
                "%x = load i32, ptr addrspace(1) %p
                 %y = {harmless} i32 %x, 6
                 %z = {faulty}
                 store i32 %z, ptr addrspace(1) %p"
            );
            let case = case(&body, &[3, 4, 5], &[]);
            let subject = Loader::default().subject(&case).unwrap();
            let mut row = Trial::new(&subject, &case, &settings).on_vulkan(&device, Default::default());
            assert_eq!(row.verdict, Verdict::Mismatch);
            row.item = run.rows.len() as _;
            row.finding = Some(format!("{}/case.json", row.item));
            case.write(&folder.path().join(row.item.to_string())).unwrap();
            run.rows.push(row);
        }
    }
    let errors = triage_run(&run, &settings, Devices { main: &device, others: &[] }, Duration::from_secs(3600)).errors;
    assert!(errors.is_empty(), "{errors:?}");
    let mut groups: Vec<_> = Groups::of(&Batch::of(run)).0.iter().map(|it| (it.title(), it.members.len())).collect();
    groups.sort();
    assert_eq!(groups, ["mul", "xor"].map(|it| (format!("pass emit, or the driver: {it}"), 2)));
}
