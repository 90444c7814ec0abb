//! Reads LLVM bitcode, from the LLVM 3 encoding of AIR 1.x to that of today.
//!
//! The module block is read first without its constants, metadata and function bodies, because the
//! names of symbols may come after those. Debug information, attachments, local names and
//! function-local metadata are stepped over without being decoded: LLVM lets any tool drop them.
//!
//! The reader goes on past what the IR cannot express, so that a refused module can be listed and printed.

mod attributes;
mod body;
mod constants;
mod foreign;
mod metadata;
mod opcodes;
mod stream;
mod symbols;
mod types;

use attributes::Attributes;
use stream::{BlockRef, Item, Operands, Stream};
use symbols::{SymbolKind, Symbols};
use types::{Shape, TypeTable};

use crate::attributes::{check_data_layout, check_section};
use crate::build::Builder;
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::ir::{Module, TypeId, Value};
use crate::limits;

const MAGIC: &[u8] = b"BC\xc0\xde";
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

mod block {
    pub const BLOCK_INFO: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const VALUE_NAMES: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const TYPES: u64 = 17;
    pub const STRING_TABLE: u64 = 23;
    /// The order of uses, summaries for the linker, and the names of bundles, attachments and scopes.
    pub const WITHOUT_MEANING: [u64; 6] = [18, 20, 21, 22, 24, 26];
}

mod code {
    pub const VERSION: u64 = 1;
    pub const TRIPLE: u64 = 2;
    pub const DATA_LAYOUT: u64 = 3;
    pub const ASM: u64 = 4;
    pub const SECTION_NAME: u64 = 5;
    pub const GLOBAL: u64 = 7;
    pub const FUNCTION: u64 = 8;
    pub const OLD_ALIAS: u64 = 9;
    pub const ALIAS: u64 = 14;
    pub const IFUNC: u64 = 18;
    /// Libraries and comdats for the linker, an offset and a count for lazy readers, the source's name, a hash.
    pub const WITHOUT_MEANING: [u64; 6] = [6, 12, 13, 15, 16, 17];
}

/// Whether a file that starts with these bytes is bitcode, wrapped or bare.
pub(crate) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

/// A module as far as the IR can express it.
pub(crate) struct Parsed {
    pub module: Module,
    /// The first thing that it lacks.
    refusal: Option<Error>,
}

impl Parsed {
    pub fn whole(self) -> Result<Module> {
        self.refusal.map_or(Ok(self.module), Err)
    }
}

/// Reads a module, without verifying it.
pub(crate) fn parse(bytes: &[u8]) -> Result<Parsed> {
    let mut stream = Stream::new(unwrap(bytes)?);
    let (mut module, mut strings) = (None, &[][..]);
    for found in stream.blocks() {
        let found = found?;
        match found.id {
            block::MODULE if module.replace(found).is_some() => {
                return Err(Error::unsupported("bitcode with several modules"));
            }
            block::STRING_TABLE => {
                let mut cursor = stream.enter(found);
                stream.next_record(&mut cursor)?;
                strings = cursor.blob;
                break;
            }
            _ => {}
        }
    }
    let mut reader = Reader {
        stream,
        builder: Builder::default(),
        version: 0,
        types: TypeTable::default(),
        attributes: Attributes::default(),
        values: Vec::with_capacity(512),
    };
    let outcome = reader.module(module.ok_or_else(|| Error::invalid("the bitcode has no module"))?, strings);
    let Builder { module, refusal, .. } = reader.builder;
    match outcome {
        Ok(()) => Ok(Parsed { module, refusal }),
        // What stands in for a refused thing may be the cause of a later error.
        Err(error) => Err(refusal.unwrap_or(error)),
    }
}

/// The wrapper is five words: its magic, a version, the offset and size of the bitcode, and a CPU type.
fn unwrap(bytes: &[u8]) -> Result<&[u8]> {
    let word = |offset: usize| Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize);
    let inner = || bytes.get(word(8)?..)?.get(..word(12)?);
    let bitcode = if bytes.starts_with(WRAPPER_MAGIC) { inner() } else { Some(bytes) };
    let bitcode =
        bitcode.ok_or_else(|| Error::invalid("the bitcode is truncated: it is shorter than its wrapper says"))?;
    ensure!(bitcode.starts_with(MAGIC), "the bitcode does not start with its magic number");
    Ok(bitcode)
}

/// A value with its type.
#[derive(Clone, Copy)]
struct Operand {
    value: Value,
    ty: TypeId,
    shape: Shape,
}

/// What a value number stands for.
#[derive(Clone, Copy)]
enum Slot {
    Ready(Operand),
    /// A function that is dropped: see [`crate::build::is_annotation`].
    Annotation,
    /// A constant that waits for others, by its place in the list of those that wait.
    Pending(u32),
}

