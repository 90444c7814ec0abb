//! Reads JSON that a person may have typed, so that each complaint names its key and says what belongs there.
//!
//! [`parse`] turns text into a [`serde_json::Value`], and [`decode`] turns that into a type that derives `Deserialize`.

mod decode;
mod key;
mod parse;

pub(crate) use decode::{decode, unknown_value};
pub(crate) use key::Key;
pub(crate) use parse::{check_format, parse};
