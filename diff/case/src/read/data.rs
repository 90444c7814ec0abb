//! Loads the bytes that an object such as `{"zeros": 16}` stands for. `docs/formats.md` calls such an object DATA.

use std::fs;
use std::path::{Path, PathBuf};

use airlift_files::Signature;
use serde_json::Value;

use super::npy;
use crate::error::Problem;
use crate::json::{self, Key};
use crate::schema::{FORMS, Form, HasData};

/// The most bytes in one DATA.
const MAX_BYTES: u64 = 1 << 33;

/// The bytes of DATA whose files are relative to `folder`.
pub(super) fn load(stored: &impl HasData, key: &Key, folder: &Path) -> Result<Vec<u8>, Problem> {
    let mut forms = stored.forms();
    if forms.len() != 1 {
        return Err(key.invalid(format_args!("give exactly one of {}", FORMS.join(", "))));
    }
    let (name, form) = forms.remove(0);
    let key = key.member(name);
    match form {
        Form::File(path) => load_file(&folder.join(path), &key),
        Form::Npy(path) => {
            let path = folder.join(path);
            npy::decode(load_file(&path, &key)?)
                .map_err(|error| key.invalid(format_args!("{}: {error}", path.display())))
        }
        Form::Zeros(count) => Ok(vec![0; checked_length(count, &key)?]),
        Form::Inline(bytes) => Ok(bytes),
    }
}

fn load_file(path: &Path, key: &Key) -> Result<Vec<u8>, Problem> {
    let unreadable = |error| key.invalid(format_args!("cannot read {}: {error}", path.display()));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // Reading a pipe or a device might never end.
    if !metadata.is_file() {
        return Err(key.invalid(format_args!("{} is not a file", path.display())));
    }
    checked_length(metadata.len(), key)?;
    fs::read(path).map_err(unreadable)
}

fn checked_length(length: u64, key: &Key) -> Result<usize, Problem> {
    match usize::try_from(length) {
        Ok(fitting) if length <= MAX_BYTES => Ok(fitting),
        _ => Err(key.invalid(format_args!("{length} bytes are more than the limit of {MAX_BYTES}"))),
    }
}

/// The bytes of all the zeros and files in a document. What [`load`] refuses does not count.
///
/// This searches the JSON and not its decoded form, so that it cannot miss a key that is added to the format.
pub(super) fn bytes_to_load(value: &Value, folder: &Path) -> u64 {
    match value {
        Value::Object(members) => members.iter().map(|(name, value)| bytes_of_member(name, value, folder)).sum(),
        Value::Array(items) => items.iter().map(|item| bytes_to_load(item, folder)).sum(),
        _ => 0,
    }
}

fn bytes_of_member(name: &str, value: &Value, folder: &Path) -> u64 {
    let length = match (name, value) {
        ("zeros", Value::Number(_)) => json::decode(value, &Key::ROOT).ok(),
        ("file" | "npy", Value::String(path)) => fs::metadata(folder.join(path)).ok().map(|file| file.len()),
        _ => return bytes_to_load(value, folder),
    };
    length.filter(|&length| length <= MAX_BYTES).unwrap_or(0)
}

/// The files that a document's data and module come from.
pub(super) fn files(value: &Value, folder: &Path) -> Vec<PathBuf> {
    let of_member = |(name, value): (&String, &Value)| match (name.as_str(), value) {
        ("file" | "npy" | "module", Value::String(path)) => vec![folder.join(path)],
        _ => files(value, folder),
    };
    match value {
        Value::Object(members) => members.iter().flat_map(of_member).collect(),
        Value::Array(items) => items.iter().flat_map(|item| files(item, folder)).collect(),
        _ => Vec::new(),
    }
}

/// A warning for each NumPy file that a document takes as raw bytes. Those may be meant, so it is no error.
pub(super) fn warnings(value: &Value, folder: &Path) -> Vec<String> {
    let of_member = |(name, value): (&String, &Value)| match value {
        Value::String(path) if name == "file" && Signature::Start(npy::MAGIC).matches(&folder.join(path)) => {
            vec![format!(
                r#"{path:?} is a NumPy file, and `file` takes its header as data too; write {{"npy": {path:?}}}"#
            )]
        }
        _ => warnings(value, folder),
    };
    match value {
        Value::Object(members) => members.iter().flat_map(of_member).collect(),
        Value::Array(items) => items.iter().flat_map(|item| warnings(item, folder)).collect(),
        _ => Vec::new(),
    }
}
