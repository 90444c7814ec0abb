//! The static site. It needs no server and no network.

mod assets;
mod charts;
mod claim;
mod finding;
mod table;
mod writer;

use std::path::Path;

use airdiff_case::Run;
use minijinja::value::Serde;
use minijinja::{Value, context};

use self::assets::{FILES, PAGES};
use self::charts::Charts;
pub use self::claim::claim_site;
use self::writer::Writer;
use crate::figures::{Figures, SideBySide};
use crate::{Batch, Comparison, Error, Groups, Known, markdown};

/// Writes the report of the last of `runs`, which are oldest first, into a folder. That may be a run's own.
pub fn write_site(runs: &[Run], out: &Path) -> Result<(), Error> {
    write_site_with(&Batch::series(runs.to_vec())?, &Known::default(), out)
}

/// Like [`write_site`] for a [series](Batch::series), whose rows it does not copy. It marks the findings that are known.
pub fn write_site_with(series: &[Batch], known: &Known, out: &Path) -> Result<(), Error> {
    claim_site(out)?;
    let empty = Batch::default();
    let (batch, earlier) = series.split_last().unwrap_or((&empty, &[]));
    // Only a translator's own runs are its history.
    let earlier: Vec<&Batch> = earlier.iter().filter(|other| other.translator == batch.translator).collect();
    let groups = Groups::of(batch);
    let comparison = earlier.last().map(|previous| Comparison::new(previous, batch, known));
    let mut figures = Figures::new(&earlier, batch, &groups, comparison.as_ref(), known);
    let latest = latest_of_each_translator(series);
    figures.side_by_side = SideBySide::of(&latest);
    for other in latest.iter().filter(|other| other.translator != batch.translator) {
        figures.warnings.extend(other.warnings().iter().map(|warning| format!("{}: {warning}", other.label)));
    }
    let charts = Charts::draw(&figures, &batch.rows)?;

    let writer = Writer::open(out)?;
    for (name, contents) in FILES {
        writer.write(name, contents)?;
    }
    for chart in charts.all() {
        writer.write(&format!("charts/{}.svg", chart.file), &chart.svg())?;
    }
    let json = serde_json::to_string_pretty(&figures).map_err(Error::json(out))?;
    writer.write("summary.json", &(json + "\n"))?;
    writer.write("summary.md", &markdown::summary(&figures))?;
    writer.write("rows.js", &table::script(batch, &groups, comparison.as_ref()))?;
    finding::write_pages(&writer, batch, &groups, known)?;
    let context = context!(figures => Value::from(Serde(&figures)), charts => Value::from(Serde(&charts)));
    for page in PAGES {
        writer.render(page, page, context.clone())?;
    }
    Ok(())
}

fn latest_of_each_translator(series: &[Batch]) -> Vec<&Batch> {
    let mut latest: Vec<&Batch> = Vec::new();
    for batch in series {
        latest.retain(|earlier| earlier.translator != batch.translator);
        latest.push(batch);
    }
    latest
}
