//! Decides whether a path may be written.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;

/// How much of a file is searched for a [`Signature::Text`]. A function's name may come before it.
const SEARCHED_BYTES: usize = 1 << 20;

/// The first words of the header of airlift's SPIR-V.
const SPIRV_HEADER: [[u8; 4]; 3] = {
    let version_1_5: u32 = 0x0001_0500;
    // The high half is the id that Khronos has registered for the tool.
    let generator_rspirv: u32 = 15 << 16;
    [spirv::MAGIC_NUMBER.to_le_bytes(), version_1_5.to_le_bytes(), generator_rspirv.to_le_bytes()]
};

/// airlift's SPIR-V. A file that is cut off must have the whole magic number.
pub const SPIRV: Signature<'static> = Signature::StartOrPart(SPIRV_HEADER.as_flattened(), SPIRV_HEADER[0].len());

/// Why a path may not be written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum Refusal {
    #[error("{} is in the way, and is not this command's earlier output; move it, or write elsewhere", .0.display())]
    Foreign(PathBuf),
    #[error("cannot write {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}

/// What tells one kind of output from other files. It must also fit what earlier releases wrote.
#[derive(Clone, Copy, Debug)]
pub enum Signature<'a> {
    /// The file starts with these bytes.
    Start(&'a [u8]),
    /// It starts with these bytes, or it was cut off within them after at least this many.
    StartOrPart(&'a [u8], usize),
    /// It has this text near its start.
    Text(&'a str),
    /// It starts with a JSON object that has all these keys.
    Keys(&'a [&'a str]),
}

impl Signature<'_> {
    /// Whether a path leads to a file that is not empty and has this signature.
    pub fn matches(self, path: &Path) -> bool {
        // Reading a pipe could wait for ever.
        let has_contents = path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        has_contents && File::open(path).and_then(|file| self.is_in(file)).unwrap_or(false)
    }

    fn is_in(self, file: File) -> io::Result<bool> {
        Ok(match self {
            Self::Start(start) => first_bytes(file, start.len())? == start,
            Self::StartOrPart(start, least) => {
                let found = first_bytes(file, start.len())?;
                found.len() >= least && start.starts_with(&found)
            }
            Self::Text(text) => String::from_utf8_lossy(&first_bytes(file, SEARCHED_BYTES)?).contains(text),
            Self::Keys(keys) => {
                // Only the first value is read, so this also serves for a file with one on each line.
                let mut json = serde_json::Deserializer::from_reader(BufReader::new(file));
                let object = HashMap::<String, IgnoredAny>::deserialize(&mut json)?;
                keys.iter().all(|&key| object.contains_key(key))
            }
        })
    }
}

fn first_bytes(file: File, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Fails if writing to a path would destroy anything but a file with this signature.
pub fn claim(path: &Path, signature: Signature<'_>) -> Result<(), Refusal> {
    claim_if(path, || signature.matches(path))
}

/// Like [`claim`], for a file that takes more than a signature to recognise.
///
/// A link is judged by what it leads to. An empty file, as from `mktemp`, has nothing to lose, and nor has a pipe
/// or a device such as `/dev/null`.
pub fn claim_if(path: &Path, is_own: impl FnOnce() -> bool) -> Result<(), Refusal> {
    let is_free = match path.metadata() {
        Ok(file) if file.is_file() => file.len() == 0 || is_own(),
        Ok(other) => !other.is_dir() && !is_disk(&other),
        Err(error) if error.kind() == io::ErrorKind::NotFound => true,
        Err(source) => return Err(Refusal::Io { path: path.into(), source }),
    };
    if is_free { Ok(()) } else { Err(Refusal::Foreign(path.into())) }
}

#[cfg(unix)]
fn is_disk(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type())
}

#[cfg(not(unix))]
fn is_disk(_: &fs::Metadata) -> bool {
    false
}

/// The entries of a folder whose names pass a test, in order. It serves to claim files whose names are known
/// only by their form until the work is done. A folder that does not exist yet has none.
pub fn existing(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>, Refusal> {
    match list(folder, is_wanted) {
        Ok(paths) => Ok(paths),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(source) => Err(Refusal::Io { path: folder.into(), source }),
    }
}

fn list(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    // The empty path stands for the current folder.
    for entry in fs::read_dir(Path::new(".").join(folder))? {
        let name = entry?.file_name();
        if name.to_str().is_some_and(&is_wanted) {
            paths.push(folder.join(name));
        }
    }
    paths.sort();
    Ok(paths)
}
