//! Bisection of a toy project, whose `airdiff` only writes the verdict that its commit holds.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{airdiff, exits, squares};

const PROGRAM: &str = r##"fn main() {
    let row = format!(r#"{{"format":1,"entry":"k","backend":"vulkan","tier":{{}},"verdict":"{}"}}"#, VERDICT);
    std::fs::write(std::env::args().last().unwrap() + "/results.jsonl", row).unwrap();
}"##;

pub fn git(folder: &Path, arguments: &str) -> String {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    exits(0, Command::new("git").args(identity).args(arguments.split(' ')).current_dir(folder))
}

/// Makes a repository with a commit for each verdict, which is given as Rust.
pub fn toy_repository(at: &Path, verdicts: &[&str]) {
    fs::create_dir_all(at.join("src")).unwrap();
    fs::write(at.join("Cargo.toml"), "[package]\nname = \"airdiff\"\nedition = \"2024\"\n[workspace]\n").unwrap();
    fs::write(at.join(".gitignore"), "target\nCargo.lock\n").unwrap();
    git(at, "init");
    for (number, verdict) in verdicts.iter().enumerate() {
        fs::write(at.join("src/main.rs"), PROGRAM.replace("VERDICT", verdict)).unwrap();
        git(at, "add .");
        git(at, &format!("commit --allow-empty -m change{number}"));
    }
}

#[test]
fn the_first_bad_commit_is_found_and_the_checkout_is_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let at = &folder.path().join("a repository");
    // The second commit does not build, and has to be skipped.
    toy_repository(at, &["\"match\"", "broken", "\"match\"", "\"mismatch\"", "\"mismatch\""]);
    fs::write(at.join("src/main.rs"), "unsaved work").unwrap();
    squares().write(&folder.path().join("case")).unwrap();

    let text = exits(0, &mut airdiff(at, "bisect ../case --good HEAD~4 --bad HEAD"));
    assert!(
        text.contains(&format!("The first bad commit is {} change3", git(at, "rev-parse HEAD~1").trim())),
        "{text}"
    );
    for (range, words) in [
        ("HEAD~1", "does not pass at the good"),
        ("HEAD~4 --bad HEAD~2", "passes at the bad"),
        ("nothing", "not a commit"),
    ] {
        assert!(exits(2, &mut airdiff(at, &format!("bisect ../case --good {range}"))).contains(words), "{range}");
    }
    for file in ["bisect-tree/notes", "bisect-test.json", "bisect-driver", "bisect.lock"] {
        let target = tempfile::tempdir().unwrap();
        fs::create_dir(target.path().join("bisect-tree")).unwrap();
        fs::write(target.path().join(file), "mine").unwrap();
        let text = exits(2, airdiff(at, "bisect ../case --good HEAD~4 --target-dir").arg(target.path()));
        assert!(text.contains(&format!("{} is in the way", file.trim_end_matches("/notes"))), "{text}");
        assert_eq!(fs::read(target.path().join(file)).unwrap(), b"mine");
    }
    assert_eq!(fs::read_to_string(at.join("src/main.rs")).unwrap(), "unsaved work");
    assert_eq!(git(at, "worktree list").lines().count(), 1);
}
