//! What shows that a pass is wrong.

use airdiff_interp::{Agreement, Difference, Stop, Target};
use airlift::inspect::{Halt, Pass, Reach};

/// A pass whose result fails its check.
#[derive(Clone, Debug, thiserror::Error)]
#[error("after {pass}: {fault}")]
pub struct WrongPass {
    /// The pass.
    pub pass: Pass,
    /// The evidence.
    pub fault: Fault,
}

/// How a check failed.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Fault {
    #[error("mismatch: {0}")]
    Mismatch(Box<Difference>),
    #[error("the interpreter stopped: {0}")]
    Stopped(Stop),
    #[error("{access} touches {target:?}, and the pointer analysis predicts {candidates:?}")]
    Unpredicted { access: String, target: Target, candidates: Vec<Reach> },
    #[error(transparent)]
    Halted(#[from] Halt),
    #[error("it loads from outside any object")]
    StrayLoad,
    #[error("it computes something else than after lowering")]
    Changed,
}

impl Fault {
    /// Whether a program with this fault may bring a device down, and not only give wrong values.
    pub(crate) fn may_crash(&self) -> bool {
        match self {
            Self::Stopped(_) | Self::Unpredicted { .. } | Self::Halted(_) | Self::StrayLoad => true,
            Self::Mismatch(_) | Self::Changed => false,
        }
    }
}

/// What a check shows.
pub(crate) enum Soundness {
    Right,
    Wrong(Fault),
    Unknown,
}

impl From<Agreement> for Soundness {
    fn from(agreement: Agreement) -> Self {
        match agreement {
            Agreement::Match | Agreement::Close => Self::Right,
            Agreement::Mismatch(difference) => Self::Wrong(Fault::Mismatch(difference.into())),
            Agreement::Inconclusive(_) => Self::Unknown,
        }
    }
}
