//! The types of the numbers in a launch, from the code and from Metal's names for them.

use airlift_air::FloatFormat;
use airlift_air::entry::Member;
use airlift_air::ir::{Type, TypeId, Types};
use serde::{Deserialize, Serialize};

/// The type of a number in a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    BF16,
    F32,
    /// Memory that is read as several types. It is filled with halves, which pair up into moderate floats too.
    Mixed,
}

impl Scalar {
    /// The type of `ty` or of its elements. LLVM's integers have no sign, and count as signed.
    pub fn of(types: &Types, ty: TypeId) -> Option<Self> {
        let (element, _) = types.elements(ty);
        Some(match types[element] {
            Type::Int(1) => Self::Bool,
            Type::Int(2..=8) => Self::I8,
            Type::Int(9..=16) => Self::I16,
            Type::Int(17..=32) => Self::I32,
            Type::Int(_) => Self::I64,
            Type::Half => Self::F16,
            Type::BFloat => Self::BF16,
            Type::Float => Self::F32,
            _ => return None,
        })
    }

    /// The scalar that Metal calls `name`, or that of a vector or matrix such as `packed_float3` or `half4x4`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.trim_start_matches("packed_").trim_end_matches(['2', '3', '4', 'x']) {
            "bool" => Self::Bool,
            "char" => Self::I8,
            "uchar" => Self::U8,
            "short" => Self::I16,
            "ushort" => Self::U16,
            "int" => Self::I32,
            "uint" => Self::U32,
            "long" => Self::I64,
            "ulong" => Self::U64,
            "half" => Self::F16,
            "bfloat" => Self::BF16,
            "float" => Self::F32,
            _ => return None,
        })
    }

    /// The scalar that the metadata declares at an offset into a type with this name and these members.
    pub fn declared(name: &str, members: &[Member], offset: u64) -> Option<Self> {
        let Some(member) = members.iter().rfind(|member| u64::from(member.offset) <= offset) else {
            return Self::named(name);
        };
        // The member may be an array, and its size is that of one element.
        let within = (offset - u64::from(member.offset)).checked_rem(member.size.into())?;
        Self::declared(&member.type_name, &member.members, within)
    }

    pub fn size(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 | Self::Mixed => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 => 8,
        }
    }

    /// The format of a float, or `None` for an integer.
    pub fn float_format(self) -> Option<FloatFormat> {
        match self {
            Self::F16 | Self::Mixed => Some(FloatFormat::Half),
            Self::BF16 => Some(FloatFormat::BFloat),
            Self::F32 => Some(FloatFormat::Float),
            Self::Bool | Self::I8 | Self::U8 | Self::I16 | Self::U16 => None,
            Self::I32 | Self::U32 | Self::I64 | Self::U64 => None,
        }
    }

    pub fn is_float(self) -> bool {
        self.float_format().is_some()
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}
