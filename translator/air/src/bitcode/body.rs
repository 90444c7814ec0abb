//! The block of one function: its constants and instructions.

use cranelift_entity::PrimaryMap;
use smallvec::{SmallVec, smallvec};

use super::stream::{BlockRef, Item, Operands, item, signed};
use super::types::Shape;
use super::{Operand, Reader, Slot, block, decode_alignment, opcodes};
use crate::attributes::{check_bundle, check_keyword};
use crate::error::{Error, Result, ensure};
use crate::ir::{Block, BlockId, FastMath, FuncId, Inst, InstId, Op, Terminator, TypeId, Value};
use crate::{build, limits};

mod code {
    pub const DECLARE_BLOCKS: u64 = 1;
    pub const BINARY: u64 = 2;
    pub const CAST: u64 = 3;
    pub const OLD_GEP: u64 = 4;
    pub const OLD_SELECT: u64 = 5;
    pub const EXTRACT_ELEMENT: u64 = 6;
    pub const INSERT_ELEMENT: u64 = 7;
    pub const SHUFFLE: u64 = 8;
    pub const OLD_COMPARE: u64 = 9;
    pub const RETURN: u64 = 10;
    pub const BRANCH: u64 = 11;
    pub const SWITCH: u64 = 12;
    pub const UNREACHABLE: u64 = 15;
    pub const PHI: u64 = 16;
    pub const ALLOCA: u64 = 19;
    pub const LOAD: u64 = 20;
    pub const OLD_STORE: u64 = 24;
    pub const EXTRACT_VALUE: u64 = 26;
    pub const INSERT_VALUE: u64 = 27;
    pub const COMPARE: u64 = 28;
    pub const SELECT: u64 = 29;
    pub const OLD_INBOUNDS_GEP: u64 = 30;
    pub const DEBUG_LOCATION_AGAIN: u64 = 33;
    pub const CALL: u64 = 34;
    pub const DEBUG_LOCATION: u64 = 35;
    pub const GEP: u64 = 43;
    pub const STORE: u64 = 44;
    pub const OPERAND_BUNDLE: u64 = 55;
    pub const UNARY: u64 = 56;
    pub const FREEZE: u64 = 58;
    pub const FIRST_DEBUG_RECORD: u64 = 61;
    pub const LAST_DEBUG_RECORD: u64 = 65;
}

/// Until a function ends, a value that is used before its definition is a parameter from here up.
const FORWARD: u32 = 1 << 31;

pub(super) struct Body<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    block_count: u64,
    blocks: PrimaryMap<BlockId, Block>,
    insts: PrimaryMap<InstId, Inst>,
    /// The first instruction of the current block.
    block_start: u32,
    /// The instructions that use a later value.
    incomplete: Vec<InstId>,
    /// Whether the next call has an operand bundle.
    bundled: bool,
}

impl Reader<'_> {
    pub(super) fn body(&mut self, found: BlockRef, function: FuncId, signature: u64) -> Result<()> {
        let module_values = self.values.len();
        let params = &self.builder.module.functions[function].params;
        let written = self.types.signature(signature)?.1;
        ensure!(written.len() == params.len(), "a function with a body takes metadata");
        for (index, (param, &ty)) in params.iter().zip(written).enumerate() {
            let value = Value::Param(index as u32);
            self.values.push(Slot::Ready(Operand { value, ty: param.ty, shape: Shape::Is(ty as u32) }));
        }
        let (blocks, insts) = (PrimaryMap::new(), PrimaryMap::with_capacity((found.bits() / 64).min(4096)));
        let mut body = Body {
            reader: self,
            block_count: 0,
            blocks,
            insts,
            block_start: 0,
            incomplete: Vec::new(),
            bundled: false,
        };
        let outcome = body.read(found).and_then(|()| body.resolve_forward_uses());
        let Body { blocks, insts, .. } = body;
        self.values.truncate(module_values);
        outcome?;
        let function = &mut self.builder.module.functions[function];
        (function.blocks, function.insts) = (blocks, insts);
        Ok(())
    }
}

