//! The files of a report.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use airdiff_case::Verdict::{Crash, Match, Mismatch, Refused};
use airdiff_case::{Backend, Manifest, ModuleSource, Rejection, Run};
use airdiff_reports::text;
use serde_json::{Value, json};

use crate::runs::{self, HOSTILE, case, pass, read, row, triaged, with, write, write_shard};

fn report(runs: &[Run], out: &Path) -> Value {
    runs::report(&runs.iter().map(|run| run.folder.clone()).collect::<Vec<_>>(), out)
}

#[test]
fn an_empty_run_and_a_cut_one_say_so() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    report(&[write(at, "r", Vec::new())], at);
    assert!(
        ["index.html", "summary.md", "summary.json"].iter().all(|name| read(at, name).contains("The run is empty"))
    );

    write(at, "r", vec![row("f", Match)]);
    fs::File::options().append(true).open(at.join(Run::FILE_NAME)).unwrap().write_all(b"{\"format\":1,\"en").unwrap();
    assert_eq!(report(&[Run::read(at).unwrap()], at)["verdicts"]["match"], 1);
    assert!(["index.html", "summary.md"].iter().all(|name| read(at, name).contains("cut off")));
}

#[test]
fn a_reference_counts_only_if_it_gave_no_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let rows = [Match, Refused, Crash].map(|verdict| with(row("f", verdict), |it| it.reference = true));
    let figures = report(&[write(at, "r", rows.into())], at);
    assert_eq!(figures["references"], 1);
    assert_eq!(figures["verdicts"]["match"], 0);
    assert_eq!(figures["verdicts"]["refused"], 1);
    assert_eq!(figures["verdicts"]["crash"], 1);
    assert!(read(at, "index.html").contains("1 finding in 1 group"));
}

#[test]
fn a_planners_reason_is_one_row_whichever_helper_it_names() {
    let folder = tempfile::tempdir().unwrap();
    let rows = ["f", "g"].map(|name| {
        let reason = format!("`{name}_helper` takes a pointer");
        with(row(name, Match), |it| {
            it.features = vec!["calls".into()];
            it.rejections = vec![Rejection { axis: "calls".into(), choice: "keep".into(), reason }];
        })
    });
    let reasons = &report(&[write(folder.path(), "r", rows.into())], folder.path())["escalations"];
    assert_eq!(reasons.as_array().unwrap().len(), 1);
    assert_eq!([&reasons[0]["reason"], &reasons[0]["functions"]], [&json!("a helper takes a pointer"), &json!(2)]);
}

#[test]
fn shards_merge_and_a_missing_one_shows() {
    let folder = tempfile::tempdir().unwrap();
    let shards = ["1/3", "2/3", "3/3"].map(|shard| {
        let mut manifest = Manifest::new("r");
        manifest.items = 6;
        manifest.shard = shard.parse().unwrap();
        write_shard(&folder.path().join(&shard[..1]), &manifest, (0..6).map(|n| row(&format!("f{n}"), Match)).collect())
    });
    let whole = report(&shards, folder.path());
    assert_eq!(whole["results"], 6);
    assert_eq!(whole["warnings"], json!([]));
    assert_eq!(whole["change"], Value::Null);
    assert!(report(&shards[..2], folder.path())["warnings"][0].as_str().unwrap().contains("2 of its functions"));
}

#[test]
fn runs_of_one_revision_on_two_devices_are_reported_together() {
    let folder = tempfile::tempdir().unwrap();
    let runs = [("one", Match), ("two", Mismatch)].map(|(device, verdict)| {
        let mut manifest = Manifest::new("r");
        manifest.device = Some(device.into());
        write_shard(
            &folder.path().join(device),
            &manifest,
            vec![with(row("f", verdict), |it| it.device = Some(device.into()))],
        )
    });
    let expected =
        json!({"vulkan on one": {"mismatches": 0, "compared": 1}, "vulkan on two": {"mismatches": 1, "compared": 1}});
    assert_eq!(report(&runs, folder.path())["mismatches_by_device"], expected);
}

#[test]
fn a_fault_is_as_old_as_its_first_finding_in_any_function() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    let before = vec![triaged(&old, 0, pass("fold"), &["ashr"], true), row("mended", Crash)];
    let after = vec![
        triaged(&new, 1, pass("fold"), &["ashr"], true),
        triaged(&new, 2, pass("split"), &["load"], true),
        row("mended", Match),
    ];
    let figures = report(&[write(&old, "1", before), write(&new, "2", after)], folder.path());
    assert_eq!([&figures["groups"][0]["since"], &figures["groups"][1]["since"]], ["old", "new"]);
    assert_eq!(figures["change"]["fixed"], 1);
}

