//! Writes the files of a report into its folder.

use std::fs;
use std::path::Path;

use minijinja::{Environment, Value};

use super::assets::TEMPLATES;
use super::claim::{Output, pages_and_charts};
use crate::{Error, text};

pub(super) struct Writer<'a> {
    pub folder: &'a Path,
    templates: Environment<'static>,
}

impl<'a> Writer<'a> {
    /// Makes the folders, and removes the pages and charts of an earlier report, which would mislead.
    pub(super) fn open(folder: &'a Path) -> Result<Self, Error> {
        for subfolder in ["pages", "charts"].map(|name| folder.join(name)) {
            fs::create_dir_all(&subfolder).map_err(Error::io(&subfolder))?;
        }
        for Output { path, .. } in pages_and_charts(folder)? {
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

    pub(super) fn write(&self, name: &str, contents: &str) -> Result<(), Error> {
        let path = self.folder.join(name);
        airlift_files::write(&path, contents.as_bytes()).map_err(Error::io(&path))
    }

    /// Writes the page `name` from a template.
    pub(super) fn render(&self, template: &str, name: &str, context: Value) -> Result<(), Error> {
        self.write(name, &self.templates.get_template(template)?.render(context)?)
    }
}
