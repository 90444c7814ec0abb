//! Reading, writing and checking cases.

use std::fs;
use std::path::{Path, PathBuf};

use airdiff_case::{Case, Expect, FloatFormat, Grid, ModuleSource, Problem, Tolerance};

fn sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/case")
}

/// Reads the sample after an edit of its bytes.
fn read_edited(edit: impl Fn(String) -> Vec<u8>) -> Result<Case, Problem> {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(sample().join("data.bin"), folder.path().join("data.bin")).unwrap();
    let path = folder.path().join("case.json");
    fs::write(&path, edit(fs::read_to_string(sample().join("case.json")).unwrap())).unwrap();
    Case::read(&path).map_err(|error| error.problem)
}

/// Reads the sample with the first `from` in it replaced. There must be one, or a test would pass on the plain sample.
fn read_replaced(from: &str, to: &str) -> Result<Case, Problem> {
    read_edited(|text| {
        assert!(text.contains(from), "the sample has no {from}");
        text.replacen(from, to, 1).into_bytes()
    })
}

#[test]
fn the_sample_of_format_1_reads() {
    let case = Case::read(&sample().join("case.json")).unwrap();
    assert_eq!(case.module, ModuleSource::File(sample().join("module.ll")));
    assert_eq!(case.launch.grid, Grid::Threads([100, 2, 1]));
    assert_eq!(case.launch.constants[&0], [1, 0]);
    let buffers = &case.launch.buffers;
    assert_eq!(buffers[&0].bytes.len(), 72);
    assert_eq!(buffers[&0].offset, 4);
    assert_eq!(buffers[&1].pointers[0].buffer, 40);
    let typed: Vec<&[u8]> = buffers.range(2..).map(|(_, buffer)| buffer.bytes.as_slice()).collect();
    let expected: [&[u8]; 11] = [
        &[0, 0xff, 0x7f],
        &[0xff],
        &[0xff],
        &[0xfe, 0xff],
        &[2, 1],
        &[0xfd, 0xff, 0xff, 0xff],
        &[0, 0, 0, 0, 0, 0, 0, 0x80],
        &[0xff; 8],
        &[0, 0x3e, 0, 0xfc],
        &[0xc0, 0x3f],
        &[0xcd, 0xcc, 0xcc, 0x3d, 0, 0, 0x80, 0x7f],
    ];
    assert_eq!(typed, expected);
    assert_eq!(case.launch.textures[&0].levels[0].len(), 16);
    assert!(!case.launch.samplers[&0].normalized);
    assert_eq!(case.expect.len(), 2);
    assert_eq!(case.replay.simd_width, Some(8));
}

#[test]
fn a_written_case_reads_back_after_its_folder_has_moved() {
    let mut case = Case::read(&sample().join("case.json")).unwrap();
    case.module = ModuleSource::Text("; text\n".to_owned());
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old");
    let new = folder.path().join("née d'ici");
    case.write(&old).unwrap();
    case.module = ModuleSource::File(old.join("module.ll"));
    case.write(&old.join("inner")).unwrap();
    fs::rename(&old, &new).unwrap();
    let files = Case::find(folder.path()).unwrap();
    assert_eq!(files, [new.join("case.json"), new.join("inner/case.json")]);
    for file in files {
        let mut read = Case::read(&file).unwrap();
        let ModuleSource::File(module) = std::mem::replace(&mut read.module, case.module.clone()) else { panic!() };
        assert_eq!(fs::read_to_string(module).unwrap(), "; text\n");
        assert_eq!(read, case);
    }
}

#[test]
fn a_case_reads_as_editors_save_it() {
    let plain = read_edited(String::into_bytes).unwrap();
    let windows = |text: String| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(read_edited(|text| windows(text).into_bytes()).unwrap().launch, plain.launch);
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text| windows(text).encode_utf16().flat_map(unit).collect::<Vec<_>>();
        assert_eq!(read_edited(wide).unwrap().launch, plain.launch);
        let with_newline_byte = |text| [wide(text), b"\n".to_vec()].concat();
        assert_eq!(read_edited(with_newline_byte).unwrap().launch, plain.launch);
    }
    let latin1 =
        |text: String| text.replace("sample", "~").bytes().map(|it| if it == b'~' { 0xe9 } else { it }).collect();
    assert_eq!(read_edited(latin1).unwrap_err().to_string(), "not UTF-8 text");
}

