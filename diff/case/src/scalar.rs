//! The numbers that a buffer's bytes stand for.

use airlift_air::FloatFormat;

/// The type of one number in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say what they are")]
pub enum Scalar {
    Unsigned { bytes: usize },
    Signed { bytes: usize },
    Float(FloatFormat),
}

impl Scalar {
    /// The scalar of a Metal type such as `packed_half3`, `float4x4` or `atomic_int`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim_start_matches("metal::").trim_start_matches("packed_").trim_start_matches("atomic_");
        Some(match name.trim_end_matches(['2', '3', '4', 'x']) {
            "float" => Self::Float(FloatFormat::Float),
            "half" => Self::Float(FloatFormat::Half),
            "bfloat" | "bfloat16_t" => Self::Float(FloatFormat::BFloat),
            "bool" | "uchar" => Self::Unsigned { bytes: 1 },
            "ushort" => Self::Unsigned { bytes: 2 },
            "uint" => Self::Unsigned { bytes: 4 },
            "ulong" => Self::Unsigned { bytes: 8 },
            "char" => Self::Signed { bytes: 1 },
            "short" => Self::Signed { bytes: 2 },
            "int" => Self::Signed { bytes: 4 },
            "long" => Self::Signed { bytes: 8 },
            _ => return None,
        })
    }

    /// Its size.
    pub fn bytes(self) -> usize {
        match self {
            Self::Unsigned { bytes } | Self::Signed { bytes } => bytes,
            Self::Float(format) => format.bytes(),
        }
    }

    /// The 32-bit type of its kind, in which a vertex function's output is stored whatever its own width.
    #[must_use]
    pub fn widened(self) -> Self {
        match self {
            Self::Unsigned { .. } => Self::Unsigned { bytes: 4 },
            Self::Signed { .. } => Self::Signed { bytes: 4 },
            Self::Float(_) => Self::Float(FloatFormat::Float),
        }
    }

    /// The number that its little-endian bytes stand for. One of 64 bits may be rounded.
    pub(crate) fn value(self, bytes: &[u8]) -> f64 {
        match self {
            Self::Unsigned { .. } => unsigned(bytes) as f64,
            Self::Signed { .. } => signed(bytes) as f64,
            Self::Float(format) => format.decode(unsigned(bytes) as u32).into(),
        }
    }

    /// The same number, exactly, as text.
    pub(crate) fn spell(self, bytes: &[u8]) -> String {
        match self {
            Self::Unsigned { .. } => unsigned(bytes).to_string(),
            Self::Signed { .. } => signed(bytes).to_string(),
            Self::Float(format) => format!("{:?}", format.decode(unsigned(bytes) as u32)),
        }
    }
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn signed(bytes: &[u8]) -> i64 {
    // Shifting up and back extends the sign.
    let spare_bits = 64 - 8 * bytes.len();
    (unsigned(bytes) << spare_bits) as i64 >> spare_bits
}
