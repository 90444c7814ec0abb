//! Tells the files of an earlier report from others of the same names.

use std::path::{Path, PathBuf};

use airlift_files::{Refusal, Signature, claim, existing};

use super::{PAGES, charts};

const PAGE: Signature<'_> = Signature::Text(" · airdiff</title>\n<link rel=\"icon\"");
/// The style of a chart's title.
const CHART: Signature<'_> = Signature::Text(r##" opacity="1" fill="#1C2430" font-weight="bold">"##);
const OTHERS: [(&str, Signature<'_>); 5] = [
    ("style.css", Signature::Text("--ink: #1c2430; --quiet: #5a6577;")),
    ("table.js", Signature::Text("// Filters and pages the results.")),
    ("rows.js", Signature::Start(b"globalThis.results = { texts: [")),
    ("summary.json", Signature::Keys(&["format", "verdicts", "verdicts_by_corpus", "adoption"])),
    ("summary.md", Signature::Start(b"# airdiff report\n\n")),
];

/// Claims each file that a report may replace or remove in a folder.
pub fn claim_site(folder: &Path) -> Result<(), Refusal> {
    for (name, signature) in PAGES.map(|page| (page, PAGE)).into_iter().chain(OTHERS) {
        claim(&folder.join(name), signature)?;
    }
    pages_and_charts(folder)?.iter().try_for_each(|(path, signature)| claim(path, *signature))
}

/// The files in a folder that are named as a report names the page of a finding, or a chart.
pub(super) fn pages_and_charts(folder: &Path) -> Result<Vec<(PathBuf, Signature<'static>)>, Refusal> {
    let is_page = |name: &str| between("finding-", name, ".html").is_some_and(|row| row.parse::<usize>().is_ok());
    let is_chart = |name: &str| between("chart-", name, ".svg").is_some_and(charts::is_name);
    let pages = existing(&folder.join("pages"), is_page)?.into_iter().map(|path| (path, PAGE));
    let charts = existing(&folder.join("charts"), is_chart)?.into_iter().map(|path| (path, CHART));
    Ok(pages.chain(charts).collect())
}

fn between<'a>(prefix: &str, name: &'a str, suffix: &str) -> Option<&'a str> {
    name.strip_prefix(prefix)?.strip_suffix(suffix)
}