impl Body<'_, '_> {
    fn read(&mut self, found: BlockRef) -> Result<()> {
        let mut cursor = self.reader.stream.enter(found);
        while let Some(item) = self.reader.stream.next(&mut cursor)? {
            let mut operands = Operands(&cursor.operands);
            match item {
                Item::Block(found) if found.id == block::CONSTANTS => self.reader.constants(found)?,
                Item::Block(_)
                | Item::Record(code::DEBUG_LOCATION | code::DEBUG_LOCATION_AGAIN)
                | Item::Record(code::FIRST_DEBUG_RECORD..=code::LAST_DEBUG_RECORD) => {}
                Item::Record(code::OPERAND_BUNDLE) => self.bundled = true,
                Item::Record(code::DECLARE_BLOCKS) => self.block_count = limits::BLOCKS.check(operands.take()?)?,
                Item::Record(code @ (code::RETURN | code::BRANCH | code::SWITCH | code::UNREACHABLE)) => {
                    self.reader.builder.count_instruction()?;
                    let terminator = self.terminator(code, operands)?;
                    let end = self.insts.next_key().as_u32();
                    let insts = (self.block_start..end).map(InstId::from_u32).collect();
                    self.blocks.push(Block { insts, terminator });
                    self.block_start = end;
                }
                Item::Record(code) => {
                    self.reader.builder.count_instruction()?;
                    self.instruction(code, operands)?;
                }
            }
        }
        let complete = self.block_start as usize == self.insts.len() && self.blocks.len() as u64 == self.block_count;
        ensure!(complete && self.block_count > 0, "the function does not have the blocks that it declares");
        Ok(())
    }

    fn resolve_forward_uses(&mut self) -> Result<()> {
        let values = &self.reader.values;
        let resolve = |value: &mut Value| {
            if let Value::Param(number @ FORWARD..) = *value {
                let Slot::Ready(found) = item(values, (number - FORWARD).into(), "value")? else {
                    return Err(not_a_value());
                };
                *value = found.value;
            }
            Ok(())
        };
        for &id in &self.incomplete {
            self.insts[id].args.iter_mut().try_for_each(resolve)?;
        }
        self.blocks.values_mut().filter_map(|block| block.terminator.operand_mut()).try_for_each(resolve)
    }

    /// The value number that an operand stands for.
    #[inline]
    fn number(&self, operand: u64) -> u32 {
        let next = self.reader.values.len() as u32;
        if self.reader.version == 0 { operand as u32 } else { next.wrapping_sub(operand as u32) }
    }

    /// A value, with `void` for the type of one that is not defined yet.
    #[inline]
    fn numbered(&mut self, number: u32) -> Result<Operand> {
        match self.reader.values.get(number as usize) {
            Some(Slot::Ready(operand)) => Ok(*operand),
            None if number < FORWARD => {
                if self.incomplete.last() != Some(&self.insts.next_key()) {
                    self.incomplete.push(self.insts.next_key());
                }
                Ok(Operand { value: Value::Param(FORWARD + number), ty: TypeId::VOID, shape: Shape::Unknown })
            }
            _ => Err(not_a_value()),
        }
    }

    /// An operand whose type follows from the others.
    #[inline]
    pub fn untyped(&mut self, operands: &mut Operands<'_>) -> Result<Operand> {
        self.numbered(self.number(operands.take()?))
    }

    #[inline]
    fn value(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        Ok(self.untyped(operands)?.value)
    }

    /// An operand that is followed by its type if it is not defined yet.
    #[inline]
    pub fn typed(&mut self, operands: &mut Operands<'_>) -> Result<Operand> {
        let operand = self.numbered(self.number(operands.take()?))?;
        if !matches!(operand.value, Value::Param(FORWARD..)) {
            return Ok(operand);
        }
        let (ty, shape) = self.written_type(operands.take()?)?;
        Ok(Operand { ty, shape, ..operand })
    }

    #[inline]
    fn written_type(&mut self, index: u64) -> Result<(TypeId, Shape)> {
        Ok((self.reader.ty(index)?, Shape::Is(index as u32)))
    }

    fn target(&self, operands: &mut Operands<'_>) -> Result<BlockId> {
        let index = operands.take()?;
        ensure!(index < self.block_count, "there is no block {index}");
        Ok(BlockId::from_u32(index as u32))
    }

