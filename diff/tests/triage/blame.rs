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
struct Faulty<'a, F>(&'a Workers, F);

impl<F: Fn(&Job<'_>) -> bool + Sync> Runner for Faulty<'_, F> {
    fn description(&self) -> &Description {
        self.0.description()
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, Error> {
        let mut output = self.0.run(job)?;
        if (self.1)(job) {
            output.buffers.values_mut().filter_map(|bytes| bytes.first_mut()).for_each(|byte| *byte ^= 1);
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
    let on_addresses = Faulty(&workers, |job: &Job<'_>| job.reflection.tier.memory == Memory::Bda);
    let found = triage(squares(), &on_addresses, &[]);
    assert_eq!(found.cause.to_string(), "tier memory=bda");
    assert!(!found.reruns.is_flaky());

    let always = Faulty(&workers, |_: &Job<'_>| true);
    assert_eq!(triage(squares(), &always, &[]).cause, Cause::Lowering);
    assert!(matches!(triage(squares(), &always, &[&workers]).cause, Cause::Device { .. }));
    assert_eq!(triage(case(SQUARE, &[3], &[10]), &workers, &[]).cause, Cause::Oracle);
}

#[test]
fn a_failure_that_comes_and_goes_is_flaky() {
    let (workers, runs) = (workers(), AtomicU32::new(0));
    let sometimes = Faulty(&workers, |_: &Job<'_>| runs.fetch_add(1, Ordering::Relaxed).is_multiple_of(2));
    assert!(triage(squares(), &sometimes, &[]).reruns.is_flaky());
}

#[test]
fn a_reduction_with_its_listing_may_be_replaced_by_another() {
    let (workers, folder) = (workers(), tempfile::tempdir().unwrap());
    let (case, main) = (squares(), &Faulty(&workers, |_: &Job<'_>| true));
    let subject = Loader::default().subject(&case).unwrap();
    let mut finding = Finding::find(subject, case, &Settings::default(), Devices { main, others: &[] }).unwrap();
    finding.reduce(Instant::now(), folder.path()).unwrap();
    claim_reduced(folder.path()).unwrap();

    let listing = folder.path().join(Triage::SPIRV);
    replace(&listing, "rspirv", "glslang");
    assert!(claim_reduced(folder.path()).is_err());
}

#[test]
fn two_faults_with_one_cause_are_two_groups() {
    const OP_IMUL: u32 = 132;
    const OP_BITWISE_XOR: u32 = 198;
    let workers = workers();
    // An operation on one value twice, or with the constant that only these kernels have.
    let device = Faulty(&workers, |job: &Job<'_>| {
        let words = || job.spirv.windows(5).filter(|it| it[0] >> 16 == 5);
        words().any(|it| it[0] & 0xffff == OP_IMUL && it[3] == it[4])
            || (job.spirv.contains(&0x5eed) && words().any(|it| it[0] & 0xffff == OP_BITWISE_XOR))
    });
    let (folder, settings, mut run) = (tempfile::tempdir().unwrap(), Settings::default(), Run::default());
    run.folder = folder.path().to_owned();
    let faults = ["mul i32 %y, %y", "xor i32 %y, 24301"];
    for (item, (before, fault)) in (0..).zip(["add", "or"].into_iter().flat_map(|it| faults.map(|fault| (it, fault)))) {
        let body = format!(
            "%x = load i32, ptr addrspace(1) %p\n%y = {before} i32 %x, 6\n%z = {fault}\nstore i32 %z, ptr addrspace(1) %p"
        );
        let case = case(&body, &[3, 4, 5], &[]);
        let subject = Loader::default().subject(&case).unwrap();
        let mut row = Trial::new(&subject, &case, &settings).on_vulkan(&device, Default::default());
        assert_eq!(row.verdict, Verdict::Mismatch);
        case.write(&folder.path().join(item.to_string())).unwrap();
        (row.item, row.finding) = (item, Some(format!("{item}/case.json")));
        run.rows.push(row);
    }
    let errors = triage_run(&run, &settings, Devices { main: &device, others: &[] }, Duration::from_secs(3600));
    assert!(errors.is_empty(), "{errors:?}");
    let mut groups: Vec<_> = Groups::of(&Batch::of(run)).0.iter().map(|it| (it.title(), it.members.len())).collect();
    groups.sort();
    assert_eq!(groups, ["mul", "xor"].map(|it| (format!("lowering, on every tier: {it}"), 2)));
}
