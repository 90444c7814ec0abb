//! Writes a run's results so that no interruption loses a finished one.
//!
//! The rows of an item are appended in one write, and each says how many there are. However the writer is
//! stopped, the file is therefore whole items followed by at most one partial item, which resuming cuts off.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use airlift_files::Pending;

use crate::error::{At, Error, Problem};
use crate::lines::scan;
use crate::{Manifest, Row, Run};

/// The results file of a run in progress. It is locked against other writers.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    file: File,
    finished: BTreeSet<u64>,
}

impl Journal {
    /// Starts a run in a folder, in place of any results that are there.
    pub fn create(folder: &Path, manifest: &Manifest) -> Result<Self, Error> {
        let journal = Self::lock(folder)?;
        journal.file.set_len(0).at(&journal.path)?;
        manifest.write(folder)?;
        Ok(journal)
    }

    /// Continues the run in a folder, or starts it. The results of any other run are left alone, and are an error.
    pub fn resume(folder: &Path, manifest: &Manifest) -> Result<Self, Error> {
        let mut journal = Self::lock(folder)?;
        if journal.file.metadata().at(&journal.path)?.len() == 0 {
            manifest.write(folder)?;
            return Ok(journal);
        }
        let difference = match Manifest::read(folder)? {
            Some(old) if old.same_run(manifest) && old.shard != manifest.shard => Some("shard"),
            Some(old) => old.difference(manifest),
            None => Some("manifest"),
        };
        if let Some(what) = difference {
            return Err(Problem::OtherRun(what)).at(folder);
        }
        journal.keep_whole_items()?;
        Ok(journal)
    }

    /// Removes each item that has a row of some kind, so that it is done again.
    pub fn without(self, is_outdated: impl Fn(&Row) -> bool) -> Result<Self, Error> {
        let mut outdated = BTreeSet::new();
        scan(&self.path, |line| outdated.extend(line.row.filter(&is_outdated).map(|row| row.item)))?;
        if outdated.is_empty() {
            return Ok(self);
        }
        // The file is replaced in one step, so an interruption leaves either all the rows or all that are kept.
        let mut kept = Pending::create(&self.path).at(&self.path)?;
        let mut written = Ok(());
        scan(&self.path, |line| {
            if let Some(row) = line.row.filter(|row| written.is_ok() && !outdated.contains(&row.item)) {
                written = line_of(&row).map_err(io::Error::from).and_then(|line| kept.write(&line));
            }
        })?;
        written.and_then(|()| kept.finish()).at(&self.path)?;
        let mut journal = Self::lock(&self.path.with_file_name(""))?;
        journal.finished = &self.finished - &outdated;
        Ok(journal)
    }

    /// The items whose rows are in the file.
    pub fn finished(&self) -> impl Iterator<Item = u64> {
        self.finished.iter().copied()
    }

    /// Appends all the rows of an item, and sets their `item` and `item_rows`. If that fails, as on a full
    /// disk, none of them is kept.
    pub fn append(&mut self, item: u64, rows: &mut [Row]) -> Result<(), Error> {
        let count = rows.len() as u32;
        let mut lines = Vec::new();
        for row in rows {
            row.item = item;
            row.item_rows = count;
            lines.extend(line_of(row).at(&self.path)?);
        }
        let length = self.file.metadata().at(&self.path)?.len();
        if let Err(error) = self.file.write_all(&lines) {
            // If even this fails, resuming cuts the partial item off.
            let _ = self.file.set_len(length);
            return Err(error).at(&self.path);
        }
        self.finished.insert(item);
        Ok(())
    }

    fn lock(folder: &Path) -> Result<Self, Error> {
        fs::create_dir_all(folder).at(folder)?;
        let path = folder.join(Run::FILE_NAME);
        let file = File::options().create(true).append(true).open(&path).at(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Problem::Locked).at(&path),
            // Some network file systems have no locks.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path, file, finished: BTreeSet::new() }),
        }
    }

    /// Cuts the file after its last whole item, and notes the whole items.
    fn keep_whole_items(&mut self) -> Result<(), Error> {
        let mut whole_length = 0;
        // The item whose rows are being counted, and how many of them have followed each other so far.
        let mut open_item = None;
        let mut rows_seen = 0;
        scan(&self.path, |line| {
            // A line without its newline was cut off, even if what is there parses.
            let whole_row = if line.has_newline { line.row } else { None };
            let Some(row) = whole_row else {
                open_item = None;
                return;
            };
            if open_item != Some(row.item) {
                open_item = Some(row.item);
                rows_seen = 0;
            }
            rows_seen += 1;
            if rows_seen == row.item_rows {
                self.finished.insert(row.item);
                open_item = None;
                whole_length = line.end;
            }
        })?;
        self.file.set_len(whole_length).at(&self.path)
    }
}

fn line_of(row: &Row) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(row)?;
    line.push(b'\n');
    Ok(line)
}

impl Drop for Journal {
    fn drop(&mut self) {
        // Closing the file is not enough. A child process that another thread is just starting has a copy of the
        // descriptor, which would keep the lock until the child's program has been loaded.
        let _ = self.file.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::{Journal, Manifest};

    #[test]
    fn a_copy_of_the_descriptor_does_not_keep_a_finished_run_locked() {
        let folder = tempfile::tempdir().unwrap();
        let manifest = Manifest::new("test");
        let journal = Journal::create(folder.path(), &manifest).unwrap();
        let _inherited = journal.file.try_clone().unwrap();
        drop(journal);
        assert!(Journal::resume(folder.path(), &manifest).is_ok());
    }
}
