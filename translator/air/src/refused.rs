//! What can still be said of a module that is refused: its entry points, and its text.

use crate::entry::{Entry, Stage};
use crate::error::{ErrorKind, Result};
use crate::{bitcode, limits, text};

/// The stage and name of each entry point of a module that [`read`](crate::read) refuses.
pub(crate) fn entry_points(bytes: &[u8]) -> Result<Vec<(Stage, String)>> {
    if !bitcode::is_bitcode(bytes) {
        return text::entry_points(bytes);
    }
    let module = bitcode::parse(bytes)?.module;
    Ok(Entry::list(&module).into_iter().map(|(stage, id)| (stage, module.functions[id].name.clone())).collect())
}

/// One module, bitcode or LLVM text, as LLVM text. It may be one that [`read`](crate::read) refuses.
///
/// Refused text stays as it is. Refused bitcode starts with a comment that gives the reason, since it is
/// not whole: an instruction that the IR lacks becomes a call of a function named after it, and any other
/// such thing is left out.
pub fn disassemble(bytes: &[u8]) -> Result<String> {
    limits::MODULE_BYTES.check(bytes.len())?;
    match crate::read(bytes) {
        Ok(module) => Ok(module.to_string()),
        Err(error) if error.kind() == ErrorKind::Invalid => Err(error),
        Err(error) if bitcode::is_bitcode(bytes) => {
            let reason = error.to_string().replace(char::is_control, " ");
            let module = bitcode::parse(bytes)?.module;
            Ok(format!("; This text is not the whole module, which is refused: {reason}\n{module}"))
        }
        Err(_) => Ok(String::from_utf8_lossy(&text::to_utf8(bytes)).into_owned()),
    }
}
