//! The records of globals and functions, and their names.

use super::attributes::Attributes;
use super::stream::{BlockRef, Operands, item};
use super::types::Shape;
use super::{Operand, Reader, Slot};
use crate::attributes::{check_externally_initialised, check_keyword};
use crate::build;
use crate::error::{Error, Result, ensure};
use crate::ir::{AddressSpace, FuncId, Function, Global, GlobalId, Param, Type, TypeId, Value};
use crate::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SymbolKind {
    Global,
    Function,
    /// An alias or an ifunc, which refuses the module. An external global stands in for it.
    Alias,
}

struct Symbol {
    name: String,
    kind: SymbolKind,
    /// The start of its record, after the name.
    fields: [u64; 15],
}

/// The symbols of a module, in the order of their value numbers.
#[derive(Default)]
pub(super) struct Symbols {
    symbols: Vec<Symbol>,
    sections: Vec<String>,
}

/// What is left to read once the symbols are declared.
#[derive(Default)]
pub(super) struct Definitions {
    /// The value number of each global's initialiser.
    pub initialisers: Vec<(GlobalId, u64)>,
    /// The functions that have bodies, in the order of the bodies, with the numbers of their types.
    pub functions: Vec<(FuncId, u64)>,
}

impl Symbols {
    pub fn add_section(&mut self, name: String) -> Result<()> {
        self.sections.push(name);
        limits::SYMBOLS.check(self.sections.len()).map(drop)
    }

