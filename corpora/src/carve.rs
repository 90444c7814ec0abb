//! Finds the metallibs that are embedded in other files: programs, dynamic libraries and C headers.

/// The start of a universal Mach-O binary, which holds a slice for each processor.
const UNIVERSAL_MAGIC: [u8; 4] = [0xca, 0xfe, 0xba, 0xbe];
const CPU_TYPE_ARM64: u32 = 0x0100_000c;

const METALLIB_MAGIC: &[u8] = b"MTLB";
/// A metallib's header has 16 bytes of magic and versions, its size, and the offset and length of four sections.
const HEADER_BYTES: usize = 88;

/// The bytes of all the C arrays in a header that `xxd -i` made.
pub(crate) fn array_bytes(header: &[u8]) -> Vec<u8> {
    let words = header.split(|byte| !byte.is_ascii_alphanumeric());
    let digits = words.filter_map(|word| str::from_utf8(word.strip_prefix(b"0x")?).ok());
    digits.filter_map(|digits| u8::from_str_radix(digits, 16).ok()).collect()
}

/// The Apple Silicon part of a universal binary, whose other part has the same shaders again.
pub(crate) fn arm64_slice(binary: &[u8]) -> Option<&[u8]> {
    let (words, _) = binary.strip_prefix(&UNIVERSAL_MAGIC)?.as_chunks();
    let (&count, words) = words.split_first()?;
    let (slices, _) = words.as_chunks();
    for slice in slices.iter().take(u32::from_be_bytes(count) as usize) {
        let [cpu_type, _cpu_subtype, offset, size, _alignment] = slice.map(u32::from_be_bytes);
        if cpu_type == CPU_TYPE_ARM64 {
            return binary.get(offset as usize..)?.get(..size as usize);
        }
    }
    None
}

/// Each metallib in a binary.
pub(crate) fn libraries(binary: &[u8]) -> Vec<&[u8]> {
    let mut found = Vec::new();
    let mut end_of_last = 0;
    for start in memchr::memmem::find_iter(binary, METALLIB_MAGIC) {
        if start >= end_of_last
            && let Some(library) = library_at_start(&binary[start..])
        {
            found.push(library);
            end_of_last = start + library.len();
        }
    }
    found
}

/// The metallib that `bytes` start with. The magic also occurs by chance, so a metallib is known by a header whose
/// sections all lie within its size.
fn library_at_start(bytes: &[u8]) -> Option<&[u8]> {
    let (fields, _) = bytes.get(..HEADER_BYTES)?.as_chunks();
    let [_magic, _versions, size, sections @ ..] = fields else { return None };
    let size = u64::from_le_bytes(*size);
    let (sections, _) = sections.as_chunks();
    for section in sections {
        let [offset, length] = section.map(u64::from_le_bytes);
        if offset < HEADER_BYTES as u64 || offset.saturating_add(length) > size {
            return None;
        }
    }
    bytes.get(..usize::try_from(size).ok()?)
}
