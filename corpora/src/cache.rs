//! The folder that keeps each corpus as one file.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use sha2::{Digest, Sha256};

use crate::download::download;
use crate::error::{At, Error};
use crate::pins::Corpus;
use crate::unpack::unpack;

/// A folder outside the checkout that keeps downloaded corpora. A copy of it works without a network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    /// The environment variable that names the folder.
    pub const VARIABLE: &str = "AIRDIFF_CACHE";

    /// The cache in this folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// The user's cache: `$AIRDIFF_CACHE`, or else `airdiff` in `$XDG_CACHE_HOME` or `~/.cache`.
    pub fn from_environment() -> Result<Self, Error> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let folder = if let Some(folder) = variable(Self::VARIABLE) {
            folder
        } else if let Some(caches) = variable("XDG_CACHE_HOME") {
            caches.join("airdiff")
        } else {
            let home = env::home_dir().ok_or(Error::NoCache { variable: Self::VARIABLE })?;
            home.join(".cache").join("airdiff")
        };
        Ok(Self::at(path::absolute(&folder).at(folder)?))
    }

    /// Its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file of a corpus, if it has been fetched and is undamaged. All of it is read to tell.
    pub fn get(&self, corpus: &Corpus) -> Option<PathBuf> {
        let file = self.file(corpus);
        let is_undamaged = hash(&file).is_ok_and(|found| found == corpus.unpacked_sha256);
        is_undamaged.then_some(file)
    }

    /// Whether there is a file for a corpus, though it may be damaged.
    pub fn has_file(&self, corpus: &Corpus) -> bool {
        self.file(corpus).exists()
    }

    /// The file of a corpus, which is downloaded first if it is missing or damaged. It appears whole or not at all.
    pub fn fetch(&self, corpus: &Corpus) -> Result<PathBuf, Error> {
        self.fetch_with(corpus, download)
    }

    /// Like [`Cache::fetch`], with a function that puts the package in an empty folder and returns its file.
    fn fetch_with(
        &self,
        corpus: &Corpus,
        download: impl FnOnce(&Corpus, &Path) -> Result<PathBuf, Error>,
    ) -> Result<PathBuf, Error> {
        if let Some(file) = self.get(corpus) {
            return Ok(file);
        }
        fs::create_dir_all(&self.folder).at(&self.folder)?;
        let lock_path = self.folder.join(format!(".{}.lock", corpus.name));
        let lock = File::create(&lock_path).at(lock_path)?;
        // The lock only saves a second process the download, so a file system without locks will do.
        let _ = lock.lock();
        // Another process may have fetched it while this one waited.
        if let Some(file) = self.get(corpus) {
            return Ok(file);
        }

        // The scratch folder is inside the cache, so that the finished file can be renamed into its place.
        let scratch = tempfile::tempdir_in(&self.folder).at(&self.folder)?;
        let file = self.file(corpus);
        let package = match download(corpus, scratch.path()) {
            Ok(package) => package,
            Err(error) if self.has_file(corpus) => return Err(Error::Damaged { path: file, source: Box::new(error) }),
            Err(error) => return Err(error),
        };
        check_hash(&package, corpus.sha256, corpus.package())?;

        let partial = scratch.path().join("partial");
        let mut out = File::create(&partial).at(&partial)?;
        unpack(corpus, &package, &mut out, &partial)?;
        out.sync_all().at(&partial)?;
        check_hash(&partial, corpus.unpacked_sha256, format!("the library in {}", corpus.package()))?;
        fs::rename(&partial, &file).at(&file)?;
        Ok(file)
    }

    /// Where a corpus is kept. The name has the package's hash in it, so a new pin never meets an old file.
    fn file(&self, corpus: &Corpus) -> PathBuf {
        self.folder.join(format!("{}-{:.12}.metallib", corpus.name, corpus.sha256))
    }
}

/// Fails unless a file has its pinned hash. `package` is what the message calls the file.
fn check_hash(file: &Path, pinned: &'static str, package: String) -> Result<(), Error> {
    let found = hash(file).at(file)?;
    if found == pinned { Ok(()) } else { Err(Error::Hash { package, found, pinned }) }
}