struct Reader<'a> {
    stream: Stream<'a>,
    builder: Builder,
    /// From 1, instructions number values backwards from themselves. From 2, names are in the string table.
    version: u64,
    types: TypeTable,
    attributes: Attributes,
    /// The symbols and constants of the module, then the values of the current function.
    values: Vec<Slot>,
}

impl Reader<'_> {
    fn module(&mut self, module: BlockRef, strings: &[u8]) -> Result<()> {
        let (mut symbols, mut attributes) = (Symbols::default(), Attributes::default());
        let mut later = Vec::new();
        let mut cursor = self.stream.enter(module);
        while let Some(item) = self.stream.next(&mut cursor)? {
            let mut operands = Operands(&cursor.operands);
            match item {
                Item::Block(found) => match found.id {
                    block::BLOCK_INFO => self.stream.read_block_info(found)?,
                    block::TYPES => self.types.read(&mut self.stream, found)?,
                    block::ATTRIBUTE_GROUPS => attributes.read_groups(self, found)?,
                    block::ATTRIBUTE_LISTS => attributes.read_lists(self, found)?,
                    block::VALUE_NAMES if self.version < 2 => symbols.read_names(self, found)?,
                    block::CONSTANTS | block::METADATA | block::FUNCTION => {
                        later.push(found);
                        limits::SYMBOLS.check(later.len() / 2)?;
                    }
                    id if id == block::VALUE_NAMES || block::WITHOUT_MEANING.contains(&id) => {}
                    id => self.builder.refuse(Error::unsupported(format_args!("the bitcode block {id}"))),
                },
                Item::Record(code::VERSION) => match operands.take()? {
                    version @ ..=2 => self.version = version,
                    version => return Err(Error::unsupported(format_args!("bitcode of module version {version}"))),
                },
                Item::Record(code::TRIPLE) => self.builder.module.triple = self.builder.name(&operands.bytes())?,
                Item::Record(code::DATA_LAYOUT) => {
                    let layout = self.builder.name(&operands.bytes())?;
                    self.builder.require(check_data_layout(&layout));
                }
                Item::Record(code::SECTION_NAME) => {
                    let name = self.builder.name(&operands.bytes())?;
                    self.builder.require(check_section(&name));
                    symbols.add_section(name)?;
                }
                Item::Record(code::GLOBAL) => symbols.add(self, SymbolKind::Global, operands, strings)?,
                Item::Record(code::FUNCTION) => symbols.add(self, SymbolKind::Function, operands, strings)?,
                Item::Record(code @ (code::OLD_ALIAS | code::ALIAS | code::IFUNC)) => {
                    self.builder.refuse(Error::unsupported(if code == code::IFUNC { "an ifunc" } else { "an alias" }));
                    symbols.add(self, SymbolKind::Alias, operands, strings)?;
                }
                Item::Record(code::ASM) => self.builder.refuse(Error::unsupported("inline assembly")),
                Item::Record(code) if code::WITHOUT_MEANING.contains(&code) => {}
                Item::Record(code) => {
                    self.builder.refuse(Error::unsupported(format_args!("the module's bitcode record {code}")));
                }
            }
        }

        let blocks = |id| later.iter().copied().filter(move |found| found.id == id);
        attributes.finish();
        let definitions = symbols.declare(self, &attributes)?;
        self.attributes = attributes;
        for found in blocks(block::CONSTANTS) {
            self.constants(found)?;
        }
        for (global, number) in definitions.initialisers {
            self.builder.module.globals[global].init = Some(self.constant_numbered(number)?);
        }
        self.builder.module.metadata = self.metadata(blocks(block::METADATA))?;
        let bodies = blocks(block::FUNCTION).count();
        ensure!(
            bodies == definitions.functions.len(),
            "the bitcode has {bodies} bodies for {} functions",
            definitions.functions.len()
        );
        for (found, (function, signature)) in blocks(block::FUNCTION).zip(definitions.functions) {
            let outcome = self.body(found, function, signature);
            if self.builder.symbol_refusal.is_some() {
                let name = self.builder.module.functions[function].name.clone();
                self.builder.finish_symbol(&name);
            }
            let Err(error) = outcome else { continue };
            let error = error.at(format_args!("in {:?}", self.builder.module.functions[function].name));
            match error.kind() {
                ErrorKind::Unsupported => self.builder.refuse(error),
                ErrorKind::Invalid | ErrorKind::Limit => return Err(error),
            }
        }
        Ok(())
    }

    /// The type with this number in the bitcode.
    #[inline]
    fn ty(&mut self, index: u64) -> Result<TypeId> {
        self.types.resolve(&mut self.builder, index)
    }

    /// An alignment is written as its logarithm plus one, and as zero if there is none.
    fn alignment(&self, encoded: u64, ty: TypeId) -> Result<u32> {
        self.builder.alignment(decode_alignment(encoded), ty)
    }
}

fn decode_alignment(encoded: u64) -> Option<u64> {
    encoded.checked_sub(1).map(|log| 1 << log.min(63))
}
