//! Ahead-of-time bundles: a folder of SPIR-V and reflection, with a manifest of hashes.
//!
//! Each function has a seal, a hash over its two files, the source library, the profile and the
//! translator's version. So neither a file nor a line of the manifest can be taken from another
//! build unnoticed. A seal is not a signature: it stops mistakes, not forgery.

#[cfg(feature = "write")]
mod write;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Profile, Reflection, ReflectionError};

/// Why a bundle cannot be written or trusted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant and fields")]
pub enum BundleError {
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    #[error("{}: {error}", path.display())]
    Json { path: PathBuf, error: serde_json::Error },
    #[error(transparent)]
    Reflection(#[from] ReflectionError),
    #[error("the bundle has format {0}, and this program reads formats up to {newest}", newest = Bundle::FORMAT)]
    NewerFormat(u32),
    #[error("the manifest names the file {0:?}, which is not directly in the bundle's folder")]
    FileName(String),
    #[error("{} does not match the manifest", .0.display())]
    Altered(PathBuf),
    #[error("the manifest's entry for {0:?} belongs to another source, profile or translator")]
    Seal(String),
    #[error("the bundle was made from another source")]
    Source,
    #[error("the bundle has no function {0:?}")]
    NoFunction(String),
}

/// A file in the bundle's folder, by name and hash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct File {
    file: String,
    sha256: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Function {
    name: String,
    spirv: File,
    reflection: File,
    seal: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    translator: String,
    source_sha256: String,
    profile: File,
    functions: Vec<Function>,
}

/// A folder of translated functions. Files are checked against the manifest whenever they are read.
#[derive(Clone, Debug)]
pub struct Bundle {
    folder: PathBuf,
    manifest: Manifest,
}

impl Bundle {
    /// The newest format version.
    pub const FORMAT: u32 = 1;
    /// The name of the manifest in the folder.
    pub const MANIFEST: &str = "manifest.json";

    /// Reads the manifest, and checks that each of its entries belongs to it.
    pub fn open(folder: impl Into<PathBuf>) -> Result<Self, BundleError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let folder = folder.into();
        let path = folder.join(Self::MANIFEST);
        let bytes = fs::read(&path).map_err(|error| BundleError::Io { path: path.clone(), error })?;
        // The version comes first, since a newer format need not have today's keys.
        let Version { format } = parse(&path, &bytes)?;
        if format > Self::FORMAT {
            return Err(BundleError::NewerFormat(format));
        }
        let bundle = Self { folder, manifest: parse(&path, &bytes)? };
        match bundle.manifest.functions.iter().find(|function| function.seal != bundle.seal(function)) {
            Some(function) => Err(BundleError::Seal(function.name.clone())),
            None => Ok(bundle),
        }
    }

    /// The version of airlift that made it.
    pub fn translator(&self) -> &str {
        &self.manifest.translator
    }

    /// The profile that it was made for.
    pub fn profile(&self) -> Result<Profile, BundleError> {
        parse(&self.folder.join(&self.manifest.profile.file), &self.read(&self.manifest.profile)?)
    }

    /// The names of its functions.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.manifest.functions.iter().map(|function| function.name.as_str())
    }

    /// The SPIR-V and reflection of a function.
    pub fn load(&self, name: &str) -> Result<(Vec<u32>, Reflection), BundleError> {
        let function = self.manifest.functions.iter().find(|function| function.name == name);
        let function = function.ok_or_else(|| BundleError::NoFunction(name.to_owned()))?;
        let spirv = self.read(&function.spirv)?;
        let (words, _) = spirv.as_chunks();
        let reflection = self.read(&function.reflection)?;
        let reflection = Reflection::from_json(&String::from_utf8_lossy(&reflection))?;
        Ok((words.iter().copied().map(u32::from_le_bytes).collect(), reflection))
    }

    /// Checks every file.
    pub fn check(&self) -> Result<(), BundleError> {
        for function in &self.manifest.functions {
            self.read(&function.spirv)?;
            self.read(&function.reflection)?;
        }
        self.read(&self.manifest.profile)?;
        Ok(())
    }

    /// Checks that it was made from the library with these bytes.
    pub fn check_source(&self, source: &[u8]) -> Result<(), BundleError> {
        if sha256(source) == self.manifest.source_sha256 { Ok(()) } else { Err(BundleError::Source) }
    }

    fn seal(&self, function: &Function) -> String {
        let Manifest { translator, source_sha256, profile, .. } = &self.manifest;
        let Function { name, spirv, reflection, .. } = function;
        let parts = [translator, source_sha256, &profile.sha256, &spirv.sha256, &reflection.sha256, name];
        sha256(parts.map(String::as_str).join("\n").as_bytes())
    }

    /// The contents of a file, if they are as the manifest says.
    fn read(&self, file: &File) -> Result<Vec<u8>, BundleError> {
        let path = inside(&self.folder, &file.file)?;
        match fs::read(&path) {
            Ok(bytes) if sha256(&bytes) == file.sha256 => Ok(bytes),
            Ok(_) => Err(BundleError::Altered(path)),
            Err(error) => Err(BundleError::Io { path, error }),
        }
    }
}

/// The path of a file of the bundle. A manifest must not lead out of its folder.
fn inside(folder: &Path, name: &str) -> Result<PathBuf, BundleError> {
    let is_plain = Path::new(name).file_name().is_some_and(|last| last == name);
    if is_plain { Ok(folder.join(name)) } else { Err(BundleError::FileName(name.to_owned())) }
}

fn parse<'a, T: Deserialize<'a>>(path: &Path, bytes: &'a [u8]) -> Result<T, BundleError> {
    serde_json::from_slice(bytes).map_err(|error| BundleError::Json { path: path.to_owned(), error })
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
