//! The files of the `assets` folder, which are compiled into the program.

/// The name and the contents of each of these files.
macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../assets/", $name)))),*] };
}

pub(super) const TEMPLATES: [(&str, &str); 8] = assets!(
    "base.html",
    "parts.html",
    "index.html",
    "tiers.html",
    "measures.html",
    "results.html",
    "finding.html",
    "translators.html"
);
/// What a report holds unchanged.
pub(super) const FILES: [(&str, &str); 3] = assets!("style.css", "table.js", "commands.js");
/// The pages that every report has, each from the template of its name. The index is written last.
pub(super) const PAGES: [&str; 4] = ["tiers.html", "measures.html", "results.html", "index.html"];
