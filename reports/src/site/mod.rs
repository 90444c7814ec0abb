//! The static site. It needs no server and no network.

mod assets;
mod charts;
mod claim;
mod commands;
mod finding;
mod replays;
mod table;
mod values;
mod writer;

use std::path::Path;

use minijinja::value::Serde;
use minijinja::{Value, context};

use self::assets::{FILES, PAGES};
use self::charts::Charts;
pub use self::claim::claim_site;
use self::writer::Writer;
use crate::figures::Figures;
use crate::notice::Notice;
use crate::{Error, Report, ci, markdown};

/// What a report has to say outside its pages.
#[derive(Debug)]
pub struct Written {
    /// Its banners.
    pub notices: Vec<Notice>,
    /// A workflow command of GitHub Actions for each of those, and for each group of findings that is not known.
    pub annotations: Vec<String>,
}

impl Report {
    /// Writes the site into a folder, which may be a run's own, and the results as JUnit XML if there is a path for it.
    pub fn write(&self, out: &Path, junit: Option<&Path>) -> Result<Written, Error> {
        claim_site(out)?;
        if let Some(path) = junit {
            ci::claim_junit(path)?;
        }
        let comparison = self.comparison();
        let comparison = comparison.as_ref();
        let figures = Figures::new(self, comparison);
        let charts = Charts::draw(&figures, &self.batch().rows);

        let writer = Writer::open(out)?;
        for (name, contents) in FILES {
            writer.write(name, contents)?;
        }
        for chart in charts.all() {
            writer.write(&format!("charts/{}.svg", chart.file), &chart.standalone())?;
        }
        let json = serde_json::to_string_pretty(&figures).map_err(Error::json(out))?;
        writer.write("summary.json", &(json + "\n"))?;
        writer.write("summary.md", &markdown::summary(&figures))?;
        writer.write("rows.js", &table::script(self, comparison, &figures.selections))?;
        finding::write_pages(&writer, self, comparison)?;
        let context = context!(
            figures => Value::from(Serde(&figures)),
            notices => Value::from(Serde(&figures.notices)),
            charts => Value::from(Serde(&charts)),
        );
        for page in PAGES {
            writer.render(page, page, context.clone())?;
        }
        if let Some(path) = junit {
            ci::write_junit(self, &figures.notices, path)?;
        }
        Ok(Written { annotations: ci::annotations(&figures), notices: figures.notices })
    }
}
