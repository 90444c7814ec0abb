//! Turns a module into a metallib with Apple's tools.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::Error;

const METALLIB_MAGIC: &[u8] = b"MTLB";
const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";
/// Apple's tools put a header with this magic number before bitcode.
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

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
        if module.starts_with(METALLIB_MAGIC) {
            return Ok(module.into());
        }
        let folder = tempfile::tempdir()?;
        let [text, bitcode, library] = ["module.ll", "module.air", "module.metallib"].map(|it| folder.path().join(it));
        if module.starts_with(BITCODE_MAGIC) || module.starts_with(WRAPPER_MAGIC) {
            fs::write(&bitcode, module)?;
        } else {
            fs::write(&text, module)?;
            self.run("metal-as", &text, &bitcode)?;
        }
        self.run("metallib", &bitcode, &library)?;
        Ok(fs::read(library)?.into())
    }

    /// The version of the Metal compiler. It fails if a tool that [`Self::metallib`] runs is missing.
    pub fn version(&self) -> Result<String, Error> {
        for tool in ["metal-as", "metallib"] {
            if !output_of(self.command().args(["--find", tool]))?.status.success() {
                return Err(Error::NoTool(tool.to_owned()));
            }
        }
        let printed = output_of(self.command().args(["metal", "--version"]))?.stdout;
        Ok(String::from_utf8_lossy(&printed).lines().next().unwrap_or_default().to_owned())
    }

    fn run(&self, tool: &str, input: &Path, output: &Path) -> Result<(), Error> {
        let result = output_of(self.command().arg(tool).arg(input).arg("-o").arg(output))?;
        if result.status.success() {
            return Ok(());
        }
        let message = String::from_utf8_lossy(&result.stderr).trim().to_owned();
        Err(Error::Compile { tool: tool.to_owned(), message })
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["-sdk", "macosx"]).stdin(Stdio::null());
        command
    }
}

fn output_of(command: &mut Command) -> Result<Output, Error> {
    command.output().map_err(|error| Error::NoXcrun(error.to_string()))
}
