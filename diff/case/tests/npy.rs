//! NumPy files as the data of a case.

use std::fs;

use airdiff_case::{Case, Error};

fn file(version: u8, header: &str, data: &[u8]) -> Vec<u8> {
    let length = (header.len() as u32 + 1).to_le_bytes();
    [b"\x93NUMPY", &[version, 0][..], &length[..if version == 1 { 2 } else { 4 }], header.as_bytes(), b"\n", data]
        .concat()
}

fn header(descr: &str, is_fortran: bool, shape: &str) -> String {
    format!(
        "{{'descr': {descr}, 'fortran_order': {}, 'shape': {shape}, }}   ",
        if is_fortran { "True" } else { "False" }
    )
}

fn read(key: &str, contents: &[u8]) -> Result<Case, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.npy"), contents).unwrap();
    let text = format!(
        r#"{{"format": 1, "module": "m", "entry": "k", "threads": [1, 1, 1], "threads_per_threadgroup": [1, 1, 1],
            "buffers": {{"0": {{"{key}": "a.npy"}}}}}}"#
    );
    fs::write(folder.path().join("case.json"), text).unwrap();
    Case::read(&folder.path().join("case.json"))
}

#[test]
fn an_array_gives_little_endian_bytes_in_c_order() {
    let data = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
    let record =
        r#"[('a', '>i2'), ('', '|V2'), (('title', "it's (ü)"), [('x', '|u1'), ('y', '>u2'), ('z', '|b1')], (2,))]"#;
    for (descr, is_fortran, shape, expected) in [
        ("'<f4'", false, "(3,)", &data[..]),
        ("'|b1'", false, "(2L, 6L)", &data),
        ("'<V2'", true, "(6,)", &data),
        ("'>u4'", false, "(3,)", &[3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8]),
        ("'>c8'", false, "()", &[3, 2, 1, 0, 7, 6, 5, 4]),
        ("'>f2'", true, "(2, 3)", &[1, 0, 5, 4, 9, 8, 3, 2, 7, 6, 11, 10]),
        ("'|i1'", true, "(2, 3, 2)", &[0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11]),
        ("'<i8'", true, "(0, 4)", &[]),
        (record, false, "(1,)", &[1, 0, 2, 3, 4, 6, 5, 7, 8, 10, 9, 11]),
    ] {
        for version in 1..=3 {
            let case = read("npy", &file(version, &header(descr, is_fortran, shape), &data[..expected.len()])).unwrap();
            assert_eq!(case.launch.buffers[&0].bytes, expected, "{descr} {shape}");
            assert!(case.warnings.is_empty());
        }
    }
}

#[test]
fn a_bad_file_gets_a_reason() {
    let good = file(1, &header("'<f4'", false, "(2,)"), &[0; 8]);
    for (contents, reason) in [
        (b"PK\x03\x04".to_vec(), "not a .npy file"),
        (file(4, "{}", &[]), "version 4"),
        (file(1, "{'descr': '<f4'}", &[]), "fortran_order"),
        (file(2, &header(&"[".repeat(100_000), false, "()"), &[]), "header cannot be read"),
        (file(1, &header("'|O'", false, "(1,)"), &[0; 8]), "its dtype"),
        (file(1, &header("'<U2'", false, "(1,)"), &[0; 8]), "its dtype"),
        (file(1, &header("'<f4'", true, "(4294967296, 4294967296)"), &[]), "does not fit"),
        ([&good[..], &[0]].concat(), "does not fit the 9 bytes"),
    ] {
        let message = read("npy", &contents).unwrap_err().to_string();
        assert!(message.contains("a.npy") && message.contains(reason), "{message}");
    }
    for length in 0..good.len() {
        assert!(read("npy", &good[..length]).is_err());
    }
}

#[test]
fn as_a_raw_file_it_keeps_its_header_and_gets_a_warning() {
    let contents = file(1, &header("'<f4'", false, "(2,)"), &[0; 8]);
    let case = read("file", &contents).unwrap();
    assert_eq!(case.launch.buffers[&0].bytes, contents);
    assert!(case.warnings[0].contains(r#"write {"npy": "a.npy"}"#), "{:?}", case.warnings);
}