    fn terminator(&mut self, code: u64, mut operands: Operands<'_>) -> Result<Terminator> {
        // Terminators are all searched for forward uses, so none is noted as incomplete.
        let incomplete = self.incomplete.len();
        let operands = &mut operands;
        let terminator = match (code, operands.0.len()) {
            (code::RETURN, 0) => Terminator::Return(None),
            (code::RETURN, _) => Terminator::Return(Some(self.typed(operands)?.value)),
            (code::BRANCH, 1) => Terminator::Jump(self.target(operands)?),
            (code::BRANCH, _) => {
                let targets = [self.target(operands)?, self.target(operands)?];
                Terminator::Branch(self.value(operands)?, targets)
            }
            (code::SWITCH, _) => self.switch(operands)?,
            _ => Terminator::Unreachable,
        };
        self.incomplete.truncate(incomplete);
        Ok(terminator)
    }

    fn switch(&mut self, operands: &mut Operands<'_>) -> Result<Terminator> {
        const RANGES_MAGIC: u64 = 0x4b5;
        self.reader.builder.count_operands(operands.0.len())?;
        let mut ty = operands.take()?;
        let has_ranges = ty >> 16 == RANGES_MAGIC;
        if has_ranges {
            ty = operands.take()?;
        }
        let (ty, value, default) = (self.reader.ty(ty)?, self.value(operands)?, self.target(operands)?);
        if has_ranges {
            operands.take()?;
        }
        let mut cases = Vec::new();
        while let Some(first) = operands.optional() {
            // LLVM 3.2 and 3.3 write a case as a list of ranges, of which a compiler makes only single numbers.
            let case = if !has_ranges {
                self.reader.constant_numbered(first)?
            } else if first == 1 && operands.take()? == 1 {
                self.reader.builder.scalar(ty, signed(operands.take()?))?
            } else {
                return Err(Error::unsupported("a switch on ranges"));
            };
            cases.push((self.reader.builder.case_value(case, ty)?, self.target(operands)?));
        }
        Ok(Terminator::Switch { value, default, cases })
    }

    #[inline]
    pub fn push(&mut self, inst: Inst, shape: Shape) -> Result<()> {
        let ty = inst.ty;
        let value = Value::Inst(self.insts.push(inst));
        if ty != TypeId::VOID {
            self.reader.values.push(Slot::Ready(Operand { value, ty, shape }));
        }
        Ok(())
    }

