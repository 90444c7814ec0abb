//! Writes metallibs for tests. Their modules are text, which the reader accepts there too.

use sha2::{Digest, Sha256};

const HEADER_BYTES: usize = 88;
/// The width of the count that starts the function list, and of the size that starts each entry.
const COUNT_BYTES: usize = 4;
const KERNEL_TYPE: u8 = 2;

/// A library of kernels, each a name and a module.
pub fn metallib(functions: &[(&str, String)]) -> Vec<u8> {
    let mut entries = Vec::new();
    let mut modules = Vec::new();
    for (name, module) in functions {
        entries.extend(entry(name, module, modules.len()));
        modules.extend(module.bytes());
    }
    let modules_start = HEADER_BYTES + COUNT_BYTES + entries.len();

    let mut library = b"MTLB".to_vec();
    // Versions, which the reader does not need.
    library.extend([0; 12]);
    library.extend(u64s(&[modules_start + modules.len()]));
    // The offset and size of the function list, of two empty sections of metadata, and of the modules.
    library.extend(u64s(&[HEADER_BYTES, entries.len()]));
    library.extend(u64s(&[modules_start, 0, modules_start, 0]));
    library.extend(u64s(&[modules_start, modules.len()]));

    library.extend((functions.len() as u32).to_le_bytes());
    library.extend(entries);
    library.extend(modules);
    library
}

/// The entry of a function whose module has this offset among the modules.
fn entry(name: &str, module: &str, offset: usize) -> Vec<u8> {
    let mut records = Vec::new();
    for (tag, payload) in [
        (b"NAME", format!("{name}\0").into_bytes()),
        (b"TYPE", vec![KERNEL_TYPE]),
        (b"HASH", Sha256::digest(module).to_vec()),
        (b"OFFT", u64s(&[0, 0, offset])),
        (b"MDSZ", u64s(&[module.len()])),
    ] {
        records.extend(tag);
        records.extend((payload.len() as u16).to_le_bytes());
        records.extend(payload);
    }
    records.extend(b"ENDT");
    let size = (COUNT_BYTES + records.len()) as u32;
    [&size.to_le_bytes()[..], &records].concat()
}

fn u64s(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u64).to_le_bytes()).collect()
}
