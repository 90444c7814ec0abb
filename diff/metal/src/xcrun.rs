//! Turns a module into a metallib with Apple's tools.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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
            // An editor may have saved the text with a byte-order mark or as UTF-16, and the assembler takes neither.
            let (decoded, _, _) = encoding_rs::UTF_8.decode(module);
            fs::write(&text, decoded.as_bytes())?;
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
