//! Reads `results.jsonl` line by line, since a run that was stopped may have left its last line unfinished.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use encoding_rs::UTF_8;

use crate::error::{At, Error, Problem};
use crate::{Row, json};

/// A line of a results file.
pub(crate) struct Line {
    /// `None` if the line is damaged.
    pub row: Option<Row>,
    /// Where it ends, in bytes from the start of the file.
    pub end: u64,
    pub has_newline: bool,
}

/// Visits each line that is not blank.
pub(crate) fn scan(path: &Path, mut visit: impl FnMut(Line)) -> Result<(), Error> {
    let mut reader = BufReader::new(File::open(path).at(path)?);
    let mut bytes = Vec::new();
    let mut end = 0;
    while reader.read_until(b'\n', &mut bytes).at(path)? > 0 {
        end += bytes.len() as u64;
        let (text, is_malformed) = UTF_8.decode_with_bom_removal(&bytes);
        let text = text.trim_ascii();
        if !text.is_empty() {
            let row = if is_malformed { None } else { parse_row(text).at(path)? };
            visit(Line { row, end, has_newline: bytes.ends_with(b"\n") });
        }
        bytes.clear();
    }
    Ok(())
}

/// The row on a line, or `None` if the line is damaged. A row of a newer format is not damaged, and is an error.
fn parse_row(text: &str) -> Result<Option<Row>, Problem> {
    if let Ok(row) = serde_json::from_str::<Row>(text)
        && row.format <= Row::FORMAT
    {
        return Ok(Some(row));
    }
    let Ok(value) = serde_json::from_str(text) else { return Ok(None) };
    match json::check_format(&value, Row::FORMAT) {
        Err(newer @ Problem::NewerFormat { .. }) => Err(newer),
        _ => Ok(None),
    }
}