#[test]
fn other_spellings_of_a_value_give_the_same_case() {
    let plain = read_edited(String::into_bytes).unwrap();
    let spellings = [
        ("\"zeros\": 16", "\"zeros\": 1.6e1, \"hex\": null, \"offset\": null"),
        ("\"threads\":", "\"threadgroups\": null, \"threads\":"),
        ("\"12\":", "\" 012\":"),
        ("[1.5]", "[\"1.5\"]"),
        ("\"repeat\"", "[\"repeat\", \"repeat\", \"repeat\"]"),
    ];
    for (from, to) in spellings {
        let case = read_replaced(from, to).unwrap();
        assert_eq!(case.launch, plain.launch, "{to}");
    }
}

#[test]
fn a_value_of_the_wrong_type_is_named_with_what_belongs_there() {
    let mistakes = [
        ("\"sample\"", "7", "`entry`: expected a string"),
        ("[100, 2, 1]", "[100, 2.5, 1]", "`threads[1]`: expected a whole number"),
        ("[true, false]", "[true, 0]", "`constants.0.bool[1]`: expected true or false"),
        ("{\"u8\": [255]}", "[\"data.bin\"]", "`buffers.4`: expected an object"),
        ("\"12\":", "\"x\":", "`constants.x`: the key must be a Metal index, such as \"0\""),
        ("\"12\":", "\"00\":", "`constants.00`: index 0 is given twice"),
        ("\"offset\": 4", "\"ofset\": null", "unknown key `buffers.0.ofset`; did you mean `offset`?"),
        ("\"linear\"", "\"liner\"", "`samplers.0.min`: unknown value `liner`; did you mean `linear`?"),
        ("\"repeat\"", "[\"repeat\"]", "`samplers.0.address`: expected a list of 3"),
        ("\"type\": \"f32\", ", "", "the key `expect[1].tolerance.type` is missing"),
    ];
    for (from, to, message) in mistakes {
        let problem = read_replaced(from, to).unwrap_err();
        assert_eq!(problem.to_string(), message);
    }
}

#[test]
fn each_mistake_is_named() {
    let mistakes = [
        ("\"buffers\"", "\"bufers\"", "unknown key `bufers`; did you mean `buffers`?"),
        ("\"format\": 1", "\"fromat\": 1", "unknown key `fromat`; did you mean `format`?"),
        ("\"format\": 1", "\"format\": null", "the key `format` is missing"),
        ("\"tolerance\"", "\"tolerence\"", "unknown key `expect[1].tolerence`; did you mean `tolerance`?"),
        ("\"format\": 1,", "\"format\": 2, \"draw\": 1,", "it has format 2, and this airdiff reads formats up to 1"),
        ("\"entry\": \"sample\",", "", "the key `entry` is missing"),
        ("\"3\": {\"i8\"", "\"2\": {\"i8\"", "the key `2` is given twice"),
        ("[255]", "[256]", "`buffers.4.u8[0]`: 256 does not fit u8"),
        ("00ff 7F", "00f", "`buffers.2.hex`: expected pairs of hexadecimal digits"),
        ("\"zeros\": 16", "\"zeros\": 1e15", "bytes are more than the limit"),
        ("\"zeros\": 16", "\"zeros\": 12", "the eight bytes at 8 lie beyond the end of buffer 1"),
        ("\"zeros\": 16", "\"zeros\": 16, \"hex\": \"\"", "`buffers.1`: give exactly one of"),
        ("\"buffer\": 2, \"offset\": 1", "\"buffer\": 2, \"offset\": 3", "it reaches byte 4 of buffer 2, which has 3"),
        ("\"buffer\": 2,", "\"buffer\": 22,", "`expect[0]`: there is no buffer 22"),
        ("data.bin", "absent.bin", "`buffers.0.file`: cannot read"),
        ("[32, 1, 1]", "[32, 1]", "expected three numbers"),
        ("[32, 1, 1]", "[32, 0, 1]", "at least one thread"),
        ("\"threads\":", "\"threadgroups\": [1, 1, 1], \"threads\":", "exactly one of `threads` and `threadgroups`"),
        ("\"model\"", "\"apple\"", "the key `source.device` is missing"),
        ("\"rel\": 0.01", "\"rel\": \"inf\"", "expected a finite number"),
    ];
    for (from, to, message) in mistakes {
        let problem = read_replaced(from, to).unwrap_err().to_string();
        assert!(problem.contains(message), "{to}: {problem}");
    }
}

