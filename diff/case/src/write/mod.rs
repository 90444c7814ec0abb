//! Writes a case as a folder: converts it to the types of [`schema`](crate::schema), and lays those out as text.
//!
//! The folder of a golden is named after a hash of that text. Any change to the text of a case that can be written
//! today would therefore lose the goldens that users have recorded.

mod destination;
mod document;
mod graphics;
mod layout;

use std::path::{Path, PathBuf};

use serde_json::Value;

use self::destination::{Destination, Store};
pub(crate) use self::layout::has_own_layout;
use self::layout::{lay_out, to_json};
use crate::Case;
use crate::error::{At, Error};
use crate::files::{read_text, write_whole};
use crate::hash::sha256;
use crate::json;

impl Case {
    /// Writes `case.json` and its data files into a folder, and returns the path of `case.json`.
    ///
    /// With a [`ModuleSource::Text`](crate::ModuleSource::Text) the folder is self-contained. `case.json` is written
    /// last, so a folder that has one is complete.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, Error> {
        self.write_with(folder, &write_whole)
    }

    /// Like [`Case::write`], with `store` to write each file.
    pub(crate) fn write_with(&self, folder: &Path, store: Store<'_>) -> Result<PathBuf, Error> {
        let text = self.text(&Destination::Folder { folder, store })?;
        let path = folder.join(Self::FILE_NAME);
        store(&path, text.as_bytes())?;
        Ok(path)
    }

    /// Replaces `expect` and `source` in a case file with this case's. Its other keys and its data files stay.
    pub fn write_expectation(&self, path: &Path) -> Result<(), Error> {
        // What parses has a `format`, and so is an object.
        let mut json = json::parse(&read_text(path)?, Self::FORMAT).at(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let destination = Destination::Folder { folder, store: &write_whole };
        let mut items = Vec::new();
        for expect in &self.expect {
            // A file that is named after its contents can replace nothing that another key or case needs.
            let stem = format!("golden-{:.16}", sha256(&expect.data));
            items.push(to_json(&document::expect(expect, &stem, &destination)?));
        }
        json["expect"] = Value::Array(items);
        json["source"] = to_json(&self.source.as_ref().map(document::source));
        write_whole(path, lay_out(&json).as_bytes())
    }

    /// A SHA-256 of everything in the case but its module, however its data is spelled and wherever it lies.
    pub fn fingerprint(&self) -> String {
        // Only writing a file can fail, and this writes none.
        sha256(self.text(&Destination::Fingerprint).unwrap_or_default().as_bytes())
    }

    fn text(&self, destination: &Destination<'_>) -> Result<String, Error> {
        Ok(lay_out(&to_json(&document::document(self, destination)?)))
    }
}
