//! Tells the files of an earlier report from others of the same names.

use std::path::{Path, PathBuf};

use airlift_files::{Refusal, Signature, claim, claim_if, existing};

use super::assets::PAGES;
use super::{charts, replays};
use crate::{Error, chart};

/// What `base.html` puts at the head of every page.
const PAGE: Signature<'_> = Signature::Text(" · airdiff</title>\n<link rel=\"icon\"");
/// The start of a chart, and the style of its title in release 0.1.0.
const CHART: [Signature<'_>; 2] = [
    Signature::Start(chart::SIGNATURE.as_bytes()),
    Signature::Text(r##" opacity="1" fill="#1C2430" font-weight="bold">"##),
];
const OTHERS: [(&str, Signature<'_>); 6] = [
    ("commands.js", Signature::Text("// Makes the commands of a finding work from any folder.")),
    ("style.css", Signature::Text("--ink: #1c2430; --quiet: #5a6577;")),
    ("table.js", Signature::Text("// Filters and pages the results.")),
    ("rows.js", Signature::Start(b"globalThis.results = { texts: [")),
    ("summary.json", Signature::Keys(&["format", "verdicts", "verdicts_by_corpus", "adoption"])),
    ("summary.md", Signature::Start(b"# airdiff report\n\n")),
];

/// A file that is named as a report names the page of a finding or a chart, and what it holds if a report wrote it.
pub(super) struct Output {
    pub path: PathBuf,
    signatures: &'static [Signature<'static>],
}

/// Claims each file that a report may replace or remove in a folder.
pub fn claim_site(folder: &Path) -> Result<(), Error> {
    for page in PAGES {
        claim(&folder.join(page), PAGE)?;
    }
    for (name, signature) in OTHERS {
        claim(&folder.join(name), signature)?;
    }
    for Output { path, signatures } in pages_and_charts(folder)? {
        claim_if(&path, || signatures.iter().any(|signature| signature.matches(&path)))?;
    }
    replays::claim(folder).map(drop)
}

/// The files in a folder whose names are those of findings' pages and of charts.
pub(super) fn pages_and_charts(folder: &Path) -> Result<Vec<Output>, Refusal> {
    let is_page = |name: &str| between("finding-", name, ".html").is_some_and(|row| row.parse::<usize>().is_ok());
    let is_chart = |name: &str| between("chart-", name, ".svg").is_some_and(charts::is_name);
    let pages = existing(&folder.join("pages"), is_page)?.into_iter().map(|path| Output { path, signatures: &[PAGE] });
    let charts =
        existing(&folder.join("charts"), is_chart)?.into_iter().map(|path| Output { path, signatures: &CHART });
    Ok(pages.chain(charts).collect())
}

fn between<'a>(prefix: &str, name: &'a str, suffix: &str) -> Option<&'a str> {
    name.strip_prefix(prefix)?.strip_suffix(suffix)
}
