//! Rehearses the nightly workflow on Linux, with small sizes and a stand-in for Metal.

mod stand_in;
mod workflow;

use std::{env, fs};

use airdiff_case::{Backend, Case, Run, SourceKind, Verdict};
use libtest_mimic::{Arguments, Trial};

use crate::stand_in::{FAULT, VICTIM};
use crate::workflow::{Workflow, checkout, copy};

fn main() {
    if let Ok(fault) = env::var(FAULT) {
        return stand_in::serve(fault);
    }
    macro_rules! trials {
        ($($test:ident),*) => {
            vec![$(Trial::test(stringify!($test), || Ok($test())).with_ignored_flag(!cfg!(target_os = "linux"))),*]
        };
    }
    let trials = trials![
        nights_are_green_when_nothing_is_wrong,
        a_metal_that_refuses_everything_is_red,
        a_stale_golden_is_red,
        a_hung_kernel_is_red,
        a_sick_device_is_red,
        last_nights_generated_findings_are_replayed_until_they_are_fixed
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn nights_are_green_when_nothing_is_wrong() {
    let mut workflow = Workflow::new("cases goldens generated-graphics");
    workflow.begin().is(0, &[]);
    workflow
        .record()
        .is(0, &["ok     Metal", "front_facing/case.json: the Metal runner takes no", "3 recorded, 1 left out"]);
    for path in Case::find(&workflow.artifact("goldens")).unwrap() {
        let source = Case::read(&path).unwrap().source.unwrap();
        assert_eq!(source.kind, SourceKind::StandIn);
        assert_eq!(source.device.unwrap(), "a stand-in for Apple Paravirtual device (virtual)");
    }
    for shard in ["1/2", "2/2"] {
        workflow.shard(false, shard).is(0, &["come from a stand-in"]);
    }
    workflow.shard(true, "1/1").is(0, &["metal: "]);
    workflow.report().is(0, &[]);

    let rows_of = |name: &str| Run::read(&workflow.tonight("runs").join(name)).unwrap().rows;
    let goldens = [rows_of("Linux-goldens-1"), rows_of("Linux-goldens-2")].concat();
    for row in goldens {
        let is_left_out =
            row.reason.as_ref().is_some_and(|reason| reason.contains("it has no golden, since a stand-in"));
        assert!(if row.entry == "front_facing" { is_left_out } else { row.verdict.agrees() }, "{row:?}");
    }
    let on_metal = rows_of("StandIn-cases-1").into_iter().filter(|row| row.backend == Backend::Metal);
    assert_eq!(on_metal.filter(|row| row.verdict == Verdict::Match).count(), 3);
    let summary = fs::read_to_string(workflow.tonight("site/summary.md")).unwrap();
    assert!(summary.contains("a stand-in for Apple"), "{summary}");

    // A night on which the Mac's job never ran has checked less.
    workflow.date = "20260102";
    workflow.sweeps = "cases";
    for shard in ["1/2", "2/2"] {
        workflow.shard(false, shard).is(0, &[]);
    }
    workflow.report().is(1, &["no run takes the place of StandIn-cases"]);
}

fn a_metal_that_refuses_everything_is_red() {
    let mut workflow = Workflow::new("cases");
    workflow.fault = "refuses";
    workflow.record().is(2, &["FAILED Metal", "it takes nothing"]);
    // Without the doctor, each step notices for itself.
    workflow.run(&["scripts/nightly record"], true, "1/1").is(1, &["0 recorded, 1 left out, 3 failed"]);
    workflow.run(&["scripts/nightly sweep"], true, "1/1").is(1, &["(virtual) checked only 0 of 4", "it takes nothing"]);
    workflow.sweeps = "goldens";
    workflow.run(&["scripts/nightly sweep"], false, "1/1").is(1, &["vulkan checked only 0 of 4", "it has no golden"]);
}

fn a_stale_golden_is_red() {
    let workflow = Workflow::new("goldens");
    workflow.record().is(0, &[]);
    // Metal took the first of these, and not the second.
    for name in [VICTIM, "graphics/front_facing"] {
        let module = workflow.path("cases").join(name).join("module.ll");
        fs::write(&module, fs::read_to_string(&module).unwrap() + "; changed\n").unwrap();
    }
    let printed = workflow.shard(false, "1/1").is(2, &[]);
    assert_eq!(
        printed.lines().filter(|line| line.starts_with("error:") && line.contains("stale")).count(),
        2,
        "{printed}"
    );
}

fn a_hung_kernel_is_red() {
    let mut workflow = Workflow::new("goldens");
    workflow.fault = "hangs";
    workflow.record().is(1, &["swapping_phis/case.json: timeout: the GPU took more than 5 s", "2 recorded"]);
    // That is the Mac's failure alone.
    workflow.shard(false, "1/1").is(0, &[]);
    workflow.sweeps = "cases";
    workflow.shard(true, "1/1").is(1, &["timeout      metal  swapping_phis", "metal: 2 match"]);
}

fn a_sick_device_is_red() {
    let mut workflow = Workflow::new("cases generated");
    workflow.fault = "falls sick";
    let printed =
        workflow.shard(true, "1/1").is(2, &["(virtual) is sick", "In flight:", "swapping_phis, ", "FAILED Metal"]);
    assert!(!printed.contains("Sweeping generated"), "{printed}");
    let rows = Run::read(&workflow.artifact("runs").join("StandIn-cases-1")).unwrap().rows;
    assert!(!rows.iter().any(|row| row.verdict.is_finding()), "{rows:?}");
}

fn last_nights_generated_findings_are_replayed_until_they_are_fixed() {
    let mut workflow = Workflow::new("generated-minimal");
    let finding = workflow.path("kept/20251231/runs/Linux-generated-minimal-1/findings/k-0-1");
    let mut case = Case::read(&checkout().join("corpora/cases/swapping_phis/case.json")).unwrap();
    case.expect[0].data[0] ^= 1;
    case.write(&finding).unwrap();
    for date in ["20260101", "20260102"] {
        workflow.date = date;
        workflow.begin().is(0, &[]);
        workflow
            .shard(false, "1/1")
            .is(1, &["Sweeping generated-minimal-replayed", "mismatch     vulkan swapping_phis"]);
        assert_eq!(Case::find(&workflow.tonight("replay")).unwrap().len(), 1);
        copy(&workflow.tonight("runs"), &workflow.path("kept").join(date).join("runs"));
    }
}
