//! What the parser and the printer of LLVM text have to agree on.

/// Whether a byte may stand in a name without quotes.
pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}
