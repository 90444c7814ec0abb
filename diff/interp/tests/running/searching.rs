//! Trials, in which memory grows on demand.

use airdiff_case::Grid;
use airdiff_interp::{FaultKind, Object, Supply};

use crate::kernel::Kernel;

/// Each byte is its offset.
struct Ramp {
    limit: usize,
}

impl Supply for Ramp {
    fn limit(&self, _: u32) -> usize {
        self.limit
    }

    fn extend(&self, _: u32, bytes: &mut Vec<u8>, length: usize) {
        bytes.extend((bytes.len()..length).map(|offset| offset as u8));
    }
}

/// Passes each word of an empty input through threadgroup memory to an empty output. One block never runs.
fn relay() -> Kernel {
    let body = "%x = load i32, ptr addrspace(1) %from
        %slot = getelementptr i32, ptr addrspace(3) %scratch, i32 %local
        store i32 %x, ptr addrspace(3) %slot
        %y = load i32, ptr addrspace(3) %slot
        %z = add i32 %y, 1
        store i32 %z, ptr addrspace(1) %to
        %never = icmp ugt i32 %id, 99
        br i1 %never, label %rare, label %end
      rare:
        br label %end
      end:";
    let mut kernel = Kernel::new(5, body).words(&[]);
    kernel.launch.buffers.get_mut(&1).unwrap().bytes.clear();
    kernel
}

#[test]
fn a_trial_leaves_a_launch_that_runs_alike() {
    let mut kernel = relay();
    let trial = kernel.program.trial(&mut kernel.launch, &kernel.settings, &Ramp { limit: 1000 });
    assert_eq!(trial.coverage.run(), 2);
    assert_eq!(trial.coverage.blocks(), 3);
    assert_eq!(trial.stray, None);
    assert_eq!(kernel.launch.buffers[&1].bytes, (0..20).collect::<Vec<u8>>());
    assert_eq!(kernel.launch.threadgroup_memory[&0], 32);
    assert_eq!(kernel.output()[..2], [0x0302_0101, 0x0706_0505]);
    assert_eq!(kernel.run().unwrap().buffer(1).unwrap().bytes(), trial.result.unwrap().buffer(1).unwrap().bytes());
}

#[test]
fn a_trial_stops_at_the_limit_and_reports_its_first_stray_load() {
    let mut kernel = relay();
    let trial = kernel.program.trial(&mut kernel.launch, &kernel.settings, &Ramp { limit: 8 });
    let beyond = |buffer| FaultKind::OutOfBounds { object: Object::Buffer(buffer), offset: 8, size: 4, length: 8 };
    assert_eq!(trial.stray.map(|fault| (fault.kind, fault.place.instruction)), Some((beyond(0), 3)));
    assert_eq!(kernel.fault(), beyond(1));
    assert_eq!(trial.result.err(), kernel.run().err());
    assert_eq!(trial.coverage.run(), 1);
}

#[test]
fn more_threads_give_more_kinds_of_value() {
    let values = |threads| {
        let mut kernel = relay();
        kernel.launch.grid = Grid::Threads([threads, 1, 1]);
        kernel.launch.threads_per_threadgroup = [threads, 1, 1];
        kernel.program.trial(&mut kernel.launch, &kernel.settings, &Ramp { limit: 1000 }).values
    };
    let mut one = values(1);
    let five = values(5);
    assert!((1..five.count()).contains(&one.count()));
    one.merge(&five);
    assert_eq!(one, five);
}