    pub fn add(
        &mut self,
        reader: &mut Reader<'_>,
        kind: SymbolKind,
        mut operands: Operands<'_>,
        strings: &[u8],
    ) -> Result<()> {
        let mut name = String::new();
        if reader.version >= 2 {
            let (offset, length) = (operands.take()?, operands.take()?);
            let bytes = || strings.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?);
            name =
                reader.builder.name(bytes().ok_or_else(|| Error::invalid("a name lies outside the string table"))?)?;
        }
        ensure!(
            operands.0.len() >= 6 || kind == SymbolKind::Alias,
            "the record of a global or function has too few operands"
        );
        self.symbols.push(Symbol { name, kind, fields: std::array::from_fn(|_| operands.optional().unwrap_or(0)) });
        limits::SYMBOLS.check(self.symbols.len()).map(drop)
    }

    /// Reads the value symbol table, which holds the names before module version 2.
    pub fn read_names(&mut self, reader: &mut Reader<'_>, block: BlockRef) -> Result<()> {
        const ENTRY: u64 = 1;
        const FUNCTION_ENTRY: u64 = 3;
        let mut cursor = reader.stream.enter(block);
        while let Some(code) = reader.stream.next_record(&mut cursor)? {
            if let (ENTRY, [number, name @ ..]) | (FUNCTION_ENTRY, [number, _, name @ ..]) =
                (code, &cursor.operands[..])
            {
                item(&self.symbols, *number, "symbol")?;
                self.symbols[*number as usize].name = reader.builder.name(&Operands(name).bytes())?;
            }
        }
        Ok(())
    }

    /// Adds each symbol to the module, and gives it its value number.
    pub fn declare(mut self, reader: &mut Reader<'_>, attributes: &Attributes) -> Result<Definitions> {
        let mut definitions = Definitions::default();
        for symbol in std::mem::take(&mut self.symbols) {
            let slot = match symbol.kind {
                SymbolKind::Global => self.global(reader, symbol, attributes, &mut definitions)?,
                SymbolKind::Function if build::is_annotation(&symbol.name) => Slot::Annotation,
                SymbolKind::Function => self.function(reader, symbol, attributes, &mut definitions)?,
                SymbolKind::Alias => alias(reader, symbol.name),
            };
            reader.values.push(slot);
        }
        Ok(definitions)
    }

    fn section(&self, reader: &mut Reader<'_>, number: u64) -> Result<Option<String>> {
        let name = |index| reader.builder.string(item(&self.sections, index, "section")?.as_bytes());
        number.checked_sub(1).map(name).transpose()
    }

    fn global(
        &self,
        reader: &mut Reader<'_>,
        symbol: Symbol,
        attributes: &Attributes,
        definitions: &mut Definitions,
    ) -> Result<Slot> {
        const ATTRIBUTE_LIST: usize = 12;
        let [written, flags, init, _linkage, align, section, _visibility, thread_local, _unnamed, from_outside, ..] =
            symbol.fields;
        let (contents, space) = if flags & 2 != 0 {
            (written, build::address_space(flags >> 2)?)
        } else {
            let pointer = reader.ty(written)?;
            let Type::Pointer(space) = reader.builder.module.types[pointer] else {
                return Err(Error::invalid("the type of a global's address is not a pointer"));
            };
            (reader.types.pointee(Shape::Is(written as u32))?, space)
        };
        let ty = reader.ty(contents)?;
        let (align, section) = (reader.alignment(align, ty)?, self.section(reader, section)?);
        if thread_local != 0 {
            reader.builder.require_of_symbol(check_keyword("thread_local"));
        }
        if from_outside != 0 {
            reader.builder.require_of_symbol(check_externally_initialised(&symbol.name, section.as_deref()));
        }
        reader.builder.require_of_symbol(attributes.check(symbol.fields[ATTRIBUTE_LIST]));
        reader.builder.finish_symbol(&symbol.name);
        let module = &mut reader.builder.module;
        let global = Global { name: symbol.name, ty, space, constant: flags & 1 != 0, init: None, align, section };
        let id = module.globals.push(global);
        definitions.initialisers.extend(init.checked_sub(1).map(|number| (id, number)));
        let address = module.address_of(id);
        let ty = module.constants[address].ty;
        Ok(Slot::Ready(Operand { value: Value::Const(address), ty, shape: Shape::PointerTo(contents as u32) }))
    }

    fn function(
        &self,
        reader: &mut Reader<'_>,
        symbol: Symbol,
        attributes: &Attributes,
        definitions: &mut Definitions,
    ) -> Result<Slot> {
        let [written, _convention, is_declaration, _linkage, list, _align, section, ..] = symbol.fields;
        for (field, word) in [(8, "gc"), (10, "prologue"), (13, "prefix"), (14, "personality")] {
            if symbol.fields[field] != 0 {
                reader.builder.require_of_symbol(check_keyword(word));
            }
        }
        reader.builder.require_of_symbol(attributes.check(list));
        reader.builder.finish_symbol(&symbol.name);
        let signature = reader.types.pointee(Shape::Is(written as u32)).unwrap_or(written);
        reader.builder.require(reader.types.check_fixed_arity(signature));
        let (result, param_types) = reader.types.signature(signature)?;
        let param_types = param_types.to_vec();
        reader.builder.count_operands(param_types.len())?;
        let mut params = Vec::with_capacity(param_types.len());
        for &ty in &param_types {
            params.push(if reader.types.is_metadata(ty) { None } else { Some(Param::new(reader.ty(ty)?)) });
        }
        for group in attributes.list(list) {
            let index = usize::try_from(group.position.wrapping_sub(1)).unwrap_or(usize::MAX);
            let Some(Some(param)) = params.get_mut(index) else { continue };
            param.no_alias |= group.no_alias;
            if group.by_value {
                let pointee = || reader.types.pointee(Shape::Is(param_types[index] as u32));
                let ty = group.by_value_type.map_or_else(pointee, Ok)?;
                param.by_value = Some(reader.ty(ty)?);
                param.by_value_align = reader.builder.alignment(Some(group.align.max(1)), param.ty)?;
            }
        }
        let (params, result) = (params.into_iter().flatten().collect(), reader.ty(result)?);
        let mut function = Function::new(&reader.builder.module.types, symbol.name, params, result);
        function.section = self.section(reader, section)?;
        if is_declaration == 0 {
            function.intrinsic = None;
            definitions.functions.push((reader.builder.module.functions.next_key(), signature));
        }
        let id = reader.builder.module.functions.push(function);
        let address = reader.builder.function_address(id)?;
        let ty = reader.builder.module.constants[address].ty;
        Ok(Slot::Ready(Operand { value: Value::Const(address), ty, shape: Shape::PointerTo(signature as u32) }))
    }
}

fn alias(reader: &mut Reader<'_>, name: String) -> Slot {
    let (module, space) = (&mut reader.builder.module, AddressSpace::THREAD);
    let global = Global { name, ty: TypeId::I8, space, constant: false, init: None, align: 1, section: None };
    let id = module.globals.push(global);
    let address = module.address_of(id);
    Slot::Ready(Operand { value: Value::Const(address), ty: module.constants[address].ty, shape: Shape::Unknown })
}
