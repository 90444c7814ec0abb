//! The pages in a real browser.

use std::path::{Path, PathBuf};

use airdiff_case::Verdict::{self, Close, Crash, Match, Mismatch, Refused};
use airdiff_case::{Backend, Coverage, Difference, FloatFormat, Layout, Rejection, Row, Scalar};
use airdiff_reports::{Batch, Known, Report};

use crate::nights::nightly;
use crate::runs::{HOSTILE, pass, read, report, row, store, sweep, triaged, with, write};
use crate::webdriver::Browser;

/// Writes the report of some runs into `site`, and opens one of its pages.
fn open(browser: &Browser, at: &Path, runs: &[PathBuf], page: &str) {
    report(runs, &at.join("site"));
    browser.open(&at.join("site").join(page));
}

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn a_reader_goes_from_a_chart_to_a_finding_and_filters_the_table() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let floats = |second: f32| [1.0, second, 3.0].map(f32::to_le_bytes).concat();
    let finding = with(triaged(at, 0, pass("fold"), &["fsub"], true), |it| {
        let layout = Layout::of_numbers(Some(Scalar::Float(FloatFormat::Float)));
        it.entry = HOSTILE.into();
        it.difference = Some(Difference::new(2, 6, &floats(2.5), &floats(-2.5), &layout));
    });
    let mut run = write(at, "r", vec![finding]);
    let verdict = |n: u32| if n.is_multiple_of(1000) { Refused } else { Match };
    run.rows.extend((1..100_000).map(|n| row(&format!("function_{n}"), verdict(n))));
    Report::of(Batch::of(run), Known::default()).write(at, None).unwrap();

    let browser = Browser::start();
    browser.open(&at.join("index.html"));
    assert_eq!(browser.texts("h1"), ["1 finding in 1 group"]);
    assert_eq!(browser.texts("#groups .name"), [HOSTILE]);
    let words = browser.texts("#chart-verdicts text");
    assert!(["Verdicts by corpus", "share of results, %", "corpus"].iter().all(|it| words.contains(&it.to_string())));

    browser.click("#chart-verdicts a[href$='verdict=mismatch'] rect");
    assert_eq!(browser.texts("#results .entry"), [HOSTILE]);
    browser.click("#results td a");
    assert_eq!(browser.texts("h1 code"), [HOSTILE]);
    assert_eq!(browser.texts("script:not([src])"), [""; 0]);
    assert_eq!(browser.texts("#values .first span"), ["byte 4", "2.5", "-2.5"]);
    assert_eq!(browser.texts("#air, #spirv"), ["store <2 x i32> %v", "OpStore %1 %2"]);

    browser.click("nav a[href$='results.html']");
    assert_eq!(browser.texts("#count"), ["1 to 100 of 100,000"]);
    browser.click("#next");
    assert_eq!(browser.texts("#results .entry")[0], "function_100");
    browser.click("select[name=verdict] option[value=refused]");
    assert_eq!(browser.texts("#count"), ["1 to 99 of 99 (100,000 in all)"]);
    browser.type_into("input[name=search]", "ION_42");
    assert_eq!(browser.texts("#results .entry"), ["function_42000"]);
    browser.click("#clear");
    browser.type_into("input[name=search]", "<script>");
    assert_eq!(browser.texts("#results .entry"), [HOSTILE]);
    assert_eq!(browser.texts("title"), ["Results · airdiff"]);
}

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn each_finding_of_last_night_is_accounted_for() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let cases = |verdicts: [Verdict; 3]| {
        ["mended", "stays", "hides"].into_iter().zip(verdicts).map(|(name, it)| row(name, it)).collect::<Vec<_>>()
    };
    let runs = [
        nightly(at, 1, "cases-1", sweep("r", "cases", &[]), cases([Crash; 3])),
        nightly(at, 1, "libraries-1", sweep("r", "mlx", &[]), [row("lost", Crash), row("fine", Match)]),
        nightly(at, 2, "cases-1", sweep("r", "cases", &[]), cases([Match, Crash, Refused])),
    ];
    let browser = Browser::start();
    open(&browser, at, &runs, "index.html");
    assert_eq!(browser.texts("h1"), ["1 finding in 1 group, and 3 checks lost"]);
    let banners = [
        "1 finding of 2026-03-01 was not run, from Linux-libraries. List them",
        "1 passing check of 2026-03-01 was not run, from Linux-libraries. List them",
        "1 finding of 2026-03-01 became refused or inconclusive. List them",
    ];
    assert_eq!(browser.texts(".failure"), banners);
    assert_eq!(browser.texts(".changes b"), ["0", "1", "1", "1", "1", "1"]);
    for (tile, name) in (2..).zip(["stays", "mended", "hides", "lost", "fine"]) {
        browser.click(&format!(".changes a:nth-child({tile})"));
        assert_eq!(browser.texts("#results .entry"), [name]);
        browser.back();
    }

    // A smaller sample has no finding, and must not look green.
    let sample = |size: &str, rows: Vec<Row>| store(at.join(size), sweep("r", "mlx", &[("sample", size)]), rows);
    let runs = [sample("2", vec![row("f", Match), row("g", Crash)]), sample("1", vec![row("f", Match)])];
    open(&browser, at, &runs, "index.html");
    assert_eq!(browser.texts("h1"), ["1 check lost"]);
}

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn another_driver_or_option_at_one_revision_is_a_comparison() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let before = store(at.join("before"), sweep("r", "cases", &[]), [row("f", Match)]);
    let mut upgraded = sweep("r", "cases", &[]);
    upgraded.driver = Some("Mesa 26".into());
    let minimal = with(row("f", Crash), |it| it.profile = Some("minimal".into()));
    let browser = Browser::start();
    for (manifest, row, difference) in [
        (upgraded, row("f", Crash), "driver: Mesa 22 → Mesa 26"),
        (sweep("r", "cases", &[("profile", "minimal")]), minimal, "profile: none → minimal"),
    ] {
        open(&browser, at, &[before.clone(), store(at.join("after"), manifest, [row])], "index.html");
        assert!(browser.texts("#about")[0].starts_with("after: 1 result for 1 function"));
        assert_eq!(browser.texts("#since, #differences-since li"), ["Compared with before", difference]);
        assert_eq!(browser.texts(".changes b"), ["1", "0", "0", "0", "0", "0"]);
        browser.click("#groups a");
        assert!(!browser.texts("main")[0].contains("airdiff bisect"));
    }
}

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn four_nights_give_dates_the_last_good_commit_and_the_old_blame() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let mut runs = Vec::new();
    for day in 1..=4 {
        let run = at.join(format!("2026030{day}/runs/Linux-cases-1"));
        let finding = |number| triaged(&run, number, pass("fold"), &["ashr"], true);
        let rows = match day {
            1 => vec![row("kernel0", Match), row("kernel1", Match)],
            2 => vec![finding(0), row("kernel1", Match)],
            // The first is not run for a night, and the next has no time to triage it.
            3 => vec![finding(1)],
            _ => vec![finding(0), finding(1)],
        };
        runs.push(store(run.clone(), sweep(&format!("0.1.0 (abc{day}+1234)"), "cases", &[]), rows));
    }
    std::fs::remove_file(runs[3].join("findings/0/triage.json")).unwrap();

    let browser = Browser::start();
    open(&browser, at, &runs, "index.html");
    assert_eq!(browser.texts("#history b"), ["2026-03-04", "2026-03-03", "2026-03-02", "2026-03-01"]);
    assert_eq!(browser.texts("#groups .status, #groups .since"), ["1 new of 2", "2026-03-02"]);
    browser.open(&at.join("site/pages/finding-0.html"));
    let history =
        ["pass fold, as triaged in 2026-03-02", "2026-03-02, at 0.1.0 (abc2+1234)", "2026-03-01, at 0.1.0 (abc1+1234)"];
    assert_eq!(browser.texts("#cause, #since, #last-good"), history);
    assert!(browser.texts(".command")[2].contains("/site/replays/0/reduced/case.json --good abc1 --bad abc2 "));
}

