//! Reads and writes whole files, with errors that name them.

use std::path::Path;
use std::{fs, io};

use encoding_rs::{DecoderResult, UTF_8};

use crate::error::{At, Error};

/// Writes a file whole or not at all, and makes its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).at(path)?;
    }
    airlift_files::write(path, bytes).at(path)
}

/// Reads text as editors and shells save it: UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = fs::read(path).at(path)?;
    let mut decoder = UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(room.unwrap_or_default());
    // The decoder is not told that the input ends here, so it accepts a last character that is incomplete. A tool that
    // ends every file with the byte of a newline leaves one in UTF-16, and so may a write that was cut off.
    let is_last = false;
    match decoder.decode_to_string_without_replacement(&bytes, &mut text, is_last) {
        (DecoderResult::InputEmpty, _) => Ok(text),
        _ => Err(io::Error::new(io::ErrorKind::InvalidData, "not UTF-8 text")).at(path),
    }
}