    fn instruction(&mut self, code: u64, mut operands: Operands<'_>) -> Result<()> {
        let operands = &mut operands;
        match code {
            code::GEP | code::OLD_GEP | code::OLD_INBOUNDS_GEP => return self.gep(code, operands),
            code::CALL => return self.call(operands),
            code::PHI => return self.phi(operands),
            code::ALLOCA => return self.alloca(operands),
            code::BINARY..=code::OLD_COMPARE | code::LOAD | code::OLD_STORE | code::EXTRACT_VALUE..=code::SELECT => {}
            code::STORE | code::UNARY | code::FREEZE => {}
            _ => return self.foreign(code, operands),
        }
        // The rest start with one operand and its type, which is most often that of the result.
        let first = self.typed(operands)?;
        let (mut ty, mut shape, mut fast) = (first.ty, first.shape, FastMath::NONE);
        let mut args: SmallVec<[Value; 3]> = smallvec![first.value];
        let trailing_flags = |operands: &mut Operands<'_>| opcodes::fast_math(operands.optional().unwrap_or(0));
        let op = match code {
            code::BINARY => {
                args.push(self.value(operands)?);
                let types = &self.reader.builder.module.types;
                let is_float = types.is_float(types.elements(ty).0);
                let op;
                (op, fast) = opcodes::binary(operands.take()?, operands.optional().unwrap_or(0), is_float)?;
                op
            }
            code::UNARY => {
                let op = opcodes::unary(operands.take()?)?;
                fast = trailing_flags(operands);
                op
            }
            code::CAST => {
                (ty, shape) = self.written_type(operands.take()?)?;
                opcodes::cast(operands.take()?)?
            }
            code::COMPARE | code::OLD_COMPARE => {
                args.push(self.value(operands)?);
                let op = opcodes::comparison(operands.take()?)?;
                if let Op::FCmp(_) = op {
                    fast = trailing_flags(operands);
                }
                (ty, shape) = (self.reader.builder.comparison_type(ty)?, Shape::Unknown);
                op
            }
            code::SELECT | code::OLD_SELECT => {
                let if_false = self.value(operands)?;
                let condition = if code == code::SELECT { self.typed(operands)?.value } else { self.value(operands)? };
                (args, fast) = (smallvec![condition, first.value, if_false], trailing_flags(operands));
                Op::Select
            }
            code::LOAD => {
                let loaded = if operands.0.len() > 2 { operands.take()? } else { self.reader.types.pointee(shape)? };
                (ty, shape) = self.written_type(loaded)?;
                Op::Load { align: self.reader.alignment(operands.take()?, ty)?, volatile: operands.take()? != 0 }
            }
            code::STORE | code::OLD_STORE => {
                let (value, stored) = if code == code::STORE {
                    self.typed(operands).map(|operand| (operand.value, operand.ty))?
                } else {
                    (self.value(operands)?, self.reader.ty(self.reader.types.pointee(shape)?)?)
                };
                (args, ty) = (smallvec![value, first.value], TypeId::VOID);
                Op::Store { align: self.reader.alignment(operands.take()?, stored)?, volatile: operands.take()? != 0 }
            }
            code::EXTRACT_ELEMENT => {
                args.push(self.typed(operands)?.value);
                (ty, shape) = (self.reader.builder.module.types.elements(ty).0, Shape::Unknown);
                Op::ExtractElement
            }
            code::INSERT_ELEMENT => {
                args.extend([self.value(operands)?, self.typed(operands)?.value]);
                Op::InsertElement
            }
            code::SHUFFLE => {
                args.push(self.value(operands)?);
                let mask = self.typed(operands)?.value;
                let op;
                ((op, ty), shape) = (self.reader.builder.shuffle(ty, mask)?, Shape::Unknown);
                op
            }
            code::EXTRACT_VALUE => {
                let op;
                (op, ty) = self.reader.builder.extract_value(ty, member_path(operands)?)?;
                let types = &self.reader.types;
                let member = |outer| operands.0.iter().try_fold(outer, |ty, &index| types.member(ty, Some(index)));
                let known = if let Shape::Is(outer) = shape { member(outer.into()) } else { None };
                shape = known.map_or(Shape::Unknown, |index| Shape::Is(index as u32));
                op
            }
            code::INSERT_VALUE => {
                args.push(self.typed(operands)?.value);
                Op::InsertValue(member_path(operands)?)
            }
            _ => Op::Freeze,
        };
        self.push(Inst { op, ty, args, fast, pointer_align: [0; 2] }, shape)
    }

    fn gep(&mut self, code: u64, operands: &mut Operands<'_>) -> Result<()> {
        limits::NESTING.check(operands.0.len() / 4)?;
        let (inbounds, source) = match code {
            code::GEP => (operands.take()? & 1 == 1, Some(operands.take()?)),
            _ => (code == code::OLD_INBOUNDS_GEP, None),
        };
        let pointer = self.typed(operands)?;
        let source = source.map_or_else(|| self.reader.types.pointee(pointer.shape), Ok)?;
        let mut args: SmallVec<[Value; 3]> = smallvec![pointer.value];
        while !operands.0.is_empty() {
            args.push(self.typed(operands)?.value);
        }
        self.reader.builder.count_operands(args.len())?;
        let mut shape = Shape::Unknown;
        if self.reader.version < 2 {
            let Reader { types, builder, .. } = &*self.reader;
            let member = |ty, &index| types.member(ty, builder.module.constants.bits(index));
            shape = args.iter().skip(2).try_fold(source, member).map_or(shape, |ty| Shape::PointerTo(ty as u32));
        }
        let op = Op::Gep { source: self.reader.ty(source)?, inbounds };
        self.push(Inst { op, ty: pointer.ty, args, fast: FastMath::NONE, pointer_align: [0; 2] }, shape)
    }

    fn phi(&mut self, operands: &mut Operands<'_>) -> Result<()> {
        self.reader.builder.count_operands(operands.0.len())?;
        let (ty, shape) = self.written_type(operands.take()?)?;
        let count = operands.0.len() / 2;
        let (mut args, mut blocks) = (SmallVec::with_capacity(count), Vec::with_capacity(count));
        for _ in 0..count {
            let operand = operands.take()?;
            let number = self.number(if self.reader.version == 0 { operand } else { signed(operand) });
            args.push(self.numbered(number)?.value);
            blocks.push(self.target(operands)?);
        }
        let fast = opcodes::fast_math(operands.optional().unwrap_or(0));
        self.push(Inst { op: Op::Phi(blocks), ty, args, fast, pointer_align: [0; 2] }, shape)
    }

