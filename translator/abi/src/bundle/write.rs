//! Writes a bundle.

use std::fs;
use std::path::Path;

use airlift_files::{Refusal, SPIRV, Signature, claim};
use serde::Serialize;

use super::{Bundle, BundleError, File, Function, Manifest, inside, sha256};
use crate::{Profile, Reflection};

const PROFILE: &str = "profile.json";

impl Bundle {
    /// Claims the files of a bundle whose functions have these stems.
    #[doc(hidden)]
    pub fn claim<'a>(folder: &Path, stems: impl IntoIterator<Item = &'a str>) -> Result<(), Refusal> {
        claim(&folder.join(Self::MANIFEST), Signature::Keys(&["format", "translator", "source_sha256", "functions"]))?;
        claim(&folder.join(PROFILE), Signature::Keys(&["name", "features", "limits", "workarounds"]))?;
        for stem in stems {
            let [spirv, reflection] = file_names(stem).map(|name| folder.join(name));
            claim(&spirv, SPIRV)?;
            claim(&reflection, Signature::Keys(&["format", "function", "stage", "tier", "rejections"]))?;
        }
        Ok(())
    }

    /// Starts a bundle in a folder. It has no manifest until [`Bundle::finish`].
    #[doc(hidden)]
    pub fn create(folder: &Path, source: &[u8], profile: &Profile, translator: &str) -> Result<Self, BundleError> {
        fs::create_dir_all(folder).map_err(|error| BundleError::Io { path: folder.to_owned(), error })?;
        let manifest = Manifest {
            format: Self::FORMAT,
            translator: translator.to_owned(),
            source_sha256: sha256(source),
            profile: write_json(folder, PROFILE, profile)?,
            functions: Vec::new(),
        };
        Ok(Self { folder: folder.to_owned(), manifest })
    }

    /// Writes a function as `STEM.spv` and `STEM.reflection.json`.
    #[doc(hidden)]
    pub fn add(&mut self, name: &str, stem: &str, spirv: &[u32], reflection: &Reflection) -> Result<(), BundleError> {
        let bytes: Vec<u8> = spirv.iter().flat_map(|word| word.to_le_bytes()).collect();
        let [spirv_file, reflection_file] = file_names(stem);
        let mut function = Function {
            name: name.to_owned(),
            spirv: write(&self.folder, &spirv_file, &bytes)?,
            reflection: write_json(&self.folder, &reflection_file, reflection)?,
            seal: String::new(),
        };
        function.seal = self.seal(&function);
        self.manifest.functions.push(function);
        Ok(())
    }

    /// Writes the manifest.
    #[doc(hidden)]
    pub fn finish(mut self) -> Result<Self, BundleError> {
        self.manifest.functions.sort_by(|a, b| a.name.cmp(&b.name));
        write_json(&self.folder, Self::MANIFEST, &self.manifest)?;
        Ok(self)
    }
}

/// The names of a function's SPIR-V and of its reflection.
fn file_names(stem: &str) -> [String; 2] {
    [format!("{stem}.spv"), format!("{stem}.reflection.json")]
}

fn write(folder: &Path, name: &str, bytes: &[u8]) -> Result<File, BundleError> {
    let path = inside(folder, name)?;
    airlift_files::write(&path, bytes).map_err(|error| BundleError::Io { path, error })?;
    Ok(File { file: name.to_owned(), sha256: sha256(bytes) })
}

fn write_json(folder: &Path, name: &str, value: &impl Serialize) -> Result<File, BundleError> {
    let text =
        serde_json::to_string_pretty(value).map_err(|error| BundleError::Json { path: folder.join(name), error })?;
    write(folder, name, (text + "\n").as_bytes())
}
