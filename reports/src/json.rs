//! Reads the JSON files that reports take besides runs.

use std::path::Path;

use airdiff_case::read_text;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::Error;

/// Reads a JSON file whose `format` is at most `newest`.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let text = read_text(path)?;
    // A script that takes the byte-order mark for text, and saves with one, leaves two. Decoding removes only the first.
    let text = text.trim_start_matches('\u{feff}');
    // The version comes first, since a newer format need not have today's keys.
    let Version { format } = serde_json::from_str(text).map_err(Error::json(path))?;
    if format > newest {
        return Err(Error::NewerFormat { path: path.to_owned(), found: format });
    }
    serde_json::from_str(text).map_err(Error::json(path))
}
