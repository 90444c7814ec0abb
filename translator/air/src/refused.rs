//! What can still be said of a module that is refused: its entry points, and its text.

use std::fmt;

use crate::entry::{Entry, FunctionKind};
use crate::error::{Error, ErrorKind, Result};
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
            None => return Ok(Disassembly(Form::Whole(module))),
        },
        Err(error) if error.kind() == ErrorKind::Invalid => return Err(error),
        Err(refusal) => refusal,
    };
    if !bitcode::is_bitcode(bytes) {
        return Ok(Disassembly(Form::Text(text::Text::decode(bytes).characters.into_owned(), refusal)));
    }
    let module = bitcode::parse(bytes)?.module;
    // The module does not verify, but the printer has to be able to walk its constants.
    verify::constant_sizes(&module)?;
    Ok(Disassembly(Form::Part(module, refusal)))
}

/// What [`disassemble`] gives. A module's text may be far larger than the module, so it is made as it is written.
#[derive(Debug)]
pub struct Disassembly(Form);

#[derive(Debug)]
enum Form {
    Whole(Module),
    /// What could be read of refused bitcode.
    Part(Module, Error),
    /// Refused text.
    Text(String, Error),
}

impl Disassembly {
    /// The verified module, or why it is refused.
    pub fn into_whole_module(self) -> Result<Module> {
        match self.0 {
            Form::Whole(module) => Ok(module),
            Form::Part(_, refusal) | Form::Text(_, refusal) => Err(refusal),
        }
    }
}

impl fmt::Display for Disassembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Whole(module) => module.fmt(f),
            Form::Part(module, refusal) => {
                let reason = refusal.to_string().replace(char::is_control, " ");
                writeln!(f, "; This text is not the whole module, which is refused: {reason}")?;
                module.fmt(f)
            }
            Form::Text(text, _) => f.write_str(text),
        }
    }
}
