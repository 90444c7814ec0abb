//! File names for functions, whose own names may be anything.

use std::collections::HashMap;

/// Leaves room for a number and the extension within the 255 bytes of common file systems.
const LONGEST_STEM: usize = 200;

/// The stem of a file name for each function. None leaves its folder, is hidden or means a device on Windows,
/// and no two differ in case alone.
pub fn file_stems<'a>(functions: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut uses: HashMap<String, u32> = HashMap::new();
    let mut stems = Vec::new();
    for function in functions {
        let stem = portable_stem(function);
        let number = uses.entry(stem.to_ascii_lowercase()).or_default();
        *number += 1;
        // A portable stem has no dot, so a numbered one is no other function's plain one.
        stems.push(if *number == 1 { stem } else { format!("{stem}.{number}") });
    }
    stems
}

fn portable_stem(function: &str) -> String {
    let portable = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let stem: String = function.chars().take(LONGEST_STEM).map(portable).collect();
    let looks_like_option = stem.starts_with('-');
    if stem.is_empty() || looks_like_option || is_windows_device(&stem) { format!("_{stem}") } else { stem }
}

fn is_windows_device(stem: &str) -> bool {
    matches!(
        stem.to_ascii_lowercase().as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_apart_and_inside() {
        let names = file_stems(["blur", "Blur", "blur.2", "BLUR", "../up", "", "NUL", "-rf", "é"]);
        let expected = ["blur", "Blur.2", "blur_2", "BLUR.3", "___up", "_", "_NUL", "_-rf", "_.2"];
        assert_eq!(names, expected);
    }

    #[test]
    fn long_names_are_cut_and_stay_apart() {
        let long = "x".repeat(300);
        let names = file_stems([&format!("{long}a")[..], &format!("{long}b")]);
        assert!(names[0] != names[1] && names.iter().all(|name| name.len() + ".reflection.json".len() <= 255));
    }
}
