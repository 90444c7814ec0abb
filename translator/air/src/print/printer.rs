//! The state of the printer, and how it writes strings, symbols and types.

use std::fmt::{self, Write};
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::dialect::{Dialect, Pointee};
use crate::ir::{AddressSpace, FuncId, GlobalId, Module, Type, TypeId, Types};
use crate::syntax::is_name_byte;

/// A struct with more fields than this gets a name.
const MAX_INLINE_FIELDS: usize = 4;

/// Numbers things in the order that they are first mentioned.
pub(super) struct Numbering<T> {
    pub order: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub fn new() -> Self {
        Self { order: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.order.push(item.clone());
            self.order.len() - 1
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Global(GlobalId),
    Function(FuncId),
}

pub(super) struct Printer<'a> {
    pub module: &'a Module,
    pub out: &'a mut dyn Write,
    /// What LLVM 14's text needs; `None` for opaque pointers.
    pub dialect: Option<&'a Dialect>,
    /// The types that have been written by a name, which is `%tN` unless the dialect has one.
    pub named_types: Numbering<TypeId>,
    /// The objects that typed pointers have pointed to.
    pub objects: Numbering<Rc<str>>,
    /// Whether every type is written in full, and none gets a name.
    pub spells_out_types: bool,
    /// The number of each symbol that has no name.
    unnamed: FxHashMap<Symbol, usize>,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module, out: &'a mut dyn Write) -> Self {
        let globals = module.globals.iter().map(|(id, global)| (Symbol::Global(id), &global.name));
        let functions = module.functions.iter().map(|(id, function)| (Symbol::Function(id), &function.name));
        let mut unnamed = FxHashMap::default();
        for (symbol, name) in globals.chain(functions) {
            if name.is_empty() {
                unnamed.insert(symbol, unnamed.len());
            }
        }
        Self {
            module,
            out,
            dialect: None,
            named_types: Numbering::new(),
            objects: Numbering::new(),
            spells_out_types: false,
            unnamed,
        }
    }

    pub fn text(&mut self, text: &str) -> fmt::Result {
        self.out.write_str(text)
    }

    /// The comma before each item of a list but the first.
    pub fn separator(&mut self, index: usize) -> fmt::Result {
        if index == 0 { Ok(()) } else { self.text(", ") }
    }

    /// Items between commas.
    pub fn commas<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        for (index, item) in items.into_iter().enumerate() {
            self.separator(index)?;
            print(self, item)?;
        }
        Ok(())
    }

    /// Writes each byte that is not plain as `\XX`.
    pub fn escaped(&mut self, text: &str, is_plain: impl Fn(u8) -> bool) -> fmt::Result {
        for byte in text.bytes() {
            if is_plain(byte) {
                self.out.write_char(byte.into())?;
            } else {
                write!(self.out, "\\{byte:02X}")?;
            }
        }
        Ok(())
    }

    pub fn string(&mut self, text: &str) -> fmt::Result {
        self.text("\"")?;
        self.escaped(text, |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\')?;
        self.text("\"")
    }

    /// `@name`, with quotes if it needs them.
    pub fn name(&mut self, name: &str) -> fmt::Result {
        self.text("@")?;
        self.identifier(name)
    }

    fn identifier(&mut self, name: &str) -> fmt::Result {
        let is_plain = name.bytes().all(is_name_byte) && name.starts_with(|c: char| !c.is_ascii_digit());
        if is_plain { self.text(name) } else { self.string(name) }
    }

    pub fn symbol(&mut self, symbol: Symbol) -> fmt::Result {
        if let Some(number) = self.unnamed.get(&symbol) {
            return write!(self.out, "@{number}");
        }
        let name = match symbol {
            Symbol::Global(id) => self.module.globals.get(id).map(|global| &global.name),
            Symbol::Function(id) => self.module.functions.get(id).map(|function| &function.name),
        };
        match name {
            Some(name) => self.name(name),
            None => self.text("@<missing>"),
        }
    }

    /// A type, by its name if it gets one.
    pub fn ty(&mut self, ty: TypeId) -> fmt::Result {
        let given_name = self.dialect.and_then(|dialect| dialect.struct_names.get(&ty));
        let is_literal = self.spells_out_types || self.dialect.is_some_and(|it| it.literal_structs.contains(&ty));
        if is_literal || (given_name.is_none() && !needs_name(&self.module.types, ty)) {
            return self.type_body(ty);
        }
        let number = self.named_types.number(ty);
        self.text("%")?;
        match given_name {
            Some(name) => self.identifier(name),
            None => write!(self.out, "t{number}"),
        }
    }

    /// The opaque struct that stands for one of Metal's objects.
    pub fn object(&mut self, name: Rc<str>) -> fmt::Result {
        write!(self.out, "%struct._{name}_t")?;
        self.objects.number(name);
        Ok(())
    }

    fn typed_pointer(&mut self, space: AddressSpace, pointee: Pointee) -> fmt::Result {
        match pointee {
            Pointee::Data(ty) => self.ty(ty)?,
            Pointee::Object(name) => self.object(name)?,
            Pointee::Function(result, params) => {
                self.ty(result)?;
                self.text(" (")?;
                self.commas(params.iter().copied(), Self::ty)?;
                self.text(")")?;
            }
        }
        if space != AddressSpace::THREAD {
            write!(self.out, " addrspace({})", space.0)?;
        }
        self.text("*")
    }

    pub fn type_body(&mut self, ty: TypeId) -> fmt::Result {
        let module = self.module;
        match module.types[ty] {
            Type::Void => self.text("void"),
            Type::Int(bits) => write!(self.out, "i{bits}"),
            Type::Half => self.text("half"),
            Type::BFloat => self.text("bfloat"),
            Type::Float => self.text("float"),
            Type::Double => self.text("double"),
            Type::Opaque => self.text("opaque"),
            Type::Pointer(space) if let Some(dialect) = self.dialect => {
                let (space, pointee) = dialect.pointers.resolve(space);
                self.typed_pointer(space, pointee)
            }
            Type::Pointer(AddressSpace::THREAD) => self.text("ptr"),
            Type::Pointer(AddressSpace(space)) => write!(self.out, "ptr addrspace({space})"),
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
}

/// Types share their members, so the text of a nested struct could be exponentially larger than the module. Only a
/// short struct of scalars and vectors goes without a name. LLVM has no spelling for an opaque type without one.
fn needs_name(types: &Types, ty: TypeId) -> bool {
    let is_scalar_or_vector = |&field: &TypeId| {
        let (element, _) = types.elements(field);
        types.scalar_bits(element).is_some()
    };
    match &types[ty] {
        Type::Struct { fields, .. } => fields.len() > MAX_INLINE_FIELDS || !fields.iter().all(is_scalar_or_vector),
        other => *other == Type::Opaque,
    }
}
