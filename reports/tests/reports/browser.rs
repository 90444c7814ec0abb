//! The pages in a real browser.

use airdiff_case::{Difference, Run, Verdict};
use airdiff_reports::write_site;

use crate::runs::{HOSTILE, pass, row, triaged, with, write};
use crate::webdriver::Browser;

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn a_reader_goes_from_a_chart_to_a_finding_and_filters_the_table() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let floats = |second: f32| [1.0, second, 3.0].map(f32::to_le_bytes).concat();
    let finding = with(triaged(at, 0, pass("fold"), &["fsub"], true), |it| {
        let mut difference =
            Difference::new(2, 6, &floats(2.5), &floats(-2.5), &airdiff_case::Layout::of_numbers(None));
        difference.type_name = Some("float4".into());
        it.entry = HOSTILE.into();
        it.difference = Some(difference);
    });
    let mut run: Run = write(at, "r", vec![finding]);
    let verdict = |n: u32| if n.is_multiple_of(1000) { Verdict::Refused } else { Verdict::Match };
    run.rows.extend((1..100_000).map(|n| row(&format!("function_{n}"), verdict(n))));
    write_site(&[run], at).unwrap();

    let browser = Browser::start();
    browser.open(&at.join("index.html"));
    assert_eq!(browser.texts("h1"), ["1 finding in 1 group"]);
    assert_eq!(browser.texts("#groups .name"), [HOSTILE]);
    let words = browser.texts("#chart-verdicts text");
    assert!(["Verdicts by corpus", "share of results, %", "corpus"].iter().all(|it| words.contains(&it.to_string())));

    browser.click("#chart-verdicts a[href$='verdict=mismatch'] rect");
    assert_eq!(browser.texts("#results td:first-child"), [HOSTILE]);
    browser.click("#results td a");
    assert_eq!(browser.texts("h1 code"), [HOSTILE]);
    assert_eq!(browser.texts("script"), [""; 0]);
    assert_eq!(browser.texts("#values .first td")[..3], ["4", "2.5", "-2.5"]);
    assert_eq!(browser.texts("#air, #spirv"), ["store <2 x i32> %v", "OpStore %1 %2"]);

    browser.click("nav a[href$='results.html']");
    assert_eq!(browser.texts("#count"), ["1 to 100 of 100,000"]);
    browser.click("#next");
    assert_eq!(browser.texts("#results td:first-child")[0], "function_100");
    browser.click("select[name=verdict] option[value=refused]");
    assert_eq!(browser.texts("#count"), ["1 to 99 of 99 (100,000 in all)"]);
    browser.type_into("input[name=search]", "ION_42");
    assert_eq!(browser.texts("#results td:first-child"), ["function_42000"]);
    browser.click("#clear");
    browser.type_into("input[name=search]", "<script>");
    assert_eq!(browser.texts("#results td:first-child"), [HOSTILE]);
    assert_eq!(browser.texts("title"), ["Results · airdiff"]);
}
