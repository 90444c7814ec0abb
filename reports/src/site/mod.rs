//! The static site. It needs no server and no network.

mod charts;
mod claim;
mod finding;
mod table;

use std::fs;
use std::path::Path;

use airdiff_case::Run;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

pub use self::claim::claim_site;
use crate::figures::Figures;
use crate::{Batch, Comparison, Error, Groups, Known, markdown, text};

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../assets/", $name)))),*] };
}

const TEMPLATES: [(&str, &str); 7] =
    assets!("base.html", "parts.html", "index.html", "tiers.html", "measures.html", "results.html", "finding.html");
const FILES: [(&str, &str); 2] = assets!("style.css", "table.js");
/// The pages that every report has. The index is written last.
const PAGES: [&str; 4] = ["tiers.html", "measures.html", "results.html", "index.html"];

/// Writes the report of the last of `runs`, which are oldest first, into a folder. That may be a run's own.
pub fn write_site(runs: &[Run], out: &Path) -> Result<(), Error> {
    write_site_with(&Batch::series(runs.to_vec())?, &Known::default(), out)
}

/// Like [`write_site`] for a [series](Batch::series), whose rows it does not copy. It marks the findings that are known.
pub fn write_site_with(series: &[Batch], known: &Known, out: &Path) -> Result<(), Error> {
    claim_site(out)?;
    let empty = Batch::default();
    let (batch, earlier) = series.split_last().unwrap_or((&empty, &[]));
    let groups = Groups::of(batch);
    let comparison = earlier.last().map(|previous| Comparison::new(previous, batch, known));
    let figures = Figures::new(earlier, batch, &groups, comparison.as_ref(), known);
    let charts = charts::Charts::draw(&figures, &batch.rows)?;

    let site = Site::open(out)?;
    for (name, contents) in FILES {
        site.write(name, contents)?;
    }
    for chart in charts.all() {
        site.write(&format!("charts/{}.svg", chart.file), &chart.svg())?;
    }
    let json = serde_json::to_string_pretty(&figures).map_err(Error::json(out))?;
    site.write("summary.json", &(json + "\n"))?;
    site.write("summary.md", &markdown::summary(&figures))?;
    site.write("rows.js", &table::script(batch, &groups, comparison.as_ref()))?;
    finding::write_pages(&site, batch, &groups, known)?;
    let values = context!(figures => Value::from(Serde(&figures)), charts => Value::from(Serde(&charts)));
    for page in PAGES {
        site.render(page, page, values.clone())?;
    }
    Ok(())
}

/// The page of the finding in this row, from the top of the site.
pub(crate) fn finding_page(row: usize) -> String {
    format!("pages/finding-{row}.html")
}

struct Site<'a> {
    folder: &'a Path,
    templates: Environment<'static>,
}

impl<'a> Site<'a> {
    /// Makes the folders, and removes the pages and charts of an earlier report, which would mislead.
    fn open(folder: &'a Path) -> Result<Self, Error> {
        for subfolder in ["pages", "charts"].map(|name| folder.join(name)) {
            fs::create_dir_all(&subfolder).map_err(Error::io(&subfolder))?;
        }
        for (path, _) in claim::pages_and_charts(folder)? {
            fs::remove_file(&path).map_err(Error::io(&path))?;
        }
        let mut templates = Environment::new();
        templates.add_filter("count", text::grouped);
        templates.add_filter("counted", |count: usize, noun: &str| text::counted(count, noun));
        templates.add_filter("plain", |words: &str| text::plain(words));
        for (name, source) in TEMPLATES {
            templates.add_template(name, source)?;
        }
        Ok(Self { folder, templates })
    }

    fn write(&self, name: &str, contents: &str) -> Result<(), Error> {
        let path = self.folder.join(name);
        airlift_files::write(&path, contents.as_bytes()).map_err(Error::io(&path))
    }

    fn render(&self, template: &str, name: &str, values: Value) -> Result<(), Error> {
        self.write(name, &self.templates.get_template(template)?.render(values)?)
    }
}
