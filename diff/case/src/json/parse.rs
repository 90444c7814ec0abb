//! Parses a document, and refuses it if it repeats a key or has a newer format.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::decode::decode;
use super::key::Key;
use crate::error::Problem;
use crate::spelling::nearest;

const FORMAT: &str = "format";

/// Parses a document of a format up to `newest`.
pub(crate) fn parse(text: &str, newest: u32) -> Result<Value, Problem> {
    serde_json::from_str::<UniqueKeys>(text)?;
    let document = serde_json::from_str(text)?;
    check_format(&document, newest)?;
    Ok(document)
}

/// Comes before any other check, since a newer format may have keys that this one lacks.
pub(crate) fn check_format(document: &Value, newest: u32) -> Result<(), Problem> {
    // Indexing gives `null` for a key that is absent.
    let format = &document[FORMAT];
    if format.is_null() {
        return Err(missing_format(document));
    }
    let key = Key::top(FORMAT);
    match decode::<u64>(format, &key)? {
        0 => Err(key.invalid("formats start at 1")),
        found if found > u64::from(newest) => Err(Problem::NewerFormat { found, newest }),
        _ => Ok(()),
    }
}

/// Names the key that was meant to be `format`, if there is one.
fn missing_format(document: &Value) -> Problem {
    let mut names = document.as_object().into_iter().flat_map(|object| object.keys());
    match names.find(|name| *name != FORMAT && nearest(name, [FORMAT]).is_some()) {
        Some(misspelt) => Key::top(misspelt).unknown("did you mean `format`?"),
        None => Key::top(FORMAT).missing(),
    }
}

/// Any JSON in which no object has a key twice. `Value` would silently keep the last.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($type:ty)?),)*) => {
        $(fn $method<E>(self $(, _: $type)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str),);

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut seen = BTreeSet::new();
        while let Some((key, Self)) = entries.next_entry::<String, Self>()? {
            if let Some(repeated) = seen.replace(key) {
                return Err(de::Error::custom(format_args!("the key `{repeated}` is given twice")));
            }
        }
        Ok(self)
    }
}
