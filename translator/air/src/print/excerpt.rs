//! Prints the start of a type, constant or instruction, for a message.

use std::fmt::{self, Write};

use super::body::BodyPrinter;
use super::printer::Printer;
use crate::ir::{BlockId, ConstId, Function, InstId, Module, TypeId};

const MAX_BYTES: usize = 160;

/// The start of a type, for a message.
pub fn ty(module: &Module, ty: TypeId) -> String {
    excerpt(module, |printer| printer.ty(ty))
}

/// The start of a constant, for a message.
pub fn constant(module: &Module, id: ConstId) -> String {
    excerpt(module, |printer| printer.typed_constant(id))
}

/// The start of an instruction, for a message.
pub fn instruction(module: &Module, function: &Function, id: InstId) -> String {
    excerpt(module, |printer| BodyPrinter::new(printer, function).instruction(id, None))
}

/// The start of a block's terminator, for a message.
pub fn terminator(module: &Module, function: &Function, block: BlockId) -> String {
    excerpt(module, |printer| BodyPrinter::new(printer, function).terminator(&function.blocks[block].terminator))
}

fn excerpt(module: &Module, print: impl FnOnce(&mut Printer<'_>) -> fmt::Result) -> String {
    let mut excerpt = Excerpt::default();
    let mut printer = Printer::new(module, &mut excerpt);
    // A message has no definitions for the names of types to refer to.
    printer.spells_out_types = true;
    let is_cut = print(&mut printer).is_err();
    if is_cut {
        excerpt.text.push_str("...");
    }
    excerpt.text
}

/// Takes the start of one line, then fails, which also stops the printer from going any deeper.
#[derive(Default)]
struct Excerpt {
    text: String,
}

impl Write for Excerpt {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for c in text.chars() {
            if c == '\n' || self.text.len() >= MAX_BYTES {
                return Err(fmt::Error);
            }
            self.text.push(c);
        }
        Ok(())
    }
}
