//! What can still be said of a module that is refused: its entry points, and its text.

use std::fmt;

use crate::entry::{Entry, FunctionKind};
use crate::error::{ErrorKind, Result};
use crate::ir::Module;
use crate::read::read;
use crate::{bitcode, limits, text, verify};

/// The kind and name of each entry point of a module that [`read()`] refuses.
pub(crate) fn entry_points(bytes: &[u8]) -> Result<Vec<(FunctionKind, String)>> {
    if !bitcode::is_bitcode(bytes) {
        return text::entry_points(bytes);
    }
    Ok(Entry::names(&bitcode::parse(bytes)?.module))
}

/// One module, bitcode or LLVM text, as LLVM text. It may be one that [`read()`] refuses.
///
/// Refused text stays as it is. Refused bitcode starts with a comment that gives the reason, since it is
/// not whole: an instruction that the IR lacks becomes a call of a function named after it, and any other
/// such thing is left out.
pub fn disassemble(bytes: &[u8]) -> Result<Disassembly> {
    limits::MODULE_BYTES.check(bytes.len())?;
    let refusal = match read(bytes) {
        // The IR lacks a refused attribute, so printing the module would drop it.
        Ok(module) => match module.refusals.values().next() {
            Some(refusal) => refusal.clone(),
            None => return Ok(Disassembly { text: String::new(), module: Some(module) }),
        },
        Err(error) if error.kind() == ErrorKind::Invalid => return Err(error),
        Err(refusal) => refusal,
    };
    if !bitcode::is_bitcode(bytes) {
        return Ok(Disassembly { text: text::Text::decode(bytes).characters.into_owned(), module: None });
    }
    let module = bitcode::parse(bytes)?.module;
    // The module does not verify, but the printer has to be able to walk its constants.
    verify::constant_sizes(&module)?;
    let reason = refusal.to_string().replace(char::is_control, " ");
    let text = format!("; This text is not the whole module, which is refused: {reason}\n");
    Ok(Disassembly { text, module: Some(module) })
}

/// What [`disassemble`] gives. A module's text may be far larger than the module, so it is made as it is written.
#[derive(Debug)]
pub struct Disassembly {
    text: String,
    /// What follows the text.
    module: Option<Module>,
}

impl fmt::Display for Disassembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        if let Some(module) = &self.module {
            module.fmt(f)?;
        }
        Ok(())
    }
}
