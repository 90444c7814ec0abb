//! Takes the Metal libraries out of a package.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use flate2::read::GzDecoder;
use zip::ZipArchive;

use crate::pins::Registry;
use crate::{At, Corpus, Error};

/// The files of a package that hold libraries, by path.
type Members = BTreeMap<String, Vec<u8>>;

/// Writes the distinct libraries of a package one after another, in the order of their files' paths.
pub(crate) fn unpack(corpus: &Corpus, package: &Path, out: &mut impl Write, out_path: &Path) -> Result<(), Error> {
    let mut members = members(corpus, package).at(package)?;
    for (_, bytes) in members.iter_mut().filter(|(path, _)| path.ends_with(".h")) {
        *bytes = array_bytes(bytes);
    }
    for &member in corpus.members {
        if !members.iter().any(|(path, bytes)| path.ends_with(member) && !libraries(bytes).is_empty()) {
            return Err(Error::NoLibrary { package: corpus.package(), member });
        }
    }
    let mut seen = BTreeSet::new();
    for library in members.values().flat_map(|bytes| libraries(arm64_slice(bytes).unwrap_or(bytes))) {
        if seen.insert(library) {
            out.write_all(library).at(out_path)?;
        }
    }
    Ok(())
}

fn members(corpus: &Corpus, package: &Path) -> io::Result<Members> {
    let file = BufReader::new(File::open(package)?);
    if corpus.registry == Registry::Crate {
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

fn keep(corpus: &Corpus, members: &mut Members, path: String, mut contents: impl Read) -> io::Result<()> {
    if corpus.members.iter().any(|end| path.ends_with(end)) {
        contents.read_to_end(members.entry(path).or_default())?;
    }
    Ok(())
}

/// The bytes of all the C arrays in a header that `xxd -i` made.
fn array_bytes(header: &[u8]) -> Vec<u8> {
    let words = header.split(|byte| !byte.is_ascii_alphanumeric());
    let digits = words.filter_map(|word| str::from_utf8(word.strip_prefix(b"0x")?).ok());
    digits.filter_map(|digits| u8::from_str_radix(digits, 16).ok()).collect()
}

/// The Apple Silicon part of a universal binary, whose other part has the same shaders again.
fn arm64_slice(binary: &[u8]) -> Option<&[u8]> {
    let (words, _) = binary.strip_prefix(&[0xca, 0xfe, 0xba, 0xbe])?.as_chunks();
    let (count, slices) = words.split_first()?;
    let slices = slices.as_chunks::<5>().0.iter().take(u32::from_be_bytes(*count) as usize);
    let mut slices = slices.map(|slice| slice.map(|word| u32::from_be_bytes(word) as usize));
    let [_, _, offset, size, _] = slices.find(|&[processor, ..]| processor == 0x0100_000c)?;
    binary.get(offset..)?.get(..size)
}

/// Each metallib in a binary: the magic, then a size within which its four sections lie.
fn libraries(binary: &[u8]) -> Vec<&[u8]> {
    let library_at = |start: usize| {
        let (words, _) = binary.get(start..start + 88)?.as_chunks::<8>();
        let word = |index: usize| u64::from_le_bytes(words[index]);
        let inside = |index: usize| word(index) >= 88 && word(index).saturating_add(word(index + 1)) <= word(2);
        binary[start..].get(..usize::try_from(word(2)).ok()?).filter(|_| [3, 5, 7, 9].into_iter().all(inside))
    };
    let (mut found, mut end) = (Vec::new(), 0);
    for start in memchr::memmem::find_iter(binary, b"MTLB") {
        if let Some(library) = library_at(start).filter(|_| start >= end) {
            found.push(library);
            end = start + library.len();
        }
    }
    found
}
