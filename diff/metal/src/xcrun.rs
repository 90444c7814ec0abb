//! Turns a module into a metallib with Apple's tools.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Error;

/// Apple's `xcrun`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Xcrun {
    /// The program to run.
    pub program: PathBuf,
}

impl Default for Xcrun {
    fn default() -> Self {
        Self { program: "xcrun".into() }
    }
}

impl Xcrun {
    /// A metallib as it is, bitcode linked into one, or LLVM text assembled and linked. Nothing is optimised.
    pub fn metallib<'a>(&self, module: &'a [u8]) -> Result<Cow<'a, [u8]>, Error> {
        if module.starts_with(b"MTLB") {
            return Ok(module.into());
        }
        let folder = tempfile::tempdir()?;
        let [text, bitcode, library] = ["module.ll", "module.air", "module.metallib"].map(|it| folder.path().join(it));
        if module.starts_with(b"BC\xc0\xde") || module.starts_with(b"\xde\xc0\x17\x0b") {
            fs::write(&bitcode, module)?;
        } else {
            fs::write(&text, module.strip_prefix("\u{feff}".as_bytes()).unwrap_or(module))?;
            self.run("metal-as", &text, &bitcode)?;
        }
        self.run("metallib", &bitcode, &library)?;
        Ok(fs::read(library)?.into())
    }

    fn run(&self, tool: &'static str, input: &Path, output: &Path) -> Result<(), Error> {
        let mut command = Command::new(&self.program);
        command.args(["-sdk", "macosx", tool]).arg(input).arg("-o").arg(output).stdin(Stdio::null());
        let result = command.output().map_err(Error::NoXcrun)?;
        if result.status.success() {
            return Ok(());
        }
        Err(Error::Compile { tool, message: String::from_utf8_lossy(&result.stderr).trim().to_owned() })
    }
}
