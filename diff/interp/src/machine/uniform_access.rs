//! The quick path for a load or store whose lanes all stay within one object, which is then looked up once.

use super::registers::{Mask, lanes};
use super::simdgroup::Simdgroup;
use super::state::Machine;
use crate::memory::{Kind, Region};
use crate::program::{Access, Reg};
use crate::stop::Halt;
use crate::value::{Scalar, address};

/// Where the lanes of an access may point.
#[derive(Clone, Copy)]
struct Window {
    object: usize,
    /// The pointer to the object's start.
    base: u64,
    /// The least and greatest offset.
    first: u64,
    last: u64,
    /// The bits that must be clear in an offset.
    misalignment: u64,
    /// For a local variable, the distance between the copies of neighbouring threads; otherwise 0.
    stride: usize,
}

impl Window {
    /// The window of the first lane's object, if every pointer is exact and within it.
    #[inline(always)]
    fn new(regions: &[Region], group: &Simdgroup, access: &Access, pointer: Reg, mask: Mask) -> Option<Self> {
        let pointers = group.registers.bits(pointer);
        let leader = pointers[lanes(mask).next()?];
        let object = address::object(leader);
        let region = regions.get(object)?;
        let window = Self {
            object,
            base: leader.wrapping_sub(address::offset(leader) as u64),
            first: region.start as u64,
            last: (region.end as u64).checked_sub(access.size)?,
            misalignment: u64::from(access.align).wrapping_sub(1),
            stride: if region.kind == Kind::Thread { region.end } else { 0 },
        };
        let holds = |lane: usize| {
            let offset = pointers[lane].wrapping_sub(window.base);
            window.first <= offset && offset <= window.last && offset & window.misalignment == 0
        };
        (group.registers.inexact(pointer) & mask == 0 && lanes(mask).all(holds)).then_some(window)
    }

    /// Where a pointer leads in the region's bytes.
    #[inline(always)]
    fn position(self, pointer: u64, copy: usize) -> usize {
        pointer.wrapping_sub(self.base) as usize + copy * self.stride
    }
}

/// The size of each scalar of an access, if they are numbers of one size that fill their bytes.
fn plain_size(access: &Access) -> Option<usize> {
    let first = access.parts.first()?.scalar;
    let is_plain = first != Scalar::Pointer && first.bits() % 8 == 0;
    (is_plain && access.parts.iter().all(|part| part.scalar == first)).then(|| first.size())
}

impl Machine<'_> {
    /// Makes a load if it can, and says whether it did.
    pub(super) fn load_uniformly(
        &mut self,
        group: &mut Simdgroup,
        access: &Access,
        from: Reg,
        results: &[Reg],
        mask: Mask,
    ) -> Result<bool, Halt> {
        let Some(window) = Window::new(&self.memory.regions, group, access, from, mask) else { return Ok(false) };
        let load = match plain_size(access) {
            Some(1) => Self::load_scalar::<1>,
            Some(2) => Self::load_scalar::<2>,
            Some(4) => Self::load_scalar::<4>,
            Some(8) => Self::load_scalar::<8>,
            _ => return Ok(false),
        };
        for (part, &to) in access.parts.iter().zip(results) {
            load(self, group, window, [from, to], part.offset, mask)?;
        }
        Ok(true)
    }

    /// The size is a constant, so that each lane takes one load of the host.
    fn load_scalar<const SIZE: usize>(
        &mut self,
        group: &mut Simdgroup,
        window: Window,
        [from, to]: [Reg; 2],
        offset: usize,
        mask: Mask,
    ) -> Result<(), Halt> {
        let region = &mut self.memory.regions[window.object];
        let clock = &mut self.memory.clock;
        let pointers = *group.registers.bits(from);
        let first_copy = group.first_copy;
        for lane in lanes(mask) {
            clock.thread = u64::from(group.first_thread) + lane as u64;
            let cell = region.read(clock, window.position(pointers[lane], first_copy + lane) + offset, SIZE)?;
            group.registers.set(to, lane, cell);
        }
        Ok(())
    }

    /// Makes a store if it can, and says whether it did.
    pub(super) fn store_uniformly(
        &mut self,
        group: &Simdgroup,
        access: &Access,
        to: Reg,
        values: &[Reg],
        mask: Mask,
    ) -> Result<bool, Halt> {
        let Some(window) = Window::new(&self.memory.regions, group, access, to, mask) else { return Ok(false) };
        let store = match plain_size(access) {
            Some(1) => Self::store_scalar::<1>,
            Some(2) => Self::store_scalar::<2>,
            Some(4) => Self::store_scalar::<4>,
            Some(8) => Self::store_scalar::<8>,
            _ => return Ok(false),
        };
        self.memory.open_for_stores(window.object)?;
        for (part, &from) in access.parts.iter().zip(values) {
            store(self, group, window, [to, from], part.offset, mask)?;
        }
        Ok(true)
    }

    fn store_scalar<const SIZE: usize>(
        &mut self,
        group: &Simdgroup,
        window: Window,
        [to, from]: [Reg; 2],
        offset: usize,
        mask: Mask,
    ) -> Result<(), Halt> {
        let region = &mut self.memory.regions[window.object];
        let clock = &mut self.memory.clock;
        let pointers = group.registers.bits(to);
        for lane in lanes(mask) {
            clock.thread = u64::from(group.first_thread) + lane as u64;
            let at = window.position(pointers[lane], group.first_copy + lane) + offset;
            region.write(clock, at, SIZE, group.registers.get(from, lane))?;
        }
        Ok(())
    }
}
