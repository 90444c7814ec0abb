//! Whether this machine has the memory for a case.

use std::hint::black_box;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Any machine has this many bytes to spare.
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
    let system = System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()));
    let total = system.map_or(u64::MAX, |it| it.cgroup_limits().map_or(it.total_memory(), |group| group.total_memory));
    let is_granted = |bytes| black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok();
    if bytes <= total && usize::try_from(bytes).is_ok_and(is_granted) { Ok(()) } else { Err(TooLarge(bytes)) }
}
