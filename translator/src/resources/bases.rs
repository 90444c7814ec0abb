//! The address at which each object starts.
//!
//! Vulkan gives no address to a variable, nor to a buffer that is reached through a descriptor, so these are made up.
//! They lie between 2^45 and 2^46, where neither drivers nor operating systems place device memory. They fit in 47
//! bits, so a program may keep a tag in the top of a pointer, and no two have the same low word.
//!
//! ```text
//! 0x2000_0000_1000 ..   variables, textures and samplers, one after another with gaps
//! 0x2100_8000_0000      buffer 0
//! 0x2110_8400_0000      buffer 1, and so on
//! ```

use crate::error::{Error, Result};

/// The high word of every address in a variable. The low word alone tells variables apart.
pub(crate) const VARIABLES_HIGH: u32 = 0x2000;
/// The low words of variables end here, and those of buffers begin.
const VARIABLES_END: u64 = 1 << 31;
/// The least distance between two variables.
const GAP: u64 = 4096;
/// No base is less aligned than the start of a descriptor.
const ALIGNMENT: u64 = 256;

/// The base of the buffer at a Metal index. The next lies 64 GiB on, so the high word alone tells buffers apart.
pub(super) fn of_buffer(index: u32) -> u64 {
    let high = 0x2100 + 16 * u64::from(index);
    let low = VARIABLES_END + (u64::from(index) << 26);
    high << 32 | low
}

/// Hands out the bases of variables, in rising order.
#[derive(Default)]
pub(super) struct Variables {
    end: u64,
}

impl Variables {
    pub fn place(&mut self, bytes: u32, align: u32) -> Result<u64> {
        let start = (self.end + GAP).next_multiple_of(ALIGNMENT.max(align.into()));
        self.end = start + u64::from(bytes);
        if self.end > VARIABLES_END {
            return Err(Error::limit(format_args!("the variables take more than {VARIABLES_END} bytes of addresses")));
        }
        Ok(u64::from(VARIABLES_HIGH) << 32 | start)
    }
}
