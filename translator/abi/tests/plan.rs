//! Dispatch plans.

use std::collections::BTreeMap;

use airlift_abi::binding::SpecConstant;
use airlift_abi::{
    Access, BufferArgument, BufferRange, Calls, Flow, Grid, Launch, Memory, Plan, PlanError, Profile, Reflection, Simd,
    Stage, Tier,
};

fn kernel() -> Reflection {
    let mut reflection =
        Reflection::new("k", Stage::Kernel, Tier::new(Calls::Keep, Memory::Raw, Flow::Direct, Simd::Native));
    let mut buffer = BufferArgument::default();
    buffer.index = 2;
    buffer.access = Access::ReadWrite;
    buffer.offset_multiple = 1;
    reflection.buffers.push(buffer);
    let sizes = (0..3).map(SpecConstant::ThreadgroupSize);
    reflection.specialization_constants.extend(sizes.chain([SpecConstant::BufferLeftover(2)]).map(SpecConstant::id));
    reflection
}

/// Every position in a box of this size, with x running fastest.
fn points([x, y, z]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..x * y * z).map(move |n| [n % x, n / x % y, n / x / y])
}

/// The position in the grid of each thread that a plan runs, as a module would compute it.
fn threads_run(plan: &Plan) -> Vec<[u32; 3]> {
    let mut positions = Vec::new();
    for dispatch in &plan.dispatches {
        let constants = BTreeMap::from_iter(plan.pipelines[dispatch.pipeline].iter().copied());
        let size = [0, 1, 2].map(|axis| constants[&SpecConstant::ThreadgroupSize(axis).id()]);
        let origin = &dispatch.push_constants[..3];
        let full_size = &dispatch.push_constants[3..6];
        for group in points(dispatch.groups) {
            for thread in points(size) {
                positions.push([0, 1, 2].map(|axis| (origin[axis] + group[axis]) * full_size[axis] + thread[axis]));
            }
        }
    }
    positions
}

#[test]
fn every_thread_of_a_grid_runs_exactly_once() {
    let mut limits = Profile::default().limits;
    limits.workgroup_count = [3, 2, 65535];
    for threads in points([12, 8, 4]) {
        for size in [[1, 1, 1], [3, 2, 2], [8, 3, 1]] {
            let plan = kernel().plan(&Launch::new(Grid::Threads(threads), size), &limits).unwrap();
            for dispatch in &plan.dispatches {
                assert!((0..3).all(|axis| dispatch.groups[axis] <= limits.workgroup_count[axis]));
            }
            let mut ran = threads_run(&plan);
            ran.sort_by_key(|&[x, y, z]| [z, y, x]);
            assert_eq!(ran, points(threads).collect::<Vec<_>>(), "{threads:?} in {size:?}");
        }
    }
}

#[test]
fn an_offset_that_no_descriptor_can_have_becomes_a_leftover() {
    let mut launch = Launch::new(Grid::Threadgroups([1; 3]), [1; 3]);
    launch.buffers.insert(2, BufferRange { offset: 515, length: 10 });
    let plan = kernel().plan(&launch, &Profile::default().limits).unwrap();
    assert_eq!(plan.buffers[0].range, Some(BufferRange { offset: 512, length: 16 }));
    assert!(plan.pipelines[0].contains(&(SpecConstant::BufferLeftover(2).id(), 3)));
}

#[test]
fn a_launch_beyond_the_device_is_refused() {
    let limits = Profile::named("lavapipe").unwrap().limits;
    let plan = |grid, size, length| {
        let mut launch = Launch::new(grid, size);
        launch.buffers.insert(2, BufferRange { offset: 0, length });
        kernel().plan(&launch, &limits).unwrap_err()
    };
    let one = Grid::Threadgroups([1; 3]);
    assert!(matches!(plan(one, [1; 3], u64::MAX), PlanError::BufferTooLarge { index: 2, .. }));
    assert!(matches!(plan(one, [u32::MAX; 3], 4), PlanError::ThreadgroupSize { .. }));
    assert!(matches!(plan(one, [0, 1, 1], 4), PlanError::ThreadgroupSize { .. }));
    assert_eq!(plan(Grid::Threads([u32::MAX; 3]), [1; 3], 4), PlanError::GridTooLarge);
    assert_eq!(plan(Grid::Threadgroups([u32::MAX, 1, 1]), [2, 1, 1], 4), PlanError::GridTooLarge);
}
