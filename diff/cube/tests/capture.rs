//! Captures as files.

use std::fs;
use std::path::Path;

use airdiff_cube::Capture;

fn capture() -> Capture {
    let pixels = (0..6).map(|n| [n, 40 * n, 255 - n]).collect();
    Capture { label: "translated frame 0 of run 1".to_owned(), size: [3, 2], pixels }
}

#[test]
fn a_capture_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.png");
    capture().write(&path).unwrap();
    assert_eq!(Capture::read(&path).unwrap(), capture());
}

#[test]
fn a_file_that_is_cut_or_changed_at_any_byte_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.png");
    capture().write(&path).unwrap();
    let whole = fs::read(&path).unwrap();
    for position in 0..whole.len() {
        fs::write(&path, &whole[..position]).unwrap();
        assert!(Capture::read(&path).is_err(), "cut at {position}");
        let mut changed = whole.clone();
        changed[position] ^= 1;
        fs::write(&path, changed).unwrap();
        assert!(Capture::read(&path).is_err(), "changed at {position}");
    }
}

#[test]
fn a_capture_of_the_first_release_reads() {
    let run = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples/output-0.1.0/cube");
    let [translated, reference] =
        ["translated", "reference"].map(|side| Capture::read(&run.join(side).join("frame-0000.png")).unwrap());
    assert!(translated.label.starts_with("translated frame 0 of run "));
    assert_eq!(translated.pixels, reference.pixels);
    // The corner shows the background.
    assert_eq!(translated.pixels[0], [20, 23, 31]);
}