/// A run with several launches and tiers of each function, and something for each chart.
fn varied(at: &Path) -> PathBuf {
    let mut rows = vec![with(triaged(&at.join("run"), 0, pass("legalise"), &["threadgroup store"], true), |it| {
        it.case = Some("corpora/cases/a_folder_with_a_rather_long_name/case.json".into());
        it.reason = Some(format!("{} but the value is 42", "a long message ".repeat(30)));
    })];
    for function in 0..40_u32 {
        for (launch, forced) in [(0, None), (1, None), (1, Some("memory=raw"))] {
            let verdict = [Match, Close, Refused, Match][function as usize % 4];
            rows.push(with(row(&format!("steel_gemm_fused_nn_float32_bm64_bn64_bk16_{function}"), verdict), |it| {
                it.launch = launch;
                it.forced = forced.map(str::to_owned);
                it.corpus = ["mlx", "kernels/of/my/own.metallib"][function as usize % 2].into();
                it.profile = (function == 7).then(|| "minimal".into());
                it.tier.insert("simd".into(), "emulated".into());
                it.tier.insert("memory".into(), if function < 30 { "typed" } else { "bda" }.into());
                it.features = if function < 4 { vec!["simd".into()] } else { Vec::new() };
                let reason = "a subgroup has 8 lanes".into();
                it.rejections = vec![Rejection { axis: "simd".into(), choice: "native".into(), reason }];
                it.coverage = Some(Coverage { run: 1 + u64::from(function % 3), blocks: 3 });
                it.ulp = (verdict == Close).then_some(function.into());
                it.instructions = Some(10 << (function % 12));
                it.translate_micros = Some(100 << (function % 9));
                let refusal = format!("it needs {function} bytes of threadgroup memory, and the profile has fewer");
                it.reason = (verdict == Refused).then_some(refusal);
            }));
        }
    }
    let reference = with(rows[1].clone(), |it| {
        it.backend = Backend::Interp;
        it.reference = true;
        it.tier.clear();
    });
    rows.insert(1, reference);
    store(at.join("run"), sweep("0.1.0 (0123456789ab)", "mlx", &[]), rows)
}

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn an_axis_counts_the_functions_that_it_applies_to_in_lasting_colours() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let browser = Browser::start();
    let colour_of = |choice: &str| -> String {
        browser.script(&format!("return document.querySelector('a[href*=\"{choice}\"] rect').getAttribute('fill')"))
    };
    open(&browser, at, &[varied(at)], "tiers.html");
    let tips = browser.texts("#chart-adoption-2 title");
    assert_eq!(tips, ["simd=emulated: 2 functions"; 2]);
    assert_eq!(browser.texts(".blockers td"), ["4", "simd=native", "a subgroup has 8 lanes"]);
    assert!(!read(at, "site/summary.md").contains("Escalations"));

    let colour = colour_of("typed");
    open(&browser, at, &[store(at.join("other"), sweep("r", "", &[]), [row("f", Match)])], "tiers.html");
    assert_eq!(colour_of("typed"), colour);
}

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn each_bar_and_count_leads_to_exactly_its_rows() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let browser = Browser::start();
    open(&browser, at, &[varied(at)], "index.html");
    assert!(browser.texts("#about")[0].contains(" 121 results"));
    let mut links: Vec<(String, String)> = Vec::new();
    for page in ["index.html", "tiers.html", "measures.html"] {
        browser.open(&at.join("site").join(page));
        let script =
            "return [...document.querySelectorAll('[data-count]')].map(a => [a.getAttribute('href'), a.dataset.count])";
        links.extend(browser.script::<Vec<_>>(script));
    }
    assert!(links.len() > 30);
    for (link, count) in links {
        browser.open(&at.join("site").join(&link));
        let shown = if count == "0" { "No results match".to_owned() } else { format!("of {count}") };
        assert!(browser.texts("#count")[0].ends_with(&format!("{shown} (121 in all)")), "{link}");
    }
    for (chart, only) in [("ulp", "float error in ulp: ≤ 1"), ("coverage", "30+"), ("refusals", "needs 2 to 38 bytes")]
    {
        browser.open(&at.join("site/measures.html"));
        browser.click(&format!("#chart-{chart} a rect"));
        assert!(browser.texts("#only:not([hidden]) span")[0].contains(only), "{chart}");
        browser.click("#only button");
        assert_eq!(browser.texts("#count, #only:not([hidden])"), ["1 to 100 of 121"]);
    }
}

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn a_row_can_be_found_read_and_linked_to() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let browser = Browser::start();
    open(&browser, at, &[varied(at)], "results.html");
    let rows = browser.texts("#results tbody tr");
    assert!(rows[0].contains("a_folder_with_a_rather_long_name") && rows[0].ends_with("the value is 42"));
    assert!(rows.iter().all(|row| rows.iter().filter(|other| *other == row).count() == 1));
    for (words, count) in [("rather_long", 1), ("launch 1", 80), ("minimal", 3), ("forced", 40), ("minimal planned", 2)]
    {
        browser.click("#clear");
        browser.type_into("input[name=search]", words);
        assert_eq!(browser.texts("#results .entry").len(), count, "{words}");
    }

    browser.click("#clear");
    browser.click("select[name=tier] option[value='flow=direct']");
    browser.click("#next");
    let second_page = ["101 to 121 of 121 (121 in all)", "flow=direct"];
    let state = || browser.texts("#count, select[name=tier] :checked").into_iter().rev().collect::<Vec<_>>();
    let address: String = browser.script("return location.href");
    browser.click("nav a[href$='index.html']");
    browser.back();
    assert_eq!(state(), second_page);
    browser.back();
    assert_eq!(state(), ["1 to 100 of 121 (121 in all)", "flow=direct"]);
    browser.open(&at.join("site/index.html"));
    browser.visit(&address);
    assert_eq!(state(), second_page);
}

#[test]
#[ignore = "needs chromedriver; run with --include-ignored"]
fn each_page_can_be_read_on_a_phone_and_in_the_dark() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let earlier = |day| nightly(at, day, "cases-1", sweep("r", "mlx", &[]), [row("gone", Mismatch)]);
    report(&[earlier(1), earlier(2), varied(at)], &at.join("site"));
    let browser = Browser::start();
    let check = format!("return eval({})", serde_json::json!(include_str!("layout.js")));
    for (width, theme) in [(390, "dark"), (1280, "light")] {
        browser.emulate(width, theme);
        for page in ["index.html", "tiers.html", "measures.html", "results.html", "pages/finding-0.html"] {
            browser.open(&at.join("site").join(page));
            assert_eq!(browser.script::<Vec<String>>(&check), [""; 0], "{page} at {width}");
        }
    }
}