#[test]
fn refusals_are_ranked_by_functions_and_not_by_results() {
    let folder = tempfile::tempdir().unwrap();
    let refused = |(entry, reason): (&str, &str)| with(row(entry, Refused), |it| it.reason = Some(reason.into()));
    let rows =
        [("a", "rare"), ("a", "rare"), ("a", "rare"), ("b", "needs 5 bytes"), ("c", "needs 6 bytes")].map(refused);
    let figures = report(&[write(folder.path(), "r", rows.into())], folder.path());
    let first = &figures["refusals"][0];
    assert_eq!([&first["reason"], &first["functions"]], [&json!("needs 5 or 6 bytes"), &json!(2)]);
}

#[test]
fn names_stay_text_in_every_file() {
    let folder = tempfile::tempdir().unwrap();
    let hostile = |verdict| {
        with(row(HOSTILE, verdict), |it| {
            it.reason = Some(HOSTILE.into());
            it.device = Some(HOSTILE.into());
            it.corpus = "<script>".into();
            it.features = vec![HOSTILE.into()];
            it.tier = [(HOSTILE.into(), HOSTILE.into())].into();
        })
    };
    let out = folder.path().join("site");
    report(&[write(&folder.path().join("run"), HOSTILE, [Mismatch, Refused, Crash].map(hostile).into())], &out);
    let files = ["", "pages", "charts"].iter().flat_map(|name| fs::read_dir(out.join(name)).unwrap());
    let files: Vec<_> =
        files.map(|it| it.unwrap().path()).filter(|it| it.is_file() && !it.ends_with("summary.json")).collect();
    assert!(files.len() > 12);
    for path in files {
        assert!(!fs::read_to_string(&path).unwrap().contains("<script>"), "{}", path.display());
    }
    assert!(read(&out, "summary.md").contains(r"&lt;/script&gt;\|\`x\`\$(y)"));
}

#[test]
fn a_shell_reads_a_quoted_word_back() {
    for word in [HOSTILE, "", "it's", "a\nb\\c'\x1b7", "é *", "plain-word"] {
        let output = Command::new("bash").arg("-c").arg(format!("printf %s {}", text::shell(word))).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), word);
    }
}

#[test]
fn pages_of_an_earlier_report_do_not_outlive_it() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    report(&[write(at, "r", vec![row("f", Crash)])], at);
    fs::write(at.join("pages/notes.html"), "mine").unwrap();
    assert!(at.join("pages/finding-0.html").exists());
    report(&[write(at, "r", vec![row("f", Match)])], at);
    assert!(!at.join("pages/finding-0.html").exists());
    assert_eq!(read(at, "pages/notes.html"), "mine");
}

#[test]
fn metal_and_vulkan_on_one_gpu_are_two_runners() {
    let folder = tempfile::tempdir().unwrap();
    let rows = [(Backend::Metal, Match), (Backend::Vulkan, Mismatch)].map(|(backend, verdict)| {
        with(row("f", verdict), |it| {
            it.backend = backend;
            it.device = Some("Apple M1".into());
        })
    });
    let rates = &report(&[write(folder.path(), "r", rows.into())], folder.path())["mismatches_by_device"];
    assert_eq!([&rates["metal on Apple M1"]["mismatches"], &rates["vulkan on Apple M1"]["mismatches"]], [0, 1]);
}

#[test]
fn a_case_is_not_published_with_a_file_that_it_merely_names() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    fs::write(at.join("secret"), "not for the web").unwrap();
    let rows = (0..2).map(|number| triaged(&at.join("run"), number, pass("fold"), &[], false)).collect();
    let mut naming = case("");
    naming.module = ModuleSource::File(at.join("secret"));
    naming.write(&at.join("run/findings/0")).unwrap();
    let with_data = read(at, "run/findings/1/case.json")
        .replace(r#""entry""#, r#""buffers": {"0": {"file": "../../../secret"}}, "entry""#);
    fs::write(at.join("run/findings/1/case.json"), with_data).unwrap();

    report(&[write(&at.join("run"), "r", rows)], &at.join("site"));
    assert!(!at.join("site/replays").exists());
    assert!(read(at, "site/pages/finding-1.html").contains("no case for this result"));
}

#[test]
fn a_corpus_is_named_and_not_copied() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let finding = triaged(&at.join("run"), 0, pass("fold"), &[], false);
    let mut naming = case("");
    naming.module = ModuleSource::Corpus("mlx".into());
    naming.write(&at.join("run/findings/0")).unwrap();
    report(&[write(&at.join("run"), "r", vec![finding])], &at.join("site"));
    assert!(read(at, "site/replays/0/case.json").contains("corpus:mlx"));
    assert!(!read(at, "site/pages/finding-0.html").contains("corpus:mlx"));
}

#[test]
fn a_run_of_format_1_shows_its_wrong_value() {
    let folder = tempfile::tempdir().unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../diff/case/tests/samples/run");
    assert_eq!(runs::report(&[sample], folder.path())["verdicts"]["mismatch"], 1);
    assert!(read(folder.path(), "pages/finding-1.html").contains("buffer 1 at byte 4: 1.0000305, expected 1.0"));
}
