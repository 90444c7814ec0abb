//! Validates SPIR-V in a process of its own, since the validator is C++ that a broken module may crash or stall.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use airdiff_tools::{Capture, Ending, finish};
use spirv_tools::TargetEnv;
use spirv_tools::val::Validator;
use spirv_tools::val::compiled::CompiledValidator;

use crate::bad_spirv::BadSpirv;
use crate::interface::Interface;

/// The most bytes in a module or its metadata.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// The time to validate a module. It is airdiff's own work, so a short `--deadline` does not cut it.
const DEADLINE: Duration = Duration::from_secs(120);
/// The most characters of the validator's complaint that are kept.
const COMPLAINT_LENGTH: usize = 600;

/// Starts the processes that validate.
#[derive(Clone)]
pub struct Inspector(Arc<dyn Fn() -> Command + Send + Sync>);

/// A module that is valid for Vulkan 1.2.
#[derive(Clone, Debug)]
pub(super) struct Inspected {
    pub spirv: Vec<u32>,
    pub interface: Interface,
}

impl Inspector {
    /// `command` makes a process that prints what [`inspect_file`] gives for a further argument.
    pub fn new(command: impl Fn() -> Command + Send + Sync + 'static) -> Self {
        Self(Arc::new(command))
    }

    /// Reads and validates a file, or says what is wrong with it.
    pub(super) fn inspect(&self, path: &Path) -> Result<Inspected, BadSpirv> {
        let spirv = read_words(path)?;
        let mut command = self.0();
        command.arg("--").arg(path);
        let interface = match finish(&mut command, Capture::Everything, DEADLINE)
            .map_err(|error| BadSpirv::NoValidator(error.to_string()))?
        {
            Ending::Exited { status, printed } => {
                let answer = printed.lines().last().and_then(|line| serde_json::from_str(line).ok());
                answer.unwrap_or_else(|| Err(BadSpirv::KillsValidator(status.to_string())))
            }
            Ending::Late | Ending::Flooded => Err(BadSpirv::StallsValidator),
        }?;
        Ok(Inspected { spirv, interface })
    }
}

/// The work of an [`Inspector`]'s process: a line of JSON with the module's interface, or with what is wrong with it.
pub fn inspect_file(path: &Path) -> String {
    serde_json::json!(read_words(path).and_then(|words| validate(&words))).to_string()
}

fn validate(words: &[u32]) -> Result<Interface, BadSpirv> {
    if let Err(error) = CompiledValidator::with_env(TargetEnv::Vulkan_1_2).validate(words, None) {
        let complaint = match &error.diagnostic {
            Some(diagnostic) => format!("{} {}", diagnostic.message.trim(), diagnostic.notes.trim()),
            None => error.to_string(),
        };
        let complaint: String = complaint.trim_end().chars().take(COMPLAINT_LENGTH).collect();
        return Err(BadSpirv::Invalid(complaint));
    }
    Interface::of(&rspirv::dr::load_words(words).map_err(|error| BadSpirv::Unparsable(error.to_string()))?)
}

/// The words of a binary module, which may have either byte order.
fn read_words(path: &Path) -> Result<Vec<u32>, BadSpirv> {
    let bytes = read_output(path).map_err(|error| BadSpirv::Unreadable(error.to_string()))?;
    let (words, rest) = bytes.as_chunks();
    let decode = match words.first() {
        Some(&first) if u32::from_le_bytes(first) == spirv::MAGIC_NUMBER => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == spirv::MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err(BadSpirv::NotBinary),
    };
    if !rest.is_empty() {
        return Err(BadSpirv::CutOff);
    }
    Ok(words.iter().copied().map(decode).collect())
}

/// Reads what another program left at a path, which may be a pipe that nobody writes to, or a file of any size.
pub(super) fn read_output(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is not a file of at most {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
