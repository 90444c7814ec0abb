//! Turns a NumPy array into the bytes of a buffer: little-endian, with the last axis running fastest.

mod dtype;
mod error;
mod header;

use self::dtype::Layout;
use self::error::Error;
pub(super) use self::header::MAGIC;

/// The bytes of the array in a file.
pub(super) fn decode(mut file: Vec<u8>) -> Result<Vec<u8>, Error> {
    let (header, start) = header::read(&file)?;
    let item = Layout::of(&header.descr)?;
    file.drain(..start);
    let mut data = file;
    if header.shape.iter().copied().try_fold(item.bytes, usize::checked_mul) != Some(data.len()) {
        return Err(Error::Length { shape: header.shape, bytes: data.len() });
    }
    item.make_little_endian(&mut data);
    Ok(if header.fortran_order && !data.is_empty() { in_c_order(&data, item.bytes, &header.shape) } else { data })
}

/// Reorders items whose first axis runs fastest, so that an array gives the same bytes however NumPy held it.
fn in_c_order(data: &[u8], item_bytes: usize, shape: &[usize]) -> Vec<u8> {
    let mut ordered = Vec::with_capacity(data.len());
    for position in 0..data.len() / item_bytes {
        // The last index is the lowest digit of the new position, and the highest of the stored one.
        let mut rest = position;
        let mut stored_at = 0;
        for count in shape.iter().rev() {
            stored_at = stored_at * count + rest % count;
            rest /= count;
        }
        ordered.extend_from_slice(&data[stored_at * item_bytes..][..item_bytes]);
    }
    ordered
}
