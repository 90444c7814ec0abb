//! A published report of real runs: each link leads somewhere, and each command does what it says.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use airdiff::REVISION;
use airdiff_case::{Case, ModuleSource, Surface};

use crate::bisect::{git, toy_repository};
use crate::support::{AIRDIFF, SQUARE, airdiff, case, cases, exits, kernel, replace, slow_to_compile};
use crate::webdriver::Browser;
use crate::wording::expecting_otherwise;

/// Serves the files of a folder on this machine, and gives its address.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |mut stream: std::net::TcpStream| {
        let head: Vec<_> =
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let file = fs::read(folder.join(&head.first()?.split(' ').nth(1)?[1..]));
        let status = if file.is_ok() { "200 OK" } else { "404 Not Found" };
        stream.write_all(&[format!("HTTP/1.0 {status}\r\n\r\n").into_bytes(), file.unwrap_or_default()].concat()).ok()
    };
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            // A browser opens connections that it may never use.
            let answer = answer.clone();
            thread::spawn(move || answer(stream));
        }
    });
    address
}

/// Two nights at two commits of a repository. The second has a finding of each kind.
fn nights(at: &Path, repository: &Path) {
    let work = at.join("work");
    // A module that is no UTF-8 text is not copied into a finding, just as a metallib is not.
    let utf16: Vec<u8> =
        format!("\u{feff}{}", kernel(&slow_to_compile())).encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::create_dir(&work).unwrap();
    fs::write(work.join("library"), utf16).unwrap();
    let mut slow = case("", &[3, 4], &[]);
    slow.module = ModuleSource::File(work.join("library"));
    slow.write(&work.join("slow/case")).unwrap();
    expecting_otherwise("graphics/targets", Surface::Target(0), 4, 0xff).write(&work.join("wrong/target")).unwrap();
    expecting_otherwise("struct_offsets", Surface::Buffer(0), 55, 0x80).write(&work.join("wrong/struct")).unwrap();
    case(SQUARE, &[3], &[10]).write(&work.join("host")).unwrap();

    let of_driver = Case::read(&cases().join("../known/lavapipe_mirrored_border/case.json")).unwrap();
    of_driver.write(&work.join("known")).unwrap();

    let sweep = |status, run: &str, arguments: &str, commit: &str| {
        let mut command = Command::new(AIRDIFF);
        command.arg("sweep").args(arguments.split(' ')).args(["--out", run]).current_dir(&work);
        exits(status, command.args(["--device", "lavapipe"]));
        let revision = format!("0.1.0 ({})", git(repository, &format!("rev-parse {commit}")).trim());
        replace(&work.join(run).join("manifest.json"), REVISION, &revision);
    };
    sweep(0, "20260301/runs/Linux-slow-1", "slow --on vulkan --profile minimal --deadline 600", "HEAD~1");
    for (name, arguments) in [
        ("slow", "slow --on vulkan --profile minimal --deadline 0.001 --triage 0"),
        ("wrong", "wrong --on interp"),
        ("host", "host --on interp,host"),
        ("driver", "known --tier memory=raw --deadline 600"),
        ("untriaged", "known --triage 0"),
    ] {
        sweep(1, &format!("20260302/runs/Linux-{name}-1"), arguments, "HEAD");
    }
    exits(0, &mut airdiff(&work, "report 20260301 20260302 --out site"));
    fs::rename(work.join("site"), at.join("it's published")).unwrap();
    fs::remove_dir_all(work).unwrap();
}

/// Opens every page that can be reached from the index, and gives the findings' pages.
fn follow_links(browser: &Browser, site: &Path, address: &str) -> BTreeSet<String> {
    let mut seen = BTreeSet::from([format!("{address}/index.html")]);
    let mut pages = Vec::from_iter(seen.clone());
    while let Some(page) = pages.pop() {
        browser.visit(&page);
        assert!(browser.script::<bool>("return [...document.images].every(image => image.naturalWidth > 0)"), "{page}");
        let script = "return [...document.querySelectorAll('a, script, link[rel=stylesheet]')]
            .map(it => new URL(it.getAttribute('href') ?? it.src, location).href.split('#')[0])";
        for link in browser.script::<Vec<String>>(script) {
            assert!(site.join(&link[address.len() + 1..]).is_file(), "{link} on {page}");
            if seen.insert(link.clone()) && link.ends_with(".html") {
                pages.push(link);
            }
        }
    }
    seen.into_iter().filter(|link| link.contains("/pages/")).collect()
}

/// Runs the commands of the page that is open, and gives their verbs.
fn run_commands(browser: &Browser, folder: &Path) -> Vec<String> {
    let programs = [Path::new(AIRDIFF).with_file_name("")].into_iter();
    let path = env::join_paths(programs.chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let [verdict, message] = ["h1 .verdict", "#message"].map(|selector| browser.texts(selector).remove(0));
    let mut verbs = Vec::new();
    for line in browser.texts(".command") {
        let verb = line.split_once("airdiff ").map_or("curl", |(_, rest)| rest.split(' ').next().unwrap());
        let mut shell = Command::new("bash");
        shell.args(["-c", &line]).env("PATH", &path).env("no_proxy", "127.0.0.1").current_dir(folder);
        let printed = exits(i32::from(verb == "run"), &mut shell);
        let expected = match verb {
            "run" if line.contains("/reduced/") => &verdict,
            "run" | "reduce" => &message,
            "bisect" => "change1",
            _ => "",
        };
        assert!(printed.contains(expected), "{line}\n{printed}");
        verbs.push(verb.to_owned());
    }
    verbs
}

#[test]
#[ignore = "needs chromedriver, clang and curl; run with --include-ignored"]
fn each_link_leads_somewhere_and_each_command_gives_the_same_failure() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    let repository = at.join("repository");
    toy_repository(&repository, &["\"match\"", "\"timeout\""]);
    nights(at, &repository);
    let site = at.join("it's published");
    let address = serve(site.clone());
    let browser = Browser::start();

    let pages = follow_links(&browser, &site, &address);
    assert_eq!(pages.len(), 7);
    let mut verbs = BTreeSet::new();
    let mut values = Vec::new();
    for page in &pages {
        browser.visit(page);
        verbs.extend(run_commands(&browser, &repository));
        values.push((browser.texts("#values .first span").join(" "), browser.texts("#pictures figcaption").len()));
    }
    assert_eq!(Vec::from_iter(verbs), ["bisect", "curl", "keep", "reduce", "run"]);
    for (value, pictures) in [("pixel (1, 0), blue 0/255 255/255", 3), ("items[1].a.y -3.0 3.0", 0)] {
        assert!(values.contains(&(value.to_owned(), pictures)), "{values:?}");
    }

    // From disk, the same commands need no download.
    browser.open(&site.join("pages/finding-1.html"));
    assert_eq!(run_commands(&browser, at), ["run", "run", "keep"]);
}
