//! Runs a launch's grid on a module that was made for one size of threadgroup.
//!
//! metal2vulkan makes every kernel for whole threadgroups of 64,1,1, and builds that size into the values of arguments
//! such as `threads_per_grid`. A launch of another shape runs only where the function cannot tell the difference:
//!
//! - A function that knows nothing of threadgroups gives the same results however its threads are grouped. A grid of
//!   128 threads in groups of 32 then runs as two groups of 64.
//! - A function that asks for no size runs with the launch's size as the module's `LocalSize`.
//! - If both hold, a ragged grid runs too: 100 threads in groups of 32 run as 25 groups of 4.

use airdiff_case::Launch;
use airlift_air::entry::{Builtin, Role};
use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{AddressSpace, Value};
use spirv::BuiltIn;

use crate::Subject;
use crate::interface::Interface;

/// A module cannot run a launch, since it is made for threadgroups of this size.
#[derive(Debug, thiserror::Error)]
#[error("it is made for whole threadgroups of {0:?}, and the function could tell the difference")]
pub(super) struct FixedSize([u32; 3]);

/// The size of workgroup with which a module that is made for `made_for` runs a launch, in one dispatch.
pub(super) fn workgroup_size(
    subject: &Subject,
    interface: &Interface,
    made_for: [u32; 3],
    launch: &Launch,
) -> Result<[u32; 3], FixedSize> {
    let wanted = launch.threads_per_threadgroup;
    let threads = launch.threads();
    let divides_grid = |size: [u32; 3]| (0..3).all(|axis| threads[axis].is_multiple_of(size[axis].into()));
    let builtins = builtins_read(subject);
    let is_blind = is_blind_to_threadgroups(subject, &builtins);
    if divides_grid(made_for) && (made_for == wanted || is_blind) {
        return Ok(made_for);
    }
    if can_be_resized(subject, interface, &builtins) {
        if divides_grid(wanted) {
            return Ok(wanted);
        }
        if is_blind {
            return Ok([0, 1, 2].map(|axis| greatest_common_divisor(threads[axis], wanted[axis])));
        }
    }
    Err(FixedSize(made_for))
}

/// The built-in values that the function asks for and uses.
fn builtins_read(subject: &Subject) -> Vec<Builtin> {
    let mut builtins = Vec::new();
    for (position, input) in (0..).zip(&subject.entry.inputs) {
        if let Role::Builtin(builtin) = input.role
            && uses_parameter(subject, position)
        {
            builtins.push(builtin);
        }
    }
    for intrinsic in intrinsics(subject) {
        if let Intrinsic::Builtin(builtin) = intrinsic {
            builtins.push(builtin);
        }
    }
    builtins
}

pub(super) fn uses_parameter(subject: &Subject, position: u32) -> bool {
    let function = &subject.module.functions[subject.entry.function];
    let parameter = Value::Param(position);
    function.instructions().any(|(_, inst)| inst.args.contains(&parameter))
        || function.blocks.values().any(|block| block.terminator.operand() == Some(parameter))
}

pub(super) fn intrinsics(subject: &Subject) -> impl Iterator<Item = Intrinsic> {
    subject.module.functions.values().filter_map(|function| function.intrinsic)
}

fn is_blind_to_threadgroups(subject: &Subject, builtins: &[Builtin]) -> bool {
    let has_variable = subject.module.globals.values().any(|global| global.space == AddressSpace::THREADGROUP);
    let has_argument = subject.entry.inputs.iter().any(|input| matches!(input.role, Role::Threadgroup(_)));
    let is_of_grid = |builtin: &Builtin| matches!(builtin, Builtin::ThreadPositionInGrid | Builtin::ThreadsPerGrid);
    !has_variable
        && !has_argument
        && !intrinsics(subject).any(Intrinsic::is_convergent)
        && builtins.iter().all(is_of_grid)
}

/// Whether the translator had no reason to build the size into the code.
fn can_be_resized(subject: &Subject, interface: &Interface, builtins: &[Builtin]) -> bool {
    // A position that the module does not take from the device may have been computed from the size.
    let comes_from_device = |builtin: &Builtin| match builtin {
        Builtin::ThreadPositionInGrid => interface.has_builtin(BuiltIn::GlobalInvocationId),
        Builtin::ThreadPositionInThreadgroup => interface.has_builtin(BuiltIn::LocalInvocationId),
        Builtin::ThreadgroupPositionInGrid => interface.has_builtin(BuiltIn::WorkgroupId),
        Builtin::ThreadgroupsPerGrid => interface.has_builtin(BuiltIn::NumWorkgroups),
        Builtin::ThreadIndexInThreadgroup
        | Builtin::ThreadIndexInSimdgroup
        | Builtin::SimdgroupIndexInThreadgroup
        | Builtin::ThreadIndexInQuadgroup
        | Builtin::QuadgroupIndexInThreadgroup => interface.has_builtin(BuiltIn::LocalInvocationIndex),
        Builtin::ThreadsPerSimdgroup | Builtin::ThreadExecutionWidth => true,
        Builtin::ThreadsPerGrid
        | Builtin::ThreadsPerThreadgroup
        | Builtin::DispatchThreadsPerThreadgroup
        | Builtin::SimdgroupsPerThreadgroup
        | Builtin::DispatchSimdgroupsPerThreadgroup
        | Builtin::QuadgroupsPerThreadgroup
        | Builtin::DispatchQuadgroupsPerThreadgroup => false,
    };
    // Threads may share out a copy by their number, and so may an emulated exchange between lanes.
    let is_shared_out = |intrinsic: Intrinsic| match intrinsic {
        Intrinsic::AsyncCopy1d | Intrinsic::AsyncCopy2d | Intrinsic::Matrix(_) => true,
        Intrinsic::Simd { .. } => !interface.uses_subgroups,
        _ => false,
    };
    interface.local_size.is_some() && builtins.iter().all(comes_from_device) && !intrinsics(subject).any(is_shared_out)
}

fn greatest_common_divisor(threads: u64, size: u32) -> u32 {
    (1..=size)
        .rev()
        .find(|&divisor| size.is_multiple_of(divisor) && threads.is_multiple_of(divisor.into()))
        .unwrap_or(1)
}