#[test]
fn another_module_makes_a_case_stale_and_other_line_ends_do_not() {
    let case = Case::read(&sample().join("case.json")).unwrap();
    let module = fs::read_to_string(sample().join("module.ll")).unwrap();
    case.check_fresh(module.as_bytes()).unwrap();
    case.check_fresh(format!("\u{feff}{}", module.replace('\n', "\r\n")).as_bytes()).unwrap();
    assert!(matches!(case.check_fresh(b"; another\n"), Err(Problem::Stale { .. })));
}

#[test]
fn a_tolerance_admits_what_its_formula_says() {
    let bytes = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    let nan = f32::NAN;
    let inf = f32::INFINITY;
    let mut expect = Expect::exactly(0, 4, bytes(&[100.0, 100.0, nan, nan, inf, inf, 1.0, 1.0]));
    expect.tolerance = Some(Tolerance { element: FloatFormat::Float, rel: 0.01, abs: 0.5 });
    let got = bytes(&[7.0, 101.5, 101.6, -nan, 0.0, inf, f32::MAX, nan]);
    assert_eq!(expect.misses(&got).map(|range| range.start / 4).collect::<Vec<_>>(), [2, 4, 6, 7, 8]);
    assert_eq!(Expect::exactly(0, 1, vec![1, 2]).misses(&[0, 1, 3]).map(|range| range.start).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_buffer_at_a_second_index_reads_back_and_must_have_data_behind_it() {
    let folder = tempfile::tempdir().unwrap();
    let read = |alias: &str| {
        let text = format!(
            r#"{{"format": 1, "module": "corpus:mlx", "entry": "k", "threads": [1, 1, 1],
            "threads_per_threadgroup": [1, 1, 1], "buffers": {{"0": {alias}, "1": {{"zeros": 8}}, "2": {{"alias": 1}}}},
            "expect": [{{"buffer": 0, "data": {{"u32": [7]}}}}]}}"#
        );
        fs::write(folder.path().join("case.json"), text).unwrap();
        Case::read(&folder.path().join("case.json")).map_err(|error| error.to_string())
    };
    let case = read(r#"{"alias": 1, "offset": 4}"#).unwrap();
    let bindings: Vec<_> = case.launch.bindings().map(|(index, it)| (index, it.buffer, it.offset)).collect();
    assert_eq!(bindings, [(1, 1, 0), (0, 1, 4), (2, 1, 0)]);
    assert_eq!(case.expect[0].buffer, 1);
    assert_eq!(Case::read(&case.write(&folder.path().join("copy")).unwrap()).unwrap(), case);
    for (alias, complaint) in [
        (r#"{"alias": 0}"#, "no buffer 0 with data"),
        (r#"{"alias": 2}"#, "no buffer 2 with data"),
        (r#"{"alias": 1, "offset": 9}"#, "reaches byte 9"),
        (r#"{"alias": 1, "zeros": 8}"#, "unknown key"),
    ] {
        assert!(read(alias).unwrap_err().contains(complaint), "{alias}");
    }
}

/// Stored goldens are found by fingerprint, so these must never change.
#[test]
fn fingerprints_are_those_of_format_1() {
    let case = Case::read(&sample().join("case.json")).unwrap();
    assert_eq!(case.fingerprint(), "36d5eb6ab6fd860f11ca8da02f9adc96a733f56b63bc54bc87581d7f2d404902");
    let draws = [
        (
            r#""vertices": {"count": 1, "attributes": {"0": {"f32": [1, 2, 3, 4]}}}"#,
            "b7adb4746949fd9d614edf300aa339a98185b92fd5b47c1c2239081a2969c204",
        ),
        (
            r#""fragments": {"size": [1, 1], "depth": true, "targets": {"0": {"u8": [7], "format": "r8unorm"}}}"#,
            "78bda28b59698ef4056047bf2acbf6ac42d967f22185e2c5f00bb8304ab56dde",
        ),
    ];
    for (draw, fingerprint) in draws {
        let text = format!(r#"{{"format": 1, "module": "corpus:x", "entry": "f", {draw}}}"#);
        assert_eq!(read_edited(|_| text.clone().into_bytes()).unwrap().fingerprint(), fingerprint);
    }
}
