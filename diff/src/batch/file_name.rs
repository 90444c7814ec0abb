//! Names the folder of a finding or golden after its function.

/// The most characters of a function's name that go into a folder's.
const NAME_LENGTH: usize = 60;

/// As much of a function's name as is safe in a file's. The caller adds what makes it unique.
pub(super) fn file_name(entry: &str) -> String {
    entry.chars().take(NAME_LENGTH).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}
