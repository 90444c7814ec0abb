//! Why an input was not read.

use std::fmt;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    /// The input is malformed, damaged or unreadable, or lacks what was asked for.
    Invalid,
    /// The input is well-formed, but uses something that the IR cannot express.
    Unsupported,
    /// The input exceeds one of the [`limits`](crate::limits).
    Limit,
}

/// Why an input was not read. It is one pointer wide, since the readers return it from every step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", details.reason)]
pub struct Error {
    details: Box<Details>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    reason: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Its class.
    pub fn kind(&self) -> ErrorKind {
        self.details.kind
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, reason: impl fmt::Display) -> Self {
        Self { details: Box::new(Details { kind, reason: reason.to_string() }) }
    }

    #[cold]
    pub(crate) fn invalid(reason: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, reason)
    }

    #[cold]
    pub(crate) fn unsupported(what: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, format_args!("{what} is not supported"))
    }

    /// The same error, saying where it is.
    #[cold]
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind(), format_args!("{place}: {self}"))
    }
}

/// Returns an [`ErrorKind::Invalid`] error with this message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::invalid(format_args!($($message)+)));
        }
    };
}
pub(crate) use ensure;
