//! Integers of any width up to 64 bits, held in a `u64`.

/// The low `width` bits, read as a signed number.
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let unused = u64::BITS - width.clamp(1, u64::BITS);
    (bits << unused) as i64 >> unused
}

/// A word with its low `width` bits set.
pub(crate) fn bit_mask(width: u32) -> u64 {
    u64::MAX >> (u64::BITS - width.clamp(1, u64::BITS))
}
