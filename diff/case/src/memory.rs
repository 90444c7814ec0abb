//! Whether this machine has the memory for a case.

use std::hint::black_box;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Any machine has this many bytes to spare, so a case that needs no more is not checked against its memory.
pub const SMALL_BYTES: u64 = 1 << 28;

/// More bytes than this machine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it needs about {} MiB of memory, which this machine does not have", self.0 >> 20)]
pub struct TooLarge(pub u64);

/// Fails unless this many bytes fit the machine, the control group and the process's own limits.
///
/// A failed allocation aborts the process, and Linux grants more than it has, so this must be asked beforehand.
pub fn check_memory(bytes: u64) -> Result<(), TooLarge> {
    if bytes <= SMALL_BYTES {
        return Ok(());
    }
    if bytes <= total_memory() && can_reserve(bytes) { Ok(()) } else { Err(TooLarge(bytes)) }
}

/// The memory of this process's control group, or else of the machine.
fn total_memory() -> u64 {
    let memory_only = RefreshKind::nothing().with_memory(MemoryRefreshKind::everything());
    System::new_with_specifics(memory_only).map_or(u64::MAX, |system| match system.cgroup_limits() {
        Some(group) => group.total_memory,
        None => system.total_memory(),
    })
}

/// Whether the allocator grants this much, which tests limits such as `ulimit -v`.
fn can_reserve(bytes: u64) -> bool {
    let Ok(bytes) = usize::try_from(bytes) else { return false };
    // Without `black_box` the compiler may remove an allocation that nothing uses, and take it to succeed.
    black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}
