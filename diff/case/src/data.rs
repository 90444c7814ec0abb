//! DATA: the ways to spell bytes in a case.

use std::fs;
use std::path::Path;

use half::{bf16, f16};
use serde_json::Value;

use crate::error::Problem;
use crate::files::unhex;
use crate::json::Node;

/// The most bytes in one DATA.
const MAX_BYTES: u64 = 1 << 33;

const FORMS: &[&str] =
    &["file", "hex", "zeros", "bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "bf16", "f32"];

/// Reads DATA whose files are relative to `folder`, and whose object may also have the `extra` keys.
pub(crate) fn read(node: &Node<'_>, folder: &Path, extra: &[&str]) -> Result<Vec<u8>, Problem> {
    node.allow(&[FORMS, extra].concat())?;
    let mut given = FORMS.iter().filter_map(|&form| Some((form, node.get(form)?)));
    let (Some((form, data)), None) = (given.next(), given.next()) else {
        return Err(node.invalid(format_args!("give exactly one of {}", FORMS.join(", "))));
    };
    match form {
        "file" => file(&data, folder),
        "hex" => unhex(&data.text()?).ok_or_else(|| data.invalid("expected pairs of hexadecimal digits")),
        "zeros" => Ok(vec![0; checked_length(&data, data.integer()?)?]),
        "bool" => values(&data, |v| Ok([v.boolean()?.into()])),
        "i8" => values(&data, |v| v.integer().map(i8::to_le_bytes)),
        "u8" => values(&data, |v| v.integer().map(u8::to_le_bytes)),
        "i16" => values(&data, |v| v.integer().map(i16::to_le_bytes)),
        "u16" => values(&data, |v| v.integer().map(u16::to_le_bytes)),
        "i32" => values(&data, |v| v.integer().map(i32::to_le_bytes)),
        "u32" => values(&data, |v| v.integer().map(u32::to_le_bytes)),
        "i64" => values(&data, |v| v.integer().map(i64::to_le_bytes)),
        "u64" => values(&data, |v| v.integer().map(u64::to_le_bytes)),
        "f16" => values(&data, |v| Ok(f16::from_f64(v.float()?).to_le_bytes())),
        "bf16" => values(&data, |v| Ok(bf16::from_f64(v.float()?).to_le_bytes())),
        _ => values(&data, |v| Ok((v.float()? as f32).to_le_bytes())),
    }
}

/// The bytes of the DATA in a document that are not spelled out in it. What [`read`] rejects does not count.
pub(crate) fn claimed(value: &Value, folder: &Path) -> u64 {
    let member = |(key, value): (&String, &Value)| {
        let length = match (key.as_str(), value) {
            ("zeros", _) => Node::root(value).integer().ok(),
            ("file", Value::String(name)) => fs::metadata(folder.join(name)).ok().map(|file| file.len()),
            _ => None,
        };
        length.filter(|&length| length <= MAX_BYTES).unwrap_or_else(|| claimed(value, folder))
    };
    match value {
        Value::Object(members) => members.iter().map(member).sum(),
        Value::Array(items) => items.iter().map(|item| claimed(item, folder)).sum(),
        _ => 0,
    }
}

fn values<const N: usize>(
    list: &Node<'_>,
    read: impl FnMut(&Node<'_>) -> Result<[u8; N], Problem>,
) -> Result<Vec<u8>, Problem> {
    Ok(list.list(read)?.into_flattened())
}

fn file(node: &Node<'_>, folder: &Path) -> Result<Vec<u8>, Problem> {
    let path = folder.join(node.text()?);
    let unreadable = |error| node.invalid(format_args!("cannot read {}: {error}", path.display()));
    let metadata = fs::metadata(&path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(node.invalid(format_args!("{} is not a file", path.display())));
    }
    checked_length(node, metadata.len())?;
    fs::read(&path).map_err(unreadable)
}

fn checked_length(node: &Node<'_>, length: u64) -> Result<usize, Problem> {
    let fits = usize::try_from(length).ok().filter(|_| length <= MAX_BYTES);
    fits.ok_or_else(|| node.invalid(format_args!("{length} bytes are more than the limit of {MAX_BYTES}")))
}
