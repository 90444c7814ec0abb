//! Writes metallibs for tests. Their modules are text, which the reader accepts there too.

use sha2::{Digest, Sha256};

const HEADER_BYTES: usize = 88;

/// A library of kernels, each a name and a module.
pub fn metallib(functions: &[(&str, String)]) -> Vec<u8> {
    let (mut list, mut modules) = ((functions.len() as u32).to_le_bytes().to_vec(), Vec::new());
    for (name, module) in functions {
        let records = [
            (b"NAME", format!("{name}\0").into_bytes()),
            (b"TYPE", vec![2]),
            (b"HASH", Sha256::digest(module).to_vec()),
            (b"OFFT", words(&[0, 0, modules.len()])),
            (b"MDSZ", words(&[module.len()])),
        ];
        let records = records.map(|(tag, payload)| [tag, &(payload.len() as u16).to_le_bytes()[..], &payload].concat());
        let entry = [&records.concat()[..], b"ENDT"].concat();
        list.extend((entry.len() as u32 + 4).to_le_bytes());
        list.extend(entry);
        modules.extend(module.bytes());
    }
    let bitcode = HEADER_BYTES + list.len();
    let sections = [HEADER_BYTES, list.len() - 4, bitcode, 0, bitcode, 0, bitcode, modules.len()];
    [b"MTLB", &[0; 12][..], &words(&[bitcode + modules.len()]), &words(&sections), &list, &modules].concat()
}

fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u64).to_le_bytes()).collect()
}
