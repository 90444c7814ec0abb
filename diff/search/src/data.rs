//! The data in buffers. An element depends on its position alone, so a buffer can grow in any steps.

use serde::{Deserialize, Serialize};

use crate::dice::noise;
use crate::scalar::Scalar;

/// A distribution of values, for floats and for integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Palette {
    /// Quarters up to 2, whose sums and products are exact; integers up to 8.
    Coarse,
    /// Floats up to 2 with every digit in use; integers as large as a product of two allows.
    Fine,
    /// Floats in (0, 1); 0 and 1.
    Unit,
    /// Floats in [1, 8); 1 to 7.
    Positive,
    /// Magnitudes over many octaves.
    Wide,
    /// Factors whose long products keep every digit: floats near 1 or -1, and odd integers up to 8.
    Factors,
    /// `Coarse`, in one place of a few, and zero in the others, so that `any` of several can go either way.
    Sparse,
    /// `Factors`, with a zero in one place of a few, which does the same for `all`.
    Gaps,
    /// 0 to 9.
    Whole,
    /// 0 to 2.
    Index,
    /// Each element's position, so that scattered stores stay apart.
    Ascending,
    /// `Wide`, with an edge value in every third place, and any bits in every sixth.
    Edges,
    /// `Coarse`, with so few edge values that most long sums have none.
    RareEdges,
}

impl Palette {
    pub const ALL: [Self; 13] = [
        Self::Coarse,
        Self::Fine,
        Self::Unit,
        Self::Positive,
        Self::Wide,
        Self::Factors,
        Self::Sparse,
        Self::Gaps,
        Self::Whole,
        Self::Index,
        Self::Ascending,
        Self::Edges,
        Self::RareEdges,
    ];
}

/// The contents of a buffer of any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Data {
    pub scalar: Scalar,
    pub palette: Palette,
    pub seed: u32,
}

impl Data {
    /// Appends whole elements until there are at least `length` bytes after `start`.
    pub fn extend(self, bytes: &mut Vec<u8>, start: usize, length: usize) {
        let size = self.scalar.size();
        for index in (bytes.len() - start) / size..length.div_ceil(size) {
            bytes.extend_from_slice(&self.element(index as u64).to_le_bytes()[..size]);
        }
    }

    fn element(self, index: u64) -> u64 {
        let (scalar, word) = (self.scalar, noise(self.seed.into(), index));
        let rarity = match self.palette {
            Palette::Edges => 3,
            Palette::RareEdges => 199,
            // The seed says how rare, since it is not known how many are combined.
            Palette::Sparse | Palette::Gaps => 3 << (self.seed % 6),
            _ => 0,
        };
        match (scalar, (word >> 40).checked_rem(rarity) == Some(0)) {
            (_, false) if self.palette == Palette::Sparse => 0,
            (_, true) if self.palette == Palette::Gaps => 0,
            (Scalar::Bool, _) => boolean(self.palette, word).into(),
            (Scalar::Mixed, _) if matches!(self.palette, Palette::Index | Palette::Whole) => {
                if index.is_multiple_of(4) { integer(Scalar::U16, self.palette, word, index) } else { 0 }
            }
            (_, true) if self.palette == Palette::Sparse => Self { palette: Palette::Coarse, ..self }.element(index),
            (_, true) if scalar.is_float() => float_edge(scalar, word),
            (_, true) => integer_edge(scalar, word),
            _ if self.palette == Palette::Edges && (word >> 40) % 6 == 1 && scalar.is_float() => word,
            _ if scalar.is_float() => scalar.float_bits(float(self.palette, word, index)),
            _ => integer(scalar, self.palette, word, index),
        }
    }
}

/// Some palettes are nearly all true or nearly all false, so that `all` and `any` of many can go either way.
fn boolean(palette: Palette, word: u64) -> bool {
    match palette {
        Palette::Positive | Palette::Sparse | Palette::Gaps => true,
        Palette::Wide | Palette::RareEdges => !word.is_multiple_of(64),
        Palette::Index => word.is_multiple_of(64),
        _ => word & 1 == 1,
    }
}

fn float(palette: Palette, word: u64, index: u64) -> f32 {
    let unit = ((word & 0xff_ffff) | 1) as f32 / (1 << 24) as f32;
    let sign = if word >> 24 & 1 == 0 { 1.0 } else { -1.0 };
    match palette {
        Palette::Coarse | Palette::RareEdges | Palette::Sparse => sign * (word % 8 + 1) as f32 / 4.0,
        Palette::Fine => sign * 2.0 * unit,
        Palette::Unit => unit,
        Palette::Positive => 1.0 + 7.0 * unit,
        Palette::Wide | Palette::Edges => sign * (1.0 + unit) * (1 << ((word >> 25) % 13)) as f32 / 128.0,
        Palette::Factors | Palette::Gaps => sign * (0.75 + unit / 2.0),
        Palette::Whole => (word % 10) as f32,
        Palette::Index => (word % 3) as f32,
        Palette::Ascending => index as f32,
    }
}

fn integer(scalar: Scalar, palette: Palette, word: u64, index: u64) -> u64 {
    let bits = 8 * scalar.size() as u64;
    let of_bits = |bits: u64| {
        if scalar.is_signed() { (word as i64 >> (64 - bits)) as u64 } else { word >> (64 - bits) }
    };
    match palette {
        Palette::Coarse | Palette::RareEdges | Palette::Sparse => of_bits(4),
        // Signed overflow is undefined, and narrow types are promoted first.
        Palette::Fine if scalar.is_signed() && bits >= 32 => of_bits(bits / 2 - 2),
        Palette::Fine => of_bits(bits),
        Palette::Unit => word & 1,
        Palette::Positive => 1 + word % 7,
        Palette::Wide | Palette::Edges => of_bits(1 + word % bits),
        Palette::Factors | Palette::Gaps => of_bits(4) | 1,
        Palette::Whole => word % 10,
        Palette::Index => word % 3,
        Palette::Ascending => index,
    }
}

fn float_edge(scalar: Scalar, word: u64) -> u64 {
    let (infinity, one) = (scalar.float_bits(f32::INFINITY), scalar.float_bits(1.0));
    let least_normal = 1 << infinity.trailing_zeros();
    let named = [f32::NAN, 0.5, 2.0, 2.5].map(|value| scalar.float_bits(value));
    let sizes = [[0, 0, 1, least_normal], [infinity, infinity, infinity - 1, one], [one, one - 1, one + 1, 0], named];
    sizes.as_flattened()[word as usize % 16] | (word >> 8 & 1) << (8 * scalar.size() - 1)
}

fn integer_edge(scalar: Scalar, word: u64) -> u64 {
    let sign = 1_u64 << (8 * scalar.size() - 1);
    [0, 1, 2, u64::MAX, u64::MAX - 1, sign, sign - 1, sign + 1][word as usize % 8]
}
