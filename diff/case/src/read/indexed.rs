//! Reads an object whose keys are Metal indices.

use std::collections::BTreeMap;

use crate::error::Problem;
use crate::json::Key;
use crate::schema::ByIndex;

/// Parses each index of the object at `key`, and converts each value.
pub(super) fn indexed<'a, Stored, T>(
    object: &'a ByIndex<Stored>,
    key: &Key,
    convert: impl Fn(&'a Stored, &Key) -> Result<T, Problem>,
) -> Result<BTreeMap<u32, T>, Problem> {
    let mut map = BTreeMap::new();
    for (name, stored) in object {
        let key = key.member(name);
        let index = name.trim().parse().map_err(|_| key.invalid("the key must be a Metal index, such as \"0\""))?;
        if map.insert(index, convert(stored, &key)?).is_some() {
            return Err(key.invalid(format_args!("index {index} is given twice")));
        }
    }
    Ok(map)
}
