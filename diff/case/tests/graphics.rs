//! The keys of a case that describe textures and draws.

use std::fs;
use std::path::Path;

use airdiff_case::Case;

#[test]
fn every_graphics_case_survives_being_written() {
    for path in Case::find(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpora/cases/graphics")).unwrap() {
        let case = Case::read(&path).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let again = Case::read(&case.write(folder.path()).unwrap()).unwrap();
        assert_eq!((again.launch, again.expect), (case.launch, case.expect), "{}", path.display());
    }
}

#[test]
fn each_mistake_is_named() {
    let texture = |rest: &str| format!(r#""vertices": {{"count": 1}}, "textures": {{"0": {{{rest}}}}}"#);
    let mistakes = [
        (
            texture(r#""kind": "2d", "format": "rgba32flaot", "size": [1, 1, 1], "levels": []"#),
            "did you mean `rgba32float`",
        ),
        (
            texture(r#""kind": "2d", "format": "r8unorm", "size": [2, 2, 1], "levels": [{"zeros": 3}]"#),
            "takes 4 bytes, not 3",
        ),
        (texture(r#""kind": "cube", "format": "r8unorm", "size": [2, 1, 1], "levels": []"#), "cannot have the size"),
        (
            texture(r#""kind": "3d", "format": "r8unorm", "size": [4294967295, 9, 9], "levels": []"#),
            "cannot have the size",
        ),
        (r#""vertices": {"count": 1}, "threads": [1, 1, 1]"#.to_owned(), "a draw has no grid"),
        (r#""vertices": {"count": 2, "attributes": {"0": {"zeros": 16}}}"#.to_owned(), "32 bytes"),
        (r#""fragments": {"size": [1, 1], "corners": [[0.3, 0, 0, 1]]}"#.to_owned(), "sixteenths"),
        (r#""fragments": {"size": [0, 1]}"#.to_owned(), "from 1 to 128"),
        (
            r#""fragments": {"size": [1, 1]}, "expect": [{"target": "depth", "data": {"zeros": 4}}]"#.to_owned(),
            "no depth attachment",
        ),
    ];
    for (keys, message) in mistakes {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("case.json");
        fs::write(&path, format!(r#"{{"format": 1, "module": "m.ll", "entry": "f", {keys}}}"#)).unwrap();
        let error = Case::read(&path).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
