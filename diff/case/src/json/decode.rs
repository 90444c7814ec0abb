//! Turns a JSON value into a type that derives `Deserialize`.
//!
//! serde_json could do that by itself, but the case format has rules of its own:
//!
//! - A key whose value is `null` counts as left out.
//! - A whole number may be spelled as a float, such as `1e6`.
//! - A float may be a string, since JSON has no numbers for `"nan"`, `"inf"` and `"-inf"`.
//! - A struct is an object, never a list of its fields, and an enum is a string.
//!
//! Its errors are also plain text, from which no spelling can be suggested. [`Input`] applies the rules, and
//! [`Mistake`] keeps the names that serde expected.

use std::any::type_name;
use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, Visitor};
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

use super::key::Key;
use crate::error::Problem;
use crate::spelling::nearest;

/// From here on, a float does not hold every whole number.
const EXACT_FLOATS_END: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Decodes the value that lies at `key` in its document.
pub(crate) fn decode<'a, T: Deserialize<'a>>(value: &'a Value, key: &Key) -> Result<T, Problem> {
    serde_path_to_error::deserialize(Input(value)).map_err(|error| {
        let key = error.path().iter().fold(key.clone(), |key, segment| match segment {
            Segment::Seq { index } => key.item(*index),
            Segment::Map { key: name } => key.member(name),
            Segment::Enum { .. } | Segment::Unknown => key,
        });
        match error.into_inner() {
            Mistake::UnknownKey { hint } => key.unknown(hint),
            Mistake::MissingKey(name) => key.member(name).missing(),
            Mistake::Invalid(reason) => key.invalid(reason),
        }
    })
}

/// Says that a string is none of the known ones, and what may have been meant.
pub(crate) fn unknown_value(word: &str, known: &[&str]) -> String {
    format!("unknown value `{word}`; {}", hint(word, known))
}

fn hint(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of {}", known.join(", ")),
    }
}

/// A [`Problem`] whose key is not yet known.
#[derive(Debug, thiserror::Error)]
enum Mistake {
    #[error("unknown key; {hint}")]
    UnknownKey { hint: String },
    #[error("the key `{0}` is missing")]
    MissingKey(&'static str),
    #[error("{0}")]
    Invalid(String),
}

impl de::Error for Mistake {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::Invalid(reason.to_string())
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::Invalid(unknown_value(word, known))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::UnknownKey { hint: hint(name, known) }
    }

    fn missing_field(name: &'static str) -> Self {
        Self::MissingKey(name)
    }
}

fn expected(what: impl fmt::Display) -> Mistake {
    Mistake::Invalid(format!("expected {what}"))
}

/// A value that is read by the rules of the case format.
#[derive(Clone, Copy)]
struct Input<'a>(&'a Value);

impl<'a> Input<'a> {
    fn text(self) -> Result<&'a str, Mistake> {
        self.0.as_str().ok_or_else(|| expected("a string"))
    }

    fn list(self) -> Result<&'a Vec<Value>, Mistake> {
        self.0.as_array().ok_or_else(|| expected("a list"))
    }

    fn object(self) -> Result<&'a Map<String, Value>, Mistake> {
        self.0.as_object().ok_or_else(|| expected("an object"))
    }

    fn integer<T: TryFrom<i128>>(self) -> Result<T, Mistake> {
        let number = if let Some(integer) = self.0.as_number().and_then(|number| number.as_i128()) {
            integer
        } else if let Some(float) = self.0.as_f64()
            && float.fract() == 0.0
            && float.abs() < EXACT_FLOATS_END
        {
            float as i128
        } else {
            return Err(expected("a whole number"));
        };
        T::try_from(number).map_err(|_| Mistake::Invalid(format!("{number} does not fit {}", type_name::<T>())))
    }

    fn float(self) -> Result<f64, Mistake> {
        let float = match self.0 {
            Value::String(text) => text.trim().parse().ok(),
            other => other.as_f64(),
        };
        float.ok_or_else(|| expected(r#"a number, "nan", "inf" or "-inf""#))
    }
}

impl<'de> IntoDeserializer<'de, Mistake> for Input<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! integers {
    ($($deserialize:ident => $visit:ident,)*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
            visitor.$visit(self.integer()?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Input<'de> {
    type Error = Mistake;

    /// A field of the type [`Value`] gets the JSON as it is.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        self.0.deserialize_any(visitor).map_err(de::Error::custom)
    }

    serde::forward_to_deserialize_any! {
        char str bytes byte_buf unit unit_struct newtype_struct tuple_struct identifier ignored_any
    }

    integers! {
        deserialize_i8 => visit_i8,
        deserialize_u8 => visit_u8,
        deserialize_i16 => visit_i16,
        deserialize_u16 => visit_u16,
        deserialize_i32 => visit_i32,
        deserialize_u32 => visit_u32,
        deserialize_i64 => visit_i64,
        deserialize_u64 => visit_u64,
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_f32(self.float()? as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_f64(self.float()?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| expected("true or false"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_str(self.text()?)
    }

    /// The value is there, since `deserialize_struct` has left out each `null`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_seq(SeqDeserializer::new(self.list()?.iter().map(Input)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Mistake> {
        if self.list()?.len() != length {
            return Err(expected(format_args!("a list of {length}")));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        let members = self.object()?.iter().map(|(name, value)| (name.as_str(), Input(value)));
        visitor.visit_map(MapDeserializer::new(members))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        let members = self.object()?.iter().map(|(name, value)| (name.as_str(), Input(value)));
        // An unknown key stays even if it is `null`, so that it is reported.
        let given = members.filter(|(name, Input(value))| !(value.is_null() && fields.contains(name)));
        visitor.visit_map(MapDeserializer::new(given))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_enum(self.text()?.into_deserializer())
    }
}