    fn alloca(&mut self, operands: &mut Operands<'_>) -> Result<()> {
        const IN_ALLOCA: u64 = 1 << 5;
        const EXPLICIT_TYPE: u64 = 1 << 6;
        const SWIFT_ERROR: u64 = 1 << 7;
        let (written, _count_type, count, flags) =
            (operands.take()?, operands.take()?, operands.take()?, operands.take()?);
        if operands.optional().is_some_and(|space| space != 0) {
            self.reader.builder.refuse(Error::unsupported("an alloca outside thread memory"));
        }
        if flags & (IN_ALLOCA | SWIFT_ERROR) != 0 {
            self.reader.builder.require(check_keyword(if flags & IN_ALLOCA != 0 { "inalloca" } else { "swifterror" }));
        }
        let object =
            if flags & EXPLICIT_TYPE != 0 { written } else { self.reader.types.pointee(Shape::Is(written as u32))? };
        let (ty, count) = (self.reader.ty(object)?, self.numbered(count as u32)?.value);
        let inst =
            self.reader.builder.alloca(ty, Some(count), decode_alignment(flags & 0x1f | (flags >> 8 & 7) << 5))?;
        self.push(inst, Shape::PointerTo(object as u32))
    }

    fn call(&mut self, operands: &mut Operands<'_>) -> Result<()> {
        const EXPLICIT_TYPE: u64 = 1 << 15;
        const HAS_FAST_MATH: u64 = 1 << 17;
        let (attributes, flags) = (operands.take()?, operands.take()?);
        let bundled = std::mem::take(&mut self.bundled);
        let fast = if flags & HAS_FAST_MATH != 0 { opcodes::fast_math(operands.take()?) } else { FastMath::NONE };
        let signature = if flags & EXPLICIT_TYPE != 0 { Some(operands.take()?) } else { None };
        if let Some(Slot::Annotation) = self.reader.values.get(self.number(Operands(operands.0).take()?) as usize) {
            return Ok(());
        }
        let callee = self.typed(operands)?;
        let signature = signature.map_or_else(|| self.reader.types.pointee(callee.shape), Ok)?;
        let function =
            self.reader.types.check_fixed_arity(signature).and_then(|()| self.reader.builder.callee(callee.value));
        let function = match function {
            Ok(function) => function,
            Err(refusal) => {
                self.reader.builder.refuse(refusal);
                return self.foreign_call(callee, signature, operands);
            }
        };
        if bundled {
            let verdict = check_bundle(self.reader.builder.module.functions[function].name.as_bytes());
            self.reader.builder.require(verdict);
        }
        let op = Op::Call(function);
        let (result, params) = self.reader.types.signature(signature)?;
        ensure!(
            params.len() == operands.0.len(),
            "a call has {} arguments for {} parameters",
            operands.0.len(),
            params.len()
        );
        let is_value = |(&ty, &operand): (&u64, &u64)| (!self.reader.types.is_metadata(ty)).then_some(operand);
        let written: SmallVec<[u64; 16]> = params.iter().zip(operands.0).filter_map(is_value).collect();
        self.reader.builder.count_operands(written.len())?;
        let mut args = SmallVec::with_capacity(written.len());
        for &operand in &written {
            args.push(self.numbered(self.number(operand))?.value);
        }
        let (ty, shape) = self.written_type(result)?;
        self.reader.builder.require_of_symbol(self.reader.attributes.check(attributes));
        let pointer_align = build::pointer_align(self.reader.attributes.alignments(attributes))?;
        self.push(Inst { op, ty, args, fast, pointer_align }, shape)
    }
}

fn member_path(operands: &Operands<'_>) -> Result<Box<[u32]>> {
    limits::NESTING.check(operands.0.len())?;
    Ok(operands.0.iter().map(|&index| u32::try_from(index).unwrap_or(u32::MAX)).collect())
}

#[cold]
fn not_a_value() -> Error {
    Error::invalid("an instruction uses something that is not a value")
}
