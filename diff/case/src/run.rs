//! Reads and merges the folders that runs write.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{At, Error, Problem};
use crate::lines::scan;
use crate::{Manifest, Row, Shard};

/// The results of a run, or of several shards of one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// The folder that each [`Row::finding`] is relative to.
    pub folder: PathBuf,
    /// What the results depend on, if the folder says.
    pub manifest: Option<Manifest>,
    /// The results, by item.
    pub rows: Vec<Row>,
    /// How many lines could not be read, such as one that was cut off midway.
    pub damaged_lines: usize,
}

impl Run {
    /// The name of the results in a run's folder.
    pub const FILE_NAME: &str = "results.jsonl";

    /// Reads a run, given its folder or its results file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let is_folder = fs::metadata(path).at(path)?.is_dir();
        let file = if is_folder { path.join(Self::FILE_NAME) } else { path.to_owned() };
        let folder = if is_folder { path } else { path.parent().unwrap_or(Path::new("")) };
        let mut run = Self { folder: folder.to_owned(), manifest: Manifest::read(folder)?, ..Self::default() };
        scan(&file, |line| match line.row {
            Some(row) => run.rows.push(row),
            None => run.damaged_lines += 1,
        })?;
        run.rows.sort_by_key(|row| row.item);
        Ok(run)
    }

    /// Visits each readable row in a run's folder, without holding them all.
    pub fn visit(folder: &Path, mut visit: impl FnMut(Row)) -> Result<(), Error> {
        scan(&folder.join(Self::FILE_NAME), |line| {
            if let Some(row) = line.row {
                visit(row);
            }
        })
    }

    /// Joins shards of one run. A shard that is given twice counts once, and one that is left out shows in
    /// [`Run::unfinished`]. Each finding's path gains its shard's folder.
    pub fn merge(shards: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let mut merged = Self::default();
        for shard in shards {
            let manifest = shard.manifest.ok_or(Problem::NotAShard("manifest")).at(&shard.folder)?;
            let first = merged.manifest.get_or_insert_with(|| manifest.clone());
            if let Some(what) = first.difference(&manifest) {
                return Err(Problem::NotAShard(what)).at(&shard.folder);
            }
            merged.damaged_lines += shard.damaged_lines;
            let known = merged.items();
            for mut row in shard.rows {
                if !known.contains(&row.item) {
                    row.finding = row.finding.map(|path| shard.folder.join(path).to_string_lossy().into_owned());
                    merged.rows.push(row);
                }
            }
        }
        if let Some(manifest) = &mut merged.manifest {
            manifest.shard = Shard::WHOLE;
        }
        merged.rows.sort_by_key(|row| row.item);
        Ok(merged)
    }

    /// How many of the items that the manifest promises lack some or all of their rows.
    pub fn unfinished(&self) -> u64 {
        let promised = self.manifest.as_ref().map_or(0, |manifest| manifest.shard.share_of(manifest.items));
        let mut rows_missing: BTreeMap<u64, u32> = BTreeMap::new();
        for row in &self.rows {
            let missing = rows_missing.entry(row.item).or_insert(row.item_rows);
            *missing = missing.saturating_sub(1);
        }
        let finished = rows_missing.values().filter(|&&missing| missing == 0).count();
        promised.saturating_sub(finished as u64)
    }

    fn items(&self) -> BTreeSet<u64> {
        self.rows.iter().map(|row| row.item).collect()
    }
}
