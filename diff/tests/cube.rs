//! `airdiff cube` passes, and fails for each thing that can be wrong with its files.

use std::fs;
use std::path::Path;
use std::process::Command;

use airdiff_cube::{Capture, Run, Side};

/// Runs the command, checks its exit status, and returns all that it printed.
#[track_caller]
fn cube(status: i32, folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_airdiff"));
    let output = command.args(["cube", "--out"]).arg(folder).args(arguments).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

fn draw(folder: &Path) -> Run {
    cube(0, folder, &["--frames", "16", "--size", "160x90", "--validation-layer"]);
    Run::open(folder).unwrap()
}

/// Damages some files, expects the one kind of failure, and puts the files back.
#[track_caller]
fn provoke(folder: &Path, files: &[&Path], kind: &str, damage: impl Fn(&Path)) {
    let saved: Vec<_> = files.iter().map(|file| fs::read(file).unwrap()).collect();
    for file in files {
        damage(file);
    }
    let text = cube(1, folder, &["--judge"]);
    let failures: Vec<_> = text.lines().filter(|line| !line.starts_with("report:")).collect();
    assert!(!failures.is_empty() && failures.iter().all(|line| line.starts_with(kind)), "{kind}: {text}");
    assert!(fs::read_to_string(folder.join("index.html")).unwrap().contains(kind));
    for (file, bytes) in files.iter().zip(saved) {
        fs::write(file, bytes).unwrap();
    }
}

fn repaint(file: &Path, paint: impl FnOnce(&mut Vec<[u8; 3]>)) {
    let mut capture = Capture::read(file).unwrap();
    paint(&mut capture.pixels);
    capture.write(file).unwrap();
}

fn edit(file: &Path, from: &str, to: &str) {
    fs::write(file, fs::read_to_string(file).unwrap().replacen(from, to, 1)).unwrap();
}

#[test]
fn the_cube_passes_and_each_kind_of_damage_fails_it() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let frames = draw(folder).captured();
    let earlier = fs::read(Run::open(folder).unwrap().picture(Side::Translated, frames[3])).unwrap();
    let run = draw(folder);
    let [ours, theirs] = Side::ALL.map(|side| run.picture(side, frames[3]));
    let before = Capture::read(&run.picture(Side::Reference, frames[2])).unwrap().pixels;

    provoke(folder, &[&ours], "missing", |file| fs::remove_file(file).unwrap());
    provoke(folder, &[&ours], "stale", |file| fs::write(file, &earlier).unwrap());
    // Both sides are damaged alike, so that comparing them alone would pass.
    provoke(folder, &[&ours, &theirs], "blank", |file| repaint(file, |pixels| pixels.fill([20, 23, 31])));
    provoke(folder, &[&ours, &theirs], "frozen", |file| repaint(file, |pixels| pixels.clone_from(&before)));
    provoke(folder, &[&ours], "different: 1 pixels", |file| repaint(file, |pixels| pixels[7000][2] ^= 1));
    provoke(folder, &[&folder.join("reference/finished.json")], "unfinished", |file| edit(file, ": 16", ": 15"));
    let bundle = run.bundle();
    provoke(folder, &[&bundle.join("manifest.json")], "manifest", |file| edit(file, airlift::VERSION, "0.0.1"));
    provoke(folder, &[&bundle.join("profile.json")], "manifest", |file| edit(file, "{", "{ "));
    let other = fs::read(bundle.join("cube_vertex.spv")).unwrap();
    provoke(folder, &[&bundle.join("cube_fragment.spv")], "manifest", |file| fs::write(file, &other).unwrap());
    cube(0, folder, &["--judge"]);
}

#[test]
fn the_player_holds_no_translator() {
    // Only the translator has this message.
    let holds = |program| {
        let bytes = fs::read(program).unwrap();
        let mark = b"a bug in airlift";
        bytes.windows(mark.len()).any(|window| window == mark)
    };
    assert!(holds(env!("CARGO_BIN_EXE_airdiff")));
    assert!(!holds(env!("CARGO_BIN_EXE_airdiff-cube")));
}
