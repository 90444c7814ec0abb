//! Prints LLVM text with opaque pointers, which reads back as the same module.
//!
//! Nothing in the text depends on how types and constants happen to be numbered, so two modules are
//! the same exactly if they print the same. A function that does not verify still prints.

mod body;
mod constant;

use std::fmt::{self, Display, Write};

use body::BodyPrinter;
use rustc_hash::FxHashMap;

use crate::ir::{
    BlockId, ConstId, FUNCTION_CONSTANT_SECTION, FuncId, Function, GlobalId, InstId, MdOperand, Module, Type, TypeId,
};
use crate::text::is_name_byte;

/// The layout that [`Types::layout`](crate::ir::Types::layout) follows.
pub const DATA_LAYOUT: &str = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-\
                           v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-\
                           v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32";

impl Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // LLVM wants a named type defined before its use, so a first pass only finds them.
        let mut discard = Discard;
        let mut first = Printer::new(self, &mut discard);
        first.symbols()?;
        let mut printer = Printer { named: first.named, type_numbers: first.type_numbers, ..Printer::new(self, f) };
        printer.header()?;
        printer.symbols()
    }
}

/// One function as text. It uses the module's types, constants and symbols, but need not be in it.
pub fn function<'a>(module: &'a Module, function: &'a Function) -> impl Display + 'a {
    fmt::from_fn(move |f| Printer::new(module, f).function(function, None))
}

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
    let mut excerpt = Excerpt(String::new());
    let cut = print(&mut Printer { spell_out: true, ..Printer::new(module, &mut excerpt) }).is_err();
    excerpt.0 + if cut { "..." } else { "" }
}

/// Takes the start of one line, then fails, which also stops the printer from going any deeper.
struct Excerpt(String);

impl Write for Excerpt {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for c in text.chars() {
            if c == '\n' || self.0.len() >= 160 {
                return Err(fmt::Error);
            }
            self.0.push(c);
        }
        Ok(())
    }
}

struct Discard;

impl Write for Discard {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}

struct Printer<'a> {
    module: &'a Module,
    out: &'a mut dyn Write,
    /// The types that have been given a name, in order, and the place of each in that order.
    named: Vec<TypeId>,
    type_numbers: FxHashMap<TypeId, usize>,
    /// Whether no type gets a name.
    spell_out: bool,
    /// The number of each symbol that has no name.
    unnamed: FxHashMap<Symbol, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symbol {
    Global(GlobalId),
    Function(FuncId),
}

impl<'a> Printer<'a> {
    fn new(module: &'a Module, out: &'a mut dyn Write) -> Self {
        let globals = module.globals.iter().map(|(id, global)| (Symbol::Global(id), &global.name));
        let functions = module.functions.iter().map(|(id, function)| (Symbol::Function(id), &function.name));
        let unnamed =
            globals.chain(functions).filter(|symbol| symbol.1.is_empty()).map(|symbol| symbol.0).zip(0..).collect();
        Self { module, out, named: Vec::new(), type_numbers: FxHashMap::default(), spell_out: false, unnamed }
    }

    fn text(&mut self, text: &str) -> fmt::Result {
        self.out.write_str(text)
    }

