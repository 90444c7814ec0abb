//! The place of a value in a document, for messages.

use std::fmt;

use crate::error::Problem;

/// The path from the top of a document to a value, such as `expect[1].tolerance`.
#[derive(Clone, Debug)]
pub(crate) struct Key(String);

impl Key {
    /// The whole document.
    pub(crate) const ROOT: Self = Self(String::new());

    /// A member of the document's outermost object.
    pub(crate) fn top(name: &str) -> Self {
        Self(name.to_owned())
    }

    /// A member of the object at this key.
    pub(crate) fn member(&self, name: &str) -> Self {
        if self.0.is_empty() { Self::top(name) } else { Self(format!("{}.{name}", self.0)) }
    }

    /// An item of the list at this key.
    pub(crate) fn item(&self, position: usize) -> Self {
        Self(format!("{}[{position}]", self.0))
    }

    /// The complaint that the value at this key is wrong.
    pub(crate) fn invalid(&self, reason: impl fmt::Display) -> Problem {
        let key = if self.0.is_empty() { "the document" } else { &self.0 };
        Problem::Value { key: key.to_owned(), reason: reason.to_string() }
    }

    /// The complaint that the document lacks this key.
    pub(crate) fn missing(self) -> Problem {
        Problem::MissingKey(self.0)
    }

    /// The complaint that this key does not belong in the document.
    pub(crate) fn unknown(self, hint: impl Into<String>) -> Problem {
        Problem::UnknownKey { key: self.0, hint: hint.into() }
    }
}
