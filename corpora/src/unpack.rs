//! Takes the Metal libraries out of a package.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use flate2::read::GzDecoder;
use zip::ZipArchive;

use crate::carve::{arm64_slice, array_bytes, libraries};
use crate::error::{At, Error};
use crate::pins::{Corpus, Registry};

/// The files of a package that hold libraries, by path.
type Members = BTreeMap<String, Vec<u8>>;

/// Writes the distinct libraries of a package one after another, in the order of their files' paths.
pub(crate) fn unpack(corpus: &Corpus, package: &Path, out: &mut impl Write, out_path: &Path) -> Result<(), Error> {
    let mut members = members(corpus, package).at(package)?;
    for (path, bytes) in &mut members {
        // A C header spells its libraries as arrays of bytes.
        if path.ends_with(".h") {
            *bytes = array_bytes(bytes);
        }
    }
    // Each member that the pin names must hold a library.
    for &member in corpus.members {
        if !members.iter().any(|(path, bytes)| names(member, path) && !libraries(bytes).is_empty()) {
            return Err(Error::NoLibrary { package: corpus.package(), member });
        }
    }
    let mut seen = BTreeSet::new();
    for bytes in members.values() {
        for library in libraries(arm64_slice(bytes).unwrap_or(bytes)) {
            if seen.insert(library) {
                out.write_all(library).at(out_path)?;
            }
        }
    }
    Ok(())
}

/// Whether one of a corpus's members names the file at `path`, or its folder.
fn names(member: &str, path: &str) -> bool {
    if member.ends_with('/') { path.starts_with(member) } else { path.ends_with(member) }
}

/// Reads the files that the corpus names out of its package.
fn members(corpus: &Corpus, package: &Path) -> io::Result<Members> {
    let file = BufReader::new(File::open(package)?);
    if matches!(corpus.registry, Registry::Crate | Registry::Npm) {
        return tar_members(corpus, file);
    }
    let mut wheel = ZipArchive::new(file)?;
    if let Some(inner) = corpus.inner_archive {
        return tar_members(corpus, wheel.by_name(inner)?);
    }
    let mut members = Members::new();
    for index in 0..wheel.len() {
        let member = wheel.by_index(index)?;
        let path = String::from_utf8_lossy(member.name_raw()).into_owned();
        keep(corpus, &mut members, path, member)?;
    }
    Ok(members)
}

fn tar_members(corpus: &Corpus, compressed: impl Read) -> io::Result<Members> {
    let mut members = Members::new();
    for member in tar::Archive::new(GzDecoder::new(compressed)).entries()? {
        let member = member?;
        let path = String::from_utf8_lossy(&member.path_bytes()).into_owned();
        keep(corpus, &mut members, path, member)?;
    }
    Ok(members)
}

/// Reads a file of the package into `members`, if the corpus names it.
fn keep(corpus: &Corpus, members: &mut Members, path: String, mut contents: impl Read) -> io::Result<()> {
    if corpus.members.iter().any(|member| names(member, &path)) {
        contents.read_to_end(members.entry(path).or_default())?;
    }
    Ok(())
}