    fn commas<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        for (index, item) in items.into_iter().enumerate() {
            self.text(if index == 0 { "" } else { ", " })?;
            print(self, item)?;
        }
        Ok(())
    }

    fn escaped(&mut self, text: &str, is_plain: impl Fn(u8) -> bool) -> fmt::Result {
        text.bytes().try_for_each(|byte| {
            if is_plain(byte) { self.out.write_char(byte.into()) } else { write!(self.out, "\\{byte:02X}") }
        })
    }

    fn string(&mut self, text: &str) -> fmt::Result {
        self.text("\"")?;
        self.escaped(text, |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\')?;
        self.text("\"")
    }

    fn name(&mut self, name: &str) -> fmt::Result {
        self.text("@")?;
        let is_plain = name.bytes().all(is_name_byte) && name.starts_with(|c: char| !c.is_ascii_digit());
        if is_plain { self.text(name) } else { self.string(name) }
    }

    fn symbol(&mut self, symbol: Symbol) -> fmt::Result {
        let name = match symbol {
            Symbol::Global(id) => self.module.globals.get(id).map(|global| &global.name),
            Symbol::Function(id) => self.module.functions.get(id).map(|function| &function.name),
        };
        match (self.unnamed.get(&symbol), name) {
            (Some(number), _) => write!(self.out, "@{number}"),
            (None, Some(name)) => self.name(name),
            (None, None) => self.text("@<missing>"),
        }
    }

    /// A type. A struct gets a name unless it is small, since types share their members.
    fn ty(&mut self, ty: TypeId) -> fmt::Result {
        let types = &self.module.types;
        let is_large = |fields: &[TypeId]| {
            fields.len() > 4 || fields.iter().any(|&field| types.scalar_bits(types.elements(field).0).is_none())
        };
        let is_named = match &types[ty] {
            Type::Struct { fields, .. } => is_large(fields),
            other => *other == Type::Opaque,
        };
        if !is_named || self.spell_out {
            return self.type_body(ty);
        }
        let number = *self.type_numbers.entry(ty).or_insert_with(|| {
            self.named.push(ty);
            self.named.len() - 1
        });
        write!(self.out, "%t{number}")
    }

    fn type_body(&mut self, ty: TypeId) -> fmt::Result {
        let module = self.module;
        match module.types[ty] {
            Type::Void => self.text("void"),
            Type::Int(bits) => write!(self.out, "i{bits}"),
            Type::Half => self.text("half"),
            Type::BFloat => self.text("bfloat"),
            Type::Float => self.text("float"),
            Type::Double => self.text("double"),
            Type::Opaque => self.text("opaque"),
            Type::Pointer(space) if space.0 == 0 => self.text("ptr"),
            Type::Pointer(space) => write!(self.out, "ptr addrspace({})", space.0),
            Type::Vector(element, count) => {
                write!(self.out, "<{count} x ")?;
                self.ty(element)?;
                self.text(">")
            }
            Type::Array(element, count) => {
                write!(self.out, "[{count} x ")?;
                self.ty(element)?;
                self.text("]")
            }
            Type::Struct { ref fields, packed } => {
                self.text(if packed { "<{ " } else { "{ " })?;
                self.commas(fields.iter().copied(), Self::ty)?;
                self.text(if packed { " }>" } else { " }" })
            }
        }
    }

    fn header(&mut self) -> fmt::Result {
        write!(self.out, "target datalayout = \"{DATA_LAYOUT}\"\ntarget triple = ")?;
        self.string(&self.module.triple)?;
        self.text(if self.named.is_empty() { "\n" } else { "\n\n" })?;
        let mut number = 0;
        while let Some(&ty) = self.named.get(number) {
            write!(self.out, "%t{number} = type ")?;
            self.type_body(ty)?;
            self.text("\n")?;
            number += 1;
        }
        Ok(())
    }

    /// Everything after the header.
    fn symbols(&mut self) -> fmt::Result {
        let module = self.module;
        self.text(if module.globals.is_empty() { "" } else { "\n" })?;
        module.globals.keys().try_for_each(|id| self.global(id))?;
        for (id, function) in &module.functions {
            self.text("\n")?;
            self.function(function, Some(id))?;
        }
        self.metadata()
    }

    fn global(&mut self, id: GlobalId) -> fmt::Result {
        let global = &self.module.globals[id];
        self.symbol(Symbol::Global(id))?;
        self.text(match global.init {
            None => " = external ",
            Some(_) if global.name.starts_with("llvm.") => " = appending ",
            Some(_) => " = internal ",
        })?;
        if global.space.0 != 0 {
            write!(self.out, "addrspace({}) ", global.space.0)?;
        }
        if global.section.as_deref() == Some(FUNCTION_CONSTANT_SECTION) {
            self.text("externally_initialized ")?;
        }
        self.text(if global.constant { "constant " } else { "global " })?;
        match global.init {
            Some(init) => self.typed_constant(init)?,
            None => self.ty(global.ty)?,
        }
        if let Some(section) = &global.section {
            self.text(", section ")?;
            self.string(section)?;
        }
        writeln!(self.out, ", align {}", global.align)
    }

    fn function(&mut self, function: &Function, id: Option<FuncId>) -> fmt::Result {
        self.text(if function.is_defined() { "define " } else { "declare " })?;
        self.ty(function.result)?;
        self.text(" ")?;
        match id {
            Some(id) => self.symbol(Symbol::Function(id))?,
            None => self.name(&function.name)?,
        }
        self.text("(")?;
        self.commas(function.params.iter().enumerate(), |printer, (index, param)| {
            printer.ty(param.ty)?;
            if param.no_alias {
                let is_pointer = matches!(printer.module.types[param.ty], Type::Pointer(_));
                printer.text(if is_pointer { " noalias" } else { " \"air-buffer-no-alias\"" })?;
            }
            if let Some(ty) = param.by_value {
                printer.text(" byval(")?;
                printer.ty(ty)?;
                printer.text(")")?;
                if param.by_value_align > 1 {
                    write!(printer.out, " align {}", param.by_value_align)?;
                }
            }
            if function.is_defined() { write!(printer.out, " %{index}") } else { Ok(()) }
        })?;
        self.text(")")?;
        if let Some(section) = &function.section {
            self.text(" section ")?;
            self.string(section)?;
        }
        if function.is_defined() {
            BodyPrinter::new(self, function).blocks()?;
        }
        self.text("\n")
    }

    fn metadata(&mut self) -> fmt::Result {
        let metadata = &self.module.metadata;
        // Nodes are numbered as they are first mentioned, which is how the readers number them.
        let (mut order, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |order: &mut Vec<_>, node| {
            *numbers.entry(node).or_insert_with(|| {
                order.push(node);
                order.len() - 1
            })
        };
        self.text(if metadata.named.is_empty() { "" } else { "\n" })?;
        for (name, nodes) in &metadata.named {
            let (digits, rest) = name.split_at(name.find(|c: char| !c.is_ascii_digit()).unwrap_or(name.len()));
            self.text("!")?;
            self.escaped(digits, |_| false)?;
            self.escaped(rest, is_name_byte)?;
            self.text(" = !{")?;
            self.commas(nodes, |printer, node| write!(printer.out, "!{}", number(&mut order, *node)))?;
            self.text("}\n")?;
        }
        self.text(if order.is_empty() { "" } else { "\n" })?;
        for position in 0.. {
            let Some(&id) = order.get(position) else { break };
            write!(self.out, "!{position} = !{{")?;
            self.commas(&metadata.nodes[id], |printer, operand| match operand {
                MdOperand::Null => printer.text("null"),
                MdOperand::String(text) => printer.text("!").and_then(|()| printer.string(text)),
                MdOperand::Const(id) => printer.typed_constant(*id),
                MdOperand::Node(node) => write!(printer.out, "!{}", number(&mut order, *node)),
            })?;
            self.text("}\n")?;
        }
        Ok(())
    }
}
