//! Loads, stores and copies.
//!
//! A store that has no place is a fault. A load that has none only gives an undefined value, since kernels often load
//! past an edge and then ignore what they got.

use smallvec::SmallVec;

use super::registers::{LANES, Mask, lanes};
use super::simdgroup::Simdgroup;
use super::state::{CLEARED_BYTES_PER_FUEL, Machine};
use crate::memory::Memory;
use crate::program::{Access, Part, Reg, tile};
use crate::stop::{Cause, Fault, FaultKind, Halt};
use crate::value::{Cell, Scalar, address, int, ones};

/// One unit of fuel pays for filling or for copying this many bytes.
const FILLED_BYTES_PER_FUEL: u64 = 8;
const COPIED_BYTES_PER_FUEL: u64 = 4;
/// The most bytes in a cell.
const CELL_BYTES: usize = 8;

impl Machine<'_> {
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
            let pointer = group.registers.get(from, lane);
            let parts = access.parts.iter().zip(results);
            let Some(location) = self.memory.locate_load(pointer, access.size, access.align) else {
                let cause = self.stray_load(group, pointer, access.size, access.align);
                for (part, &to) in parts {
                    group.registers.set(to, lane, Cell::unknown(cause, part.scalar.bits()));
                }
                continue;
            };
            let region = &mut self.memory.regions[location.object];
            for (&Part { offset, scalar }, &to) in parts {
                let cell = region.read(&self.memory.clock, location.at + offset, scalar.size())?;
                let cell = match scalar {
                    Scalar::Pointer => address::from_int(cell),
                    Scalar::Int(bits) if bits % 8 != 0 => int::resize(cell, 64, bits.into(), false),
                    Scalar::Int(_) | Scalar::Float(_) => cell,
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
            Some((address::NULL_OBJECT, _)) => Cause::NullLoad,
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
            let location = self.memory.locate_store(group.registers.get(to, lane), access.size, access.align)?;
            let region = &mut self.memory.regions[location.object];
            for (&Part { offset, scalar }, &from) in access.parts.iter().zip(values) {
                let cell = group.registers.get(from, lane);
                let cell = if scalar == Scalar::Pointer { address::to_int(cell) } else { cell };
                region.write(&self.memory.clock, location.at + offset, scalar.size(), cell)?;
            }
        }
        Ok(())
    }

    /// Makes a local variable uninitialised in each lane.
    pub(super) fn allocate(&mut self, group: &Simdgroup, object: usize, mask: Mask) -> Result<(), Halt> {
        let region = &mut self.memory.regions[object];
        let size = region.end;
        for copy in lanes(mask).map(|lane| group.first_copy + lane) {
            region.bytes.forget(copy * size..(copy + 1) * size, Cause::Uninitialised);
        }
        Ok(self.spend(size as u64 * u64::from(mask.count_ones()) / CLEARED_BYTES_PER_FUEL)?)
    }

    /// The length of a copy or fill in each lane. The longest counts as that many iterations of a loop.
    fn lengths(&mut self, group: &mut Simdgroup, reg: Reg, mask: Mask) -> Result<[u64; LANES], Halt> {
        group.decide(reg, mask, FaultKind::Address)?;
        let lengths = *group.registers.bits(reg);
        let longest = lanes(mask).map(|lane| lengths[lane]).max().unwrap_or(0);
        group.loop_iterations = group.loop_iterations.saturating_add(longest);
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
        self.spend(length / FILLED_BYTES_PER_FUEL)?;
        for (offset, size) in pieces(target.at, length as usize) {
            let cell = byte.map(|word| u64::from_le_bytes([word as u8; CELL_BYTES]) & ones(8 * size as u32));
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
        let Some(source) = self.memory.locate_load(from, length, aligns[1]) else {
            let cause = self.stray_load(group, from, length, aligns[1]);
            return self.set_bytes(to, Cell::unknown(cause, 8), length, 1);
        };
        self.spend(length / COPIED_BYTES_PER_FUEL)?;
        let Memory { regions, clock, .. } = &mut self.memory;
        let pieces = pieces(address::offset(from.bits) as usize, length as usize);
        // Everything is read before anything is written, since the two may overlap.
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
        let mut values = [0; tile::OPERANDS];
        for (value, &reg) in values.iter_mut().zip(args) {
            *value = group.uniform(reg, mask)? as i64;
        }
        let [size, _, to, to_pitch, to_step, width, height, from, pitch, step, columns, rows, left, top, clamp] =
            values;
        let target = Tile { start: to, pitch: to_pitch, step: to_step, element_size: size };
        let source = Tile { start: from, pitch, step, element_size: size };
        let clamps = clamp != 0;
        let size = size as u64;

        let count = (width as u64).saturating_mul(height as u64);
        self.spend(count)?;
        self.act_as(group, lanes(mask).next().unwrap_or(0));
        group.loop_iterations = group.loop_iterations.saturating_add(count);
        for index in 0..count {
            let x = (index % width as u64) as i64;
            let y = (index / width as u64) as i64;
            let to = target.element(x, y);
            let column = x.wrapping_add(left);
            let row = y.wrapping_add(top);
            // Outside the source, an element is zero or that of the nearest edge. An empty source has no edge.
            let is_inside = (0..columns).contains(&column) && (0..rows).contains(&row);
            if !is_inside && !clamps {
                self.set_bytes(to, Cell::exact(0), size, 1)?;
            } else if columns > 0 && rows > 0 {
                let from = source.element(column.clamp(0, columns - 1), row.clamp(0, rows - 1));
                self.move_bytes(group, [to, from], size, [1; 2])?;
            } else {
                self.set_bytes(to, Cell::unknown(Cause::Operand, 8), size, 1)?;
            }
        }
        Ok(())
    }
}

/// One side of a tile copy.
#[derive(Clone, Copy)]
struct Tile {
    start: i64,
    /// The distances between rows and between columns, in elements.
    pitch: i64,
    step: i64,
    element_size: i64,
}

impl Tile {
    fn element(self, column: i64, row: i64) -> Cell {
        let index = row.wrapping_mul(self.pitch).wrapping_add(column.wrapping_mul(self.step));
        match address::advance(self.start as u64, index.wrapping_mul(self.element_size) as u64) {
            Some(pointer) => Cell::exact(pointer),
            None => Cell::unknown(Cause::WildPointer, 64),
        }
    }
}

/// Cuts `length` bytes at the multiples of eight from `start`, so that no aligned scalar is cut. Gives the offset and
/// the size of each piece.
fn pieces(start: usize, length: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    let piece_at = move |offset: usize| {
        let to_boundary = CELL_BYTES - (start + offset) % CELL_BYTES;
        (offset < length).then(|| (offset, to_boundary.min(length - offset)))
    };
    std::iter::successors(piece_at(0), move |&(offset, size)| piece_at(offset + size))
}
