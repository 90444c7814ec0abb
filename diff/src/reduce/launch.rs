//! Edits of the grid and of the data.

use airdiff_case::{Buffer, Grid};

use super::{Candidate, threads};

/// Buffers are cut to multiples of this.
const GRAIN: usize = 4;
/// The parts of a buffer that are zeroed one by one.
const PARTS: usize = 4;

/// A smaller grid.
pub(super) enum SmallerGrid {
    /// At most this many threads along each axis.
    Within([u32; 3]),
    /// The upper half of a row of threads, for a kernel whose buffers have a stretch for each thread.
    UpperHalf,
}

/// The boldest is last, since that is tried first.
pub(super) fn grids(candidate: &Candidate) -> Vec<SmallerGrid> {
    let launch = &candidate.case.launch;
    let (size, mut grids) = (threads(launch), vec![SmallerGrid::UpperHalf]);
    for axis in 0..3 {
        let mut half = size;
        half[axis] = size[axis].next_power_of_two() / 2;
        grids.extend((half[axis] > 0).then_some(SmallerGrid::Within(half)));
    }
    let bold = [launch.threads_per_threadgroup, [32, 1, 1], [2, 1, 1], [1, 1, 1]];
    grids.into_iter().chain(bold.map(SmallerGrid::Within)).collect()
}

pub(super) fn set_grid(candidate: &mut Candidate, grid: &SmallerGrid) -> Option<()> {
    let launch = &mut candidate.case.launch;
    let old = threads(launch);
    let size = match *grid {
        SmallerGrid::Within(limit) => [0, 1, 2].map(|axis| old[axis].min(limit[axis])),
        SmallerGrid::UpperHalf => {
            let [count @ (2..), 1, 1] = old else { return None };
            for (index, buffer) in &mut launch.buffers {
                let is_shifted = launch.aliases.values().any(|alias| alias.buffer == *index && alias.offset != 0);
                let is_plain = buffer.offset == 0 && buffer.pointers.is_empty() && !is_shifted;
                if is_plain && buffer.bytes.len().is_multiple_of(count as usize) {
                    buffer.bytes.drain(..buffer.bytes.len() / count as usize * (count as usize / 2));
                }
            }
            [count.div_ceil(2), 1, 1]
        }
    };
    launch.grid = Grid::Threads(size);
    launch.threads_per_threadgroup = [0, 1, 2].map(|axis| launch.threads_per_threadgroup[axis].min(size[axis]).max(1));
    Some(())
}

/// A change of the data, by Metal index.
pub(super) enum DataEdit {
    Zero {
        buffer: u32,
        part: usize,
    },
    /// Keeps one part in this many.
    Truncate {
        buffer: u32,
        divisor: usize,
    },
    BindAtStart(u32),
    Unbind(u32),
    /// Gives an alias a copy of its buffer.
    Separate(u32),
    HalveThreadgroupMemory(u32),
    DropConstant(u32),
}

pub(super) fn data_edits(candidate: &Candidate) -> Vec<DataEdit> {
    let (launch, mut edits) = (&candidate.case.launch, Vec::new());
    for &buffer in launch.buffers.keys() {
        edits.extend((0..PARTS).map(|part| DataEdit::Zero { buffer, part }));
        edits.extend([2, 16].map(|divisor| DataEdit::Truncate { buffer, divisor }));
        edits.extend([DataEdit::BindAtStart(buffer), DataEdit::Unbind(buffer)]);
    }
    edits.extend(launch.aliases.keys().flat_map(|&index| [DataEdit::Separate(index), DataEdit::Unbind(index)]));
    edits.extend(launch.threadgroup_memory.keys().copied().map(DataEdit::HalveThreadgroupMemory));
    edits.extend(launch.constants.keys().copied().map(DataEdit::DropConstant));
    edits
}

pub(super) fn edit_data(candidate: &mut Candidate, edit: &DataEdit) -> Option<()> {
    let launch = &mut candidate.case.launch;
    match *edit {
        DataEdit::Zero { buffer, part } => {
            let bytes = &mut launch.buffers.get_mut(&buffer)?.bytes;
            let size = bytes.len().div_ceil(PARTS).next_multiple_of(GRAIN).max(GRAIN);
            bytes.chunks_mut(size).nth(part)?.fill(0);
        }
        DataEdit::Truncate { buffer, divisor } => {
            let bytes = &mut launch.buffers.get_mut(&buffer)?.bytes;
            bytes.truncate(bytes.len().div_ceil(divisor).next_multiple_of(GRAIN));
        }
        DataEdit::BindAtStart(buffer) => {
            let dropped = launch.buffers.get(&buffer)?.offset;
            for alias in launch.aliases.values_mut().filter(|alias| alias.buffer == buffer) {
                alias.offset = alias.offset.checked_sub(dropped)?;
            }
            let buffer = launch.buffers.get_mut(&buffer).filter(|it| it.pointers.is_empty())?;
            buffer.bytes = buffer.bytes.get(std::mem::take(&mut buffer.offset) as usize..)?.to_vec();
        }
        DataEdit::Unbind(index) => {
            launch.buffers.remove(&index);
            launch.aliases.remove(&index);
        }
        DataEdit::Separate(index) => {
            let alias = launch.aliases.remove(&index)?;
            let copy = launch.buffers.get(&alias.buffer)?.clone();
            launch.buffers.insert(index, Buffer { offset: alias.offset, ..copy });
        }
        DataEdit::HalveThreadgroupMemory(index) => {
            let length = launch.threadgroup_memory.get_mut(&index)?;
            *length = (*length / 2).next_multiple_of(16);
        }
        DataEdit::DropConstant(index) => _ = launch.constants.remove(&index),
    }
    // The result must still be a case that reads back.
    let fits = |index: u32, end: u64| launch.buffers.get(&index).is_some_and(|it| end <= it.bytes.len() as u64);
    let pointers_fit = |(&index, buffer): (&u32, &Buffer)| {
        buffer.pointers.iter().all(|to| fits(index, to.at + 8) && fits(to.buffer, to.offset))
    };
    (launch.bindings().all(|(_, it)| fits(it.buffer, it.offset)) && launch.buffers.iter().all(pointers_fit))
        .then_some(())
}