fn hash(file: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut io::BufReader::with_capacity(1 << 16, File::open(file)?), &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::{Cache, Corpus, Digest, Error, File, Path, PathBuf, Sha256, fs, hash};

    fn offline() -> Error {
        Error::Download { client: "test", package: String::new(), message: String::new() }
    }

    /// A metallib of 100 bytes, whose last twelve are `fill`.
    fn library(fill: u8) -> Vec<u8> {
        // Room for the magic and versions, the size, and the offset and length of each section.
        let header = [0, 0, 100, 88, 4, 92, 0, 92, 0, 92, 8].map(u64::to_le_bytes).concat();
        [b"MTLB", &header[4..], &[fill; 12]].concat()
    }

    /// A corpus whose crate has these files, and that crate.
    fn package(folder: &Path, files: &[(&str, Vec<u8>)]) -> (Corpus, PathBuf) {
        let path = folder.join("package.crate");
        let mut tar = tar::Builder::new(GzEncoder::new(File::create(&path).unwrap(), Compression::fast()));
        for (name, bytes) in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            tar.append_data(&mut header, name, bytes.as_slice()).unwrap();
        }
        tar.into_inner().unwrap().finish().unwrap();
        let sha256 = hash(&path).unwrap().leak();
        let unpacked_sha256 = format!("{:x}", Sha256::digest([library(1), library(2), library(3)].concat())).leak();
        (Corpus { sha256, unpacked_sha256, members: &["a.bin", "b.h"], ..*Corpus::named("gfx").unwrap() }, path)
    }

    /// A C header with these bytes as an array.
    fn header(bytes: &[u8]) -> Vec<u8> {
        let numbers: String = bytes.iter().map(|byte| format!("0x{byte:02x}, ")).collect();
        format!("const char x[] = {{\n{numbers}}};\nconst int x_len = 100;\n").into_bytes()
    }

    #[test]
    fn libraries_are_carved_out_of_binaries_and_headers_once() {
        let folder = tempfile::tempdir().unwrap();
        let binary = [b"MTLB is no library".to_vec(), library(1), vec![7; 3], library(2), library(1)].concat();
        let files = [("x/b.h", header(&library(3))), ("x/a.bin", binary), ("x/other", library(4))];
        let (corpus, file) = package(folder.path(), &files);
        let cache = Cache::at(folder.path().join("cache"));
        let path = cache.fetch_with(&corpus, |_, _| Ok(file)).unwrap();
        assert_eq!(fs::read(&path).unwrap(), [library(1), library(2), library(3)].concat());
        assert_eq!(cache.fetch_with(&corpus, |_, _| panic!("downloaded twice")).unwrap(), path);
    }

    #[test]
    fn a_folder_gives_the_libraries_of_all_its_files() {
        let folder = tempfile::tempdir().unwrap();
        let first = [library(1), library(2)].concat();
        let files = [("x/b.so", library(3)), ("x/a.so", first), ("x/none", vec![1]), ("y/x/c.so", library(4))];
        let (corpus, file) = package(folder.path(), &files);
        let cache = Cache::at(folder.path().join("cache"));
        let path = cache.fetch_with(&Corpus { members: &["x/"], ..corpus }, |_, _| Ok(file)).unwrap();
        assert_eq!(fs::read(&path).unwrap(), [library(1), library(2), library(3)].concat());
    }

    #[test]
    fn a_damaged_corpus_is_fetched_again() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("x/a.bin", [library(1), library(2)].concat()), ("x/b.h", header(&library(3)))];
        let (corpus, file) = package(folder.path(), &files);
        let cache = Cache::at(folder.path().join("cache"));
        let fetch = || cache.fetch_with(&corpus, |_, _| Ok(file.clone())).unwrap();
        let path = fetch();
        let whole = fs::read(&path).unwrap();
        let flipped = [&whole[..150], &[whole[150] ^ 1], &whole[151..]].concat();
        for damaged in [&flipped[..], &whole[..200], &[], &[&whole[..], &[0]].concat()] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(cache.get(&corpus), None);
            assert!(matches!(cache.fetch_with(&corpus, |_, _| Err(offline())), Err(Error::Damaged { .. })));
            assert_eq!(fs::read(fetch()).unwrap(), whole);
        }
    }

    #[test]
    fn a_bad_package_leaves_nothing_in_the_cache() {
        let folder = tempfile::tempdir().unwrap();
        let (corpus, file) = package(folder.path(), &[("x/a.bin", library(1)), ("x/b.h", header(&[1, 2]))]);
        let cache = Cache::at(folder.path().join("cache"));
        let tampered = Corpus { sha256: Corpus::ALL[0].sha256, ..corpus };
        assert!(matches!(cache.fetch_with(&tampered, |_, _| Ok(file.clone())), Err(Error::Hash { .. })));
        assert!(matches!(cache.fetch_with(&corpus, |_, _| Ok(file)), Err(Error::NoLibrary { member: "b.h", .. })));
        assert_eq!(cache.get(&tampered), None);
        assert_eq!(cache.get(&corpus), None);
    }
}
