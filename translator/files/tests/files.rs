//! What may be replaced, and how a file appears.

use std::fs;

use airlift_files::{Pending, Refusal, Resolver, Signature, claim, resolve};

#[test]
fn only_a_file_with_the_signature_may_be_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let start = Signature::Start(b"ours:");
    let text = Signature::Text("by us");
    let keys = Signature::Keys(&["a", "b"]);
    for (signature, contents, is_own) in [
        (start, &b"ours: and more"[..], true),
        (start, b"ou", false),
        (Signature::StartOrPart(b"ours:", 2), b"ou", true),
        (airlift_files::SPIRV, b"\x03", false),
        (airlift_files::SPIRV, b"\x03\x02\x23\x07\0\x05\x01\0\0\0\x0f\0 and more", true),
        (start, b" ours:", false),
        (text, b"\xff made by us", true),
        (text, b"made by them", false),
        (keys, br#"{"b": [1], "c": 2, "a": null}"#, true),
        (keys, b"{\"a\": 1, \"b\": 2}\n{\"a\": ", true),
        (keys, br#"{"a": 1, "c": {"b": 2}}"#, false),
        (keys, br#"["a", "b"]"#, false),
        (keys, b"", true),
    ] {
        fs::write(&path, contents).unwrap();
        assert_eq!(claim(&path, signature).is_ok(), is_own, "{}", contents.escape_ascii());
    }
}

#[test]
fn a_folder_is_in_the_way_of_a_file_and_a_file_in_the_way_of_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    let any = Signature::Start(b"");
    claim(&file.join("below"), any).unwrap();
    fs::write(&file, "text").unwrap();
    assert!(matches!(claim(folder.path(), any), Err(Refusal::Foreign(_))));
    assert!(cfg!(windows) || matches!(claim(&file.join("below"), any), Err(Refusal::Io { .. })));
}

#[test]
fn an_unfinished_file_leaves_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    airlift_files::write(&path, b"old").unwrap();
    let mut pending = Pending::create(&path).unwrap();
    pending.write(&[7; 100_000]).unwrap();
    drop(pending);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn every_way_to_a_file_resolves_to_one_path() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    fs::create_dir(at("real")).unwrap();
    std::os::unix::fs::symlink("real", at("linked")).unwrap();
    std::os::unix::fs::symlink("linked/file", at("link")).unwrap();
    let expected = at("real").canonicalize().unwrap().join("file");
    // First the file does not exist, and then it does.
    for _ in 0..2 {
        let mut resolver = Resolver::default();
        for path in ["real/file", "linked/file", "link", "real/../linked/./file", "linked/file"] {
            assert_eq!(resolve(&at(path)), expected, "{path}");
            assert_eq!(resolver.resolve(&at(path)), expected, "{path}");
        }
        airlift_files::write(&at("link"), b"new").unwrap();
        assert!(at("link").is_symlink() && fs::read(&expected).unwrap() == b"new");
    }
}
