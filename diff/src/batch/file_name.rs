//! Names the folder of a finding or golden after its function.

use std::path::{Path, PathBuf};

use airlift_files::{Refusal, existing};

/// The most characters of a function's name that go into a folder's.
const NAME_LENGTH: usize = 60;

/// As much of a function's name as is safe in a file's. The caller adds what makes it unique.
pub(super) fn file_name(entry: &str) -> String {
    entry.chars().take(NAME_LENGTH).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

/// What a folder has under names that are made of a function's and two numbers.
pub(super) fn numbered_folders(folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
    let is_number = |part: &str| part.parse::<u64>().is_ok();
    existing(folder, |name| match name.split('-').collect::<Vec<_>>()[..] {
        [entry, item, number] => entry == file_name(entry) && is_number(item) && is_number(number),
        _ => false,
    })
}
