//! A picture as a PNG file that says which frame of which run it is.
//!
//! Only the form that is written here is ever read: 8-bit RGB, unfiltered, in one chunk of data.

use std::io::Read;
use std::path::Path;

use flate2::read::{ZlibDecoder, ZlibEncoder};
use flate2::{Compression, Crc};

use crate::error::{Error, at};

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Eight bits a channel, RGB, and the only compression, filtering and order that need no choice.
const FORM: [u8; 5] = [8, 2, 0, 0, 0];
const LABEL_KEY: &[u8] = b"Title\0";
const MAX_SIZE: u32 = 8192;

/// A picture and its label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    /// Which frame of which run it is.
    pub label: String,
    /// Its width and height.
    pub size: [u32; 2],
    /// Red, green and blue, by rows from the top.
    pub pixels: Vec<[u8; 3]>,
}

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(kind);
    crc.update(data);
    [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat()
}

/// Takes the next chunk, which must be intact and of this kind.
fn take<'a>(bytes: &mut &'a [u8], kind: &[u8; 4]) -> Option<&'a [u8]> {
    let data = bytes.get(8..)?.get(..u32::from_be_bytes(*bytes.first_chunk()?) as usize)?;
    *bytes = bytes.strip_prefix(&chunk(kind, data)[..])?;
    Some(data)
}

impl Capture {
    /// Reads a file that [`Capture::write`] wrote.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::decode(&std::fs::read(path).map_err(at(path))?).ok_or_else(|| at(path)("it is damaged, or no capture"))
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes.strip_prefix(SIGNATURE)?;
        let ([width, height], []) = take(bytes, b"IHDR")?.strip_suffix(&FORM)?.as_chunks() else { return None };
        let size = [*width, *height].map(u32::from_be_bytes);
        let label = String::from_utf8_lossy(take(bytes, b"tEXt")?.strip_prefix(LABEL_KEY)?).into_owned();
        let [row, rows] =
            size.iter().all(|&it| it <= MAX_SIZE).then(|| [1 + 3 * size[0] as usize, size[1] as usize])?;
        let mut data = vec![0; row * rows];
        ZlibDecoder::new(take(bytes, b"IDAT")?).read_exact(&mut data).ok()?;
        let mut pixels = Vec::new();
        for row in data.chunks(row) {
            pixels.extend_from_slice(row.strip_prefix(&[0])?.as_chunks().0);
        }
        Some(Self { label, size, pixels })
    }

    /// Writes a PNG file, whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let rows = self.pixels.chunks(self.size[0].max(1) as usize).flat_map(|row| [&[0], row.as_flattened()]);
        let (rows, mut data) = (rows.collect::<Vec<_>>().concat(), Vec::new());
        ZlibEncoder::new(&rows[..], Compression::new(2)).read_to_end(&mut data).map_err(at(path))?;
        let parts = [
            SIGNATURE.to_vec(),
            chunk(b"IHDR", &[self.size.map(u32::to_be_bytes).as_flattened(), &FORM].concat()),
            chunk(b"tEXt", &[LABEL_KEY, self.label.as_bytes()].concat()),
            chunk(b"IDAT", &data),
            chunk(b"IEND", &[]),
        ];
        Ok(airdiff_case::write_whole(path, &parts.concat())?)
    }
}
