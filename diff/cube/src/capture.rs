//! A picture as a PNG file that says which frame of which run it is.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use png::{BitDepth, ColorType, Compression, Decoder, Encoder, EncodingError};

use crate::error::{Error, at};

/// The keyword of the text chunk that holds the label.
pub(crate) const LABEL_KEYWORD: &str = "Title";
/// The most pixels on an axis.
pub(crate) const MAX_SIZE: u32 = 8192;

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

impl Capture {
    /// Reads a file that [`Capture::write`] wrote.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes = fs::read(path).map_err(at(path))?;
        Self::decode(&bytes).ok_or("it is damaged, or no capture").map_err(at(path))
    }

    /// Writes a PNG file, whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let bytes = self.encode().map_err(at(path))?;
        Ok(airdiff_case::write_whole(path, &bytes)?)
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = Decoder::new(Cursor::new(bytes)).read_info().ok()?;
        let info = reader.info();
        let is_rgb8 = info.color_type == ColorType::Rgb && info.bit_depth == BitDepth::Eight;
        if !is_rgb8 || info.width > MAX_SIZE || info.height > MAX_SIZE {
            return None;
        }
        let label = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == LABEL_KEYWORD)?.text.clone();
        let size = [info.width, info.height];
        let mut pixels = vec![[0; 3]; info.width as usize * info.height as usize];
        reader.next_frame(pixels.as_flattened_mut()).ok()?;
        // This checks the rest of the file, such as the checksum that follows the pixels.
        reader.finish().ok()?;
        Some(Self { label, size, pixels })
    }

    fn encode(&self) -> Result<Vec<u8>, EncodingError> {
        let [width, height] = self.size;
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, width, height);
        encoder.set_color(ColorType::Rgb);
        encoder.set_depth(BitDepth::Eight);
        encoder.set_compression(Compression::Fast);
        encoder.add_text_chunk(LABEL_KEYWORD.to_owned(), self.label.clone())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
