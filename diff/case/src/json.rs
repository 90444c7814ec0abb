//! Walks JSON that a person may have typed, so that each complaint names its key.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::error::Problem;
use crate::files::nearest;

/// Parses a document of a format up to `newest`.
pub(crate) fn parse(text: &str, newest: u32) -> Result<Value, Problem> {
    serde_json::from_str::<UniqueKeys>(text)?;
    let value = serde_json::from_str(text)?;
    check_format(&value, newest)?;
    Ok(value)
}

/// Comes before any other check, since a newer format may have keys that this one lacks.
pub(crate) fn check_format(document: &Value, newest: u32) -> Result<(), Problem> {
    let root = Node::root(document);
    if root.get("format").is_none() {
        let mut keys = document.as_object().into_iter().flat_map(|object| object.keys());
        if let Some(key) = keys.find(|key| *key != "format" && nearest(key, ["format"]).is_some()) {
            return Err(Problem::UnknownKey { key: key.clone(), hint: "did you mean `format`?".to_owned() });
        }
    }
    let format = root.require("format")?;
    match format.integer::<u64>()? {
        0 => Err(format.invalid("formats start at 1")),
        found if found > u64::from(newest) => Err(Problem::NewerFormat { found, newest }),
        _ => Ok(()),
    }
}

/// A value and the keys that lead to it.
#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub(crate) value: &'a Value,
    key: String,
}

impl<'a> Node<'a> {
    pub(crate) fn root(value: &'a Value) -> Self {
        Self { value, key: String::new() }
    }

    pub(crate) fn invalid(&self, reason: impl fmt::Display) -> Problem {
        let key = if self.key.is_empty() { "the document" } else { &self.key };
        Problem::Value { key: key.to_owned(), reason: reason.to_string() }
    }

    fn child_key(&self, key: &str) -> String {
        if self.key.is_empty() { key.to_owned() } else { format!("{}.{key}", self.key) }
    }

    /// Checks that this is an object with no keys but these.
    pub(crate) fn allow(&self, known: &[&str]) -> Result<(), Problem> {
        let object = self.value.as_object().ok_or_else(|| self.invalid("expected an object"))?;
        match object.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(Problem::UnknownKey { key: self.child_key(key), hint: hint(key, known) }),
            None => Ok(()),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| Self { value, key: self.child_key(key) })
    }

    pub(crate) fn require(&self, key: &str) -> Result<Self, Problem> {
        self.get(key).ok_or_else(|| Problem::MissingKey(self.child_key(key)))
    }

    pub(crate) fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.get(key).as_ref().map(read).transpose()
    }

    pub(crate) fn list<T>(&self, mut read: impl FnMut(&Self) -> Result<T, Problem>) -> Result<Vec<T>, Problem> {
        let items = self.value.as_array().ok_or_else(|| self.invalid("expected a list"))?;
        items.iter().enumerate().map(|(n, value)| read(&Self { value, key: format!("{}[{n}]", self.key) })).collect()
    }

    /// The object under `key` that maps Metal indices to values; empty if there is none.
    pub(crate) fn indexed<T>(
        &self,
        key: &str,
        read: impl Fn(&Self) -> Result<T, Problem>,
    ) -> Result<BTreeMap<u32, T>, Problem> {
        let mut map = BTreeMap::new();
        let Some(node) = self.get(key) else { return Ok(map) };
        for (key, value) in node.value.as_object().ok_or_else(|| node.invalid("expected an object"))? {
            let child = Self { value, key: node.child_key(key) };
            let index =
                key.trim().parse().map_err(|_| child.invalid("the key must be a Metal index, such as \"0\""))?;
            if map.insert(index, read(&child)?).is_some() {
                return Err(child.invalid(format_args!("index {index} is given twice")));
            }
        }
        Ok(map)
    }

    pub(crate) fn text(&self) -> Result<String, Problem> {
        self.value.as_str().map(str::to_owned).ok_or_else(|| self.invalid("expected a string"))
    }

    pub(crate) fn boolean(&self) -> Result<bool, Problem> {
        self.value.as_bool().ok_or_else(|| self.invalid("expected true or false"))
    }

    pub(crate) fn integer<T: TryFrom<i128>>(&self) -> Result<T, Problem> {
        let exact = |float: &f64| float.fract() == 0.0 && float.abs() < 2f64.powi(53);
        let number = self.value.as_number().and_then(|n| n.as_i128().or(n.as_f64().filter(exact).map(|f| f as i128)));
        let number = number.ok_or_else(|| self.invalid("expected a whole number"))?;
        T::try_from(number).map_err(|_| self.invalid(format_args!("{number} does not fit {}", type_name::<T>())))
    }

    /// A number, or one of the strings `nan`, `inf` and `-inf`, which JSON has no numbers for.
    pub(crate) fn float(&self) -> Result<f64, Problem> {
        let float = self.value.as_f64().or_else(|| self.value.as_str()?.trim().parse().ok());
        float.ok_or_else(|| self.invalid("expected a number, \"nan\", \"inf\" or \"-inf\""))
    }

    /// The value that goes with this string.
    pub(crate) fn word<T: Copy>(&self, words: &[(&str, T)]) -> Result<T, Problem> {
        let text = self.text()?;
        words.iter().find(|(word, _)| *word == text).map(|&(_, value)| value).ok_or_else(|| {
            let known: Vec<&str> = words.iter().map(|(word, _)| *word).collect();
            self.invalid(format_args!("unknown value `{text}`; {}", hint(&text, &known)))
        })
    }
}

fn hint(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("expected one of {}", known.join(", ")),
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
        let mut keys = BTreeSet::new();
        while let Some((key, Self)) = entries.next_entry::<String, Self>()? {
            if let Some(key) = keys.replace(key) {
                return Err(de::Error::custom(format_args!("the key `{key}` is given twice")));
            }
        }
        Ok(self)
    }
}
