//! Large constant tables give the right values on the device.

use airdiff_case::{Backend, Case, ModuleSource, Verdict};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{airdiff, case, exits, rows, verdicts};

const BYTES: u32 = 1 << 20;
const THREADS: usize = 64;

/// Each thread looks its word up in a table of [`BYTES`], whose elements have this many bits.
fn lookup(bits: u32) -> Case {
    let count = BYTES / (bits / 8);
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
    let table: Vec<u64> = (0..count).map(|_| generator.random::<u64>() >> (u64::BITS - bits)).collect();
    // The ends of the table, the places where an index outgrows a narrower type, and some others.
    let mut indices = vec![0, 1, 1023, 1024, 32_767, 32_768, 65_532, 65_535, 65_536, count - 2, count - 1];
    indices.resize_with(THREADS, || generator.random_range(0..count));
    // The kernel folds both halves of an element into one word.
    let folded = |element: u64| (element ^ (element >> 32)) as u32;
    let expected: Vec<u32> = indices.iter().map(|&index| folded(table[index as usize])).collect();

    let widen = if bits == 64 { "bitcast" } else { "zext" };
    let body = format!(
        "%index = load i32, ptr addrspace(1) %p
        %from = getelementptr i{bits}, ptr addrspace(2) @table, i32 %index
        %element = load i{bits}, ptr addrspace(2) %from
        %wide = {widen} i{bits} %element to i64
        %high = lshr i64 %wide, 32
        %folded = xor i64 %wide, %high
        %word = trunc i64 %folded to i32
        store i32 %word, ptr addrspace(1) %p"
    );
    let mut case = case(&body, &indices, &expected);
    let ModuleSource::Text(text) = &mut case.module else { unreachable!() };
    let elements: Vec<_> = table.iter().map(|element| format!("i{bits} {element}")).collect();
    *text += &format!("@table = addrspace(2) constant [{count} x i{bits}] [{}]\n", elements.join(", "));
    case
}

#[test]
fn a_table_of_one_mebibyte_is_right_on_every_tier() {
    let folder = tempfile::tempdir().unwrap();
    for bits in [8, 32, 64] {
        lookup(bits).write(&folder.path().join(format!("cases/{bits}"))).unwrap();
    }
    exits(0, &mut airdiff(folder.path(), "run cases --tier all --out out"));
    let on_device = verdicts(&rows(&folder.path().join("out")), Backend::Vulkan);
    assert!(on_device.len() > 3 && on_device.iter().all(|&verdict| verdict == Verdict::Match), "{on_device:?}");
}
