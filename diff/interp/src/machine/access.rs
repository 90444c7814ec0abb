//! Loads, stores and copies.

use smallvec::SmallVec;

use super::Machine;
use super::flow::Simdgroup;
use super::registers::{Mask, lanes};
use crate::memory::Memory;
use crate::program::{Access, Reg};
use crate::stop::{Cause, Fault, FaultKind, Halt};
use crate::value::{Cell, Scalar, address, int, ones};

impl Machine<'_> {
    /// Makes a lane the thread that accesses memory.
    #[inline(always)]
    pub(super) fn act_as(&mut self, group: &Simdgroup, lane: usize) {
        self.memory.clock.thread = u64::from(group.first_thread) + lane as u64;
        self.memory.copy = group.first_copy + lane;
    }

    pub(super) fn load(
        &mut self,
        group: &mut Simdgroup,
        access: &Access,
        from: Reg,
        results: &[Reg],
        mask: Mask,
    ) -> Result<(), Halt> {
        if self.load_uniformly(group, access, from, results, mask)? {
            return Ok(());
        }
        for lane in lanes(mask) {
            self.act_as(group, lane);
            let (pointer, parts) = (group.registers.get(from, lane), access.parts.iter().zip(results));
            let spot =
                if pointer.is_exact() { self.memory.locate(pointer.bits, access.size, access.align) } else { None };
            let Some(spot) = spot else {
                let cause = self.stray_load(group, pointer, access.size, access.align);
                parts.for_each(|(&(_, scalar), &to)| group.registers.set(to, lane, Cell::vague(cause, scalar.bits())));
                continue;
            };
            let region = &mut self.memory.regions[spot.object];
            for (&(offset, scalar), &to) in parts {
                let cell = region.read(&self.memory.clock, spot.at + offset, scalar.size())?;
                let cell = match scalar {
                    Scalar::Pointer => address::from_int(cell),
                    Scalar::Int(bits) if bits % 8 != 0 => int::resize(cell, 64, bits.into(), false),
                    _ => cell,
                };
                group.registers.set(to, lane, cell);
            }
        }
        Ok(())
    }

    /// Notes a load that has no place, and says why its value is not known.
    #[cold]
    fn stray_load(&mut self, group: &Simdgroup, pointer: Cell, size: u64, align: u32) -> Cause {
        self.usage.stray_loads += 1;
        if self.stray.is_none()
            && let Halt::Fault(kind) = self.memory.explain(pointer, size, align)
        {
            self.stray = Some(Fault { kind: *kind, place: group.place(self.program) });
        }
        match address::resolve(pointer) {
            Some((0, _)) => Cause::NullLoad,
            Some(_) => Cause::StrayLoad,
            None => Cell::worst(&[pointer]),
        }
    }

    pub(super) fn store(
        &mut self,
        group: &Simdgroup,
        access: &Access,
        to: Reg,
        values: &[Reg],
        mask: Mask,
    ) -> Result<(), Halt> {
        if self.store_uniformly(group, access, to, values, mask)? {
            return Ok(());
        }
        for lane in lanes(mask) {
            self.act_as(group, lane);
            let spot = self.memory.locate_store(group.registers.get(to, lane), access.size, access.align)?;
            let region = &mut self.memory.regions[spot.object];
            for (&(offset, scalar), &from) in access.parts.iter().zip(values) {
                let cell = group.registers.get(from, lane);
                let cell = if scalar == Scalar::Pointer { address::to_int(cell) } else { cell };
                region.write(&self.memory.clock, spot.at + offset, scalar.size(), cell)?;
            }
        }
        Ok(())
    }

    pub(super) fn allocate(&mut self, group: &Simdgroup, object: usize, mask: Mask) -> Result<(), Halt> {
        let region = &mut self.memory.regions[object];
        let size = region.end;
        for copy in lanes(mask).map(|lane| group.first_copy + lane) {
            region.bytes.forget(copy * size..(copy + 1) * size, Cause::Uninitialised);
        }
        Ok(self.spend(size as u64 * u64::from(mask.count_ones()) / 64)?)
    }

    /// The length of a copy or fill in each lane, checked and paid for.
    fn lengths(&mut self, group: &mut Simdgroup, reg: Reg, mask: Mask) -> Result<[u64; 32], Halt> {
        group.decide(reg, mask, FaultKind::Address)?;
        let lengths = *group.registers.bits(reg);
        group.loop_iterations =
            group.loop_iterations.saturating_add(lanes(mask).map(|l| lengths[l]).max().unwrap_or(0));
        Ok(lengths)
    }

    pub(super) fn copy(
        &mut self,
        group: &mut Simdgroup,
        [to, from, length]: [Reg; 3],
        aligns: [u32; 2],
        mask: Mask,
    ) -> Result<(), Halt> {
        let lengths = self.lengths(group, length, mask)?;
        for lane in lanes(mask) {
            self.act_as(group, lane);
            self.move_bytes(group, [to, from].map(|reg| group.registers.get(reg, lane)), lengths[lane], aligns)?;
        }
        Ok(())
    }

    pub(super) fn fill(
        &mut self,
        group: &mut Simdgroup,
        [to, byte, length]: [Reg; 3],
        align: u32,
        mask: Mask,
    ) -> Result<(), Halt> {
        let lengths = self.lengths(group, length, mask)?;
        for lane in lanes(mask) {
            self.act_as(group, lane);
            self.set_bytes(group.registers.get(to, lane), group.registers.get(byte, lane), lengths[lane], align)?;
        }
        Ok(())
    }

    fn set_bytes(&mut self, to: Cell, byte: Cell, length: u64, align: u32) -> Result<(), Halt> {
        if length == 0 {
            return Ok(());
        }
        let target = self.memory.locate_store(to, length, align)?;
        self.spend(length / 8)?;
        for (offset, size) in pieces(target.at, length as usize) {
            let cell = byte.map(|word| ((word & 0xff) * (u64::MAX / 0xff)) & ones(8 * size as u32));
            self.memory.regions[target.object].write(&self.memory.clock, target.at + offset, size, cell)?;
        }
        Ok(())
    }

    fn move_bytes(
        &mut self,
        group: &Simdgroup,
        [to, from]: [Cell; 2],
        length: u64,
        aligns: [u32; 2],
    ) -> Result<(), Halt> {
        if length == 0 {
            return Ok(());
        }
        let target = self.memory.locate_store(to, length, aligns[0])?;
        let source = if from.is_exact() { self.memory.locate(from.bits, length, aligns[1]) } else { None };
        let Some(source) = source else {
            let cause = self.stray_load(group, from, length, aligns[1]);
            return self.set_bytes(to, Cell::vague(cause, 8), length, 1);
        };
        self.spend(length / 4)?;
        let Memory { regions, clock, .. } = &mut self.memory;
        let pieces = pieces(address::offset(from.bits) as usize, length as usize);
        let mut cells = SmallVec::<[Cell; 8]>::new();
        for (offset, size) in pieces.clone() {
            cells.push(regions[source.object].read(clock, source.at + offset, size)?);
        }
        for ((offset, size), cell) in pieces.zip(cells) {
            regions[target.object].write(clock, target.at + offset, size, cell)?;
        }
        Ok(())
    }

    /// `air.simdgroup_async_copy_2d`, which the first active lane carries out.
    pub(super) fn copy_tile(&mut self, group: &mut Simdgroup, args: &[Reg], mask: Mask) -> Result<(), Halt> {
        let mut values = [0; 15];
        for (value, &reg) in values.iter_mut().zip(args) {
            *value = group.uniform(reg, mask)? as i64;
        }
        let [size, _, to, to_pitch, to_step, width, height, from, pitch, step, columns, rows, left, top, clamp] =
            values;
        let element = |base: i64, [x, y]: [i64; 2], step: i64, pitch: i64| {
            let offset = y.wrapping_mul(pitch).wrapping_add(x.wrapping_mul(step)).wrapping_mul(size);
            address::advance(base as u64, offset as u64).map_or(Cell::vague(Cause::WildPointer, 64), Cell::exact)
        };
        let count = (width as u64).saturating_mul(height as u64);
        self.spend(count)?;
        self.act_as(group, lanes(mask).next().unwrap_or(0));
        group.loop_iterations = group.loop_iterations.saturating_add(count);
        for [x, y] in (0..count).map(|at| [(at % width as u64) as i64, (at / width as u64) as i64]) {
            let (target, wanted) =
                (element(to, [x, y], to_step, to_pitch), [x.wrapping_add(left), y.wrapping_add(top)]);
            let nearest =
                (columns > 0 && rows > 0).then(|| [wanted[0].clamp(0, columns - 1), wanted[1].clamp(0, rows - 1)]);
            match nearest {
                Some(at) if at == wanted || clamp != 0 => {
                    self.move_bytes(group, [target, element(from, at, step, pitch)], size as u64, [1; 2])?;
                }
                _ if clamp != 0 => self.set_bytes(target, Cell::vague(Cause::Operand, 8), size as u64, 1)?,
                _ => self.set_bytes(target, Cell::exact(0), size as u64, 1)?,
            }
        }
        Ok(())
    }
}

/// Cuts `length` bytes at the multiples of eight from `start`, so that no aligned scalar is cut.
fn pieces(start: usize, length: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    let piece =
        move |offset: usize| (offset < length).then(|| (offset, (8 - (start + offset) % 8).min(length - offset)));
    std::iter::successors(piece(0), move |&(offset, size)| piece(offset + size))
}
