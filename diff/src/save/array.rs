//! Writes bytes, and the interpreter's bounds on them, as `.npy` files.

use airdiff_case::{FloatFormat, Image, Scalar};
use airdiff_interp::{Contents, Format, Knowledge};

/// The magic string, and version 1.0.
const START: &[u8] = b"\x93NUMPY\x01\x00";
/// With what precedes it, that makes 128, so the data is aligned as NumPy's own is.
const HEADER_BYTES: u16 = 118;

/// A run of bytes in a surface, read as an array.
pub(super) struct Array {
    pub start: usize,
    pub scalar: Scalar,
    pub shape: Vec<u64>,
}

/// One end of the range of values that Metal admits.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    Low,
    High,
}

impl Array {
    /// A whole surface on one axis. It is read as bytes if its type is not known, or does not divide it.
    pub fn flat(scalar: Option<Scalar>, length: usize) -> Self {
        let scalar = scalar.filter(|it| length.is_multiple_of(it.bytes())).unwrap_or(Scalar::Unsigned { bytes: 1 });
        Self { start: 0, scalar, shape: vec![(length / scalar.bytes()) as u64] }
    }

    /// An image's channels as they are stored: by slice, row, column, sample and channel. One slice or sample gets no
    /// axis.
    pub fn of_image(image: &Image) -> Self {
        let [width, height, slices] = image.extent;
        let if_several = |count: u32| (count > 1).then_some(count);
        let channels = image.format.order().len() as u32;
        let axes = [if_several(slices), Some(height), Some(width), if_several(image.samples), Some(channels)];
        Self { start: image.start, scalar: image.scalar(), shape: axes.into_iter().flatten().map(u64::from).collect() }
    }

    fn end(&self) -> usize {
        self.start + self.shape.iter().product::<u64>() as usize * self.scalar.bytes()
    }

    /// The file with its values.
    pub fn values(&self, surface: &[u8]) -> Vec<u8> {
        let bytes = &surface[self.start..self.end()];
        if self.scalar != Scalar::Float(FloatFormat::BFloat) {
            return self.file(self.scalar, bytes);
        }
        // NumPy has no bfloat, which is the high half of a float.
        let widened: Vec<u8> = bytes.as_chunks().0.iter().flat_map(|&[low, high]| [0, 0, low, high]).collect();
        self.file(Scalar::Float(FloatFormat::Float), &widened)
    }

    /// The file with one bound of each value, in the type of the values.
    pub fn bounds(&self, contents: &Contents, bound: Bound) -> Vec<u8> {
        let size = self.scalar.bytes();
        let mut bytes = contents.bytes().to_vec();
        for offset in (self.start..self.end()).step_by(size) {
            if (offset..offset + size).any(|byte| contents.knowledge(byte) != Knowledge::Exact) {
                let bits = self.inexact_bound(contents.knowledge(offset), offset, bound);
                bytes[offset..offset + size].copy_from_slice(&bits.to_le_bytes()[..size]);
            }
        }
        self.values(&bytes)
    }

    /// The bits of a bound of the value at an offset. What is not a float with a range of its own may be anything.
    fn inexact_bound(&self, knowledge: Knowledge, offset: usize, bound: Bound) -> u64 {
        let (low, high) = match self.scalar {
            Scalar::Unsigned { .. } => (0, u64::MAX),
            Scalar::Signed { bytes } => {
                let sign_bit = 1 << (8 * bytes - 1);
                (sign_bit, sign_bit - 1)
            }
            Scalar::Float(own) => {
                let own = match own {
                    FloatFormat::Float => Format::F32,
                    FloatFormat::Half => Format::F16,
                    FloatFormat::BFloat => Format::BF16,
                };
                let (low, high) = match knowledge {
                    Knowledge::Bounded { format, start, lo, hi, .. } if format == own && start == offset => (lo, hi),
                    _ => (f64::NEG_INFINITY, f64::INFINITY),
                };
                (own.encode(low), own.encode(high))
            }
        };
        match bound {
            Bound::Low => low,
            Bound::High => high,
        }
    }

    fn file(&self, scalar: Scalar, data: &[u8]) -> Vec<u8> {
        let kind = match scalar {
            Scalar::Unsigned { .. } => 'u',
            Scalar::Signed { .. } => 'i',
            Scalar::Float(_) => 'f',
        };
        let order = if scalar.bytes() == 1 { '|' } else { '<' };
        let shape: String = self.shape.iter().map(|count| format!("{count}, ")).collect();
        let header =
            format!("{{'descr': '{order}{kind}{}', 'fortran_order': False, 'shape': ({shape})}}", scalar.bytes());
        // Spaces and a newline end the header. Five axes leave room to spare.
        let header = format!("{header:width$}\n", width = usize::from(HEADER_BYTES) - 1);
        [START, &HEADER_BYTES.to_le_bytes(), header.as_bytes(), data].concat()
    }
}
