//! `airdiff accuracy` and `airdiff bench`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{SQUARE, case, kernel, on_lavapipe, squares};

fn figures(output: &str) -> Vec<Value> {
    output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn every_precise_function_meets_its_bound() {
    let output = on_lavapipe(0, Path::new("."), "accuracy --floats 131072");
    assert!(output.contains("80 of 80 meet"), "{output}");
}

#[test]
fn halves_are_right_on_a_device_without_them() {
    let output = on_lavapipe(0, Path::new("."), "accuracy --floats 4096 --profile minimal --match ^(reciprocal|exp)$");
    assert!(output.contains("4 of 4 meet"), "{output}");
}

#[test]
fn a_pattern_that_selects_no_function_lists_them() {
    assert!(on_lavapipe(2, Path::new("."), "accuracy --match sine").contains("sinpi, cospi"));
}

#[test]
fn only_a_right_result_is_timed() {
    let folder = tempfile::tempdir().unwrap();
    squares().write(&folder.path().join("right")).unwrap();
    case(SQUARE, &[3, 4, 5], &[9, 17, 25]).write(&folder.path().join("wrong")).unwrap();
    let output = on_lavapipe(1, folder.path(), "bench --json --repeats 3 --case right wrong");
    let names: Vec<_> = figures(&output).iter().map(|figure| figure["name"].clone()).collect();
    assert_eq!(names, ["right"]);
    assert!(output.contains("wrong: buffer 0 has wrong elements (1); at offset 4, [10] for [11]"), "{output}");

    case(SQUARE, &[3], &[]).write(&folder.path().join("unchecked")).unwrap();
    assert!(on_lavapipe(2, folder.path(), "bench --case unchecked").contains("has no `expect`"));
}

#[test]
fn each_part_gives_figures_for_a_library() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.ll"), kernel(SQUARE)).unwrap();
    let figures = figures(&on_lavapipe(0, folder.path(), "bench translation passes sweep --library k.ll --json"));
    let value = |part: &str, name: &str| {
        figures.iter().find(|it| it["part"] == part && it["name"] == name).and_then(|it| it["value"].as_f64())
    };
    assert_eq!(value("translation", "with validation: translated"), Some(1.0));
    assert!(value("passes", "specialise").is_some());
    assert!(value("sweep", "interpreter").is_some());
    assert!(on_lavapipe(2, folder.path(), "bench passes --library k.ll --match other").contains("no function"));
}
