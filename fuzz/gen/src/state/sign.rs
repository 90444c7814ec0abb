//! The sign that the name of an intrinsic gives to its integers, which have none in LLVM.

use crate::rng::FuzzRng;

/// How an intrinsic reads an integer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub fn random(rng: &FuzzRng<'_>) -> Self {
        if rng.one_in(2) { Self::Signed } else { Self::Unsigned }
    }

    /// How an intrinsic's name spells it.
    pub fn letter(self) -> &'static str {
        match self {
            Self::Signed => "s",
            Self::Unsigned => "u",
        }
    }
}
