//! Decodes the instructions that take or give integers of more than 64 bits, or vectors of them.
//!
//! Such an integer has a register for each of its [words](crate::value::wide).

use airlift_air::intrinsic::{IntOp, Intrinsic, OverflowOp, RareOp, VectorReduction};
use airlift_air::ir::{BinaryOp, CastOp, Inst, IntFlags, IntPredicate, Op, Type, TypeId};
use smallvec::smallvec;

use super::decoder::{Decoder, Result};
use super::operand::Operand;
use super::step::{Reg, Regs};
use crate::stop::Cause;
use crate::value::wide::{self, Wide, WideOp, word_widths};
use crate::value::{Pure, Scalar, int_function, ones};

impl Decoder<'_> {
    pub(super) fn wide(&mut self, inst: &Inst, args: &[Operand]) -> Result<Regs> {
        let ty = inst.ty;
        match (&inst.op, args) {
            (&Op::Binary(op, flags), _) => {
                let width = self.element_bits(ty)?;
                self.by_element(args, |this, operands| Ok(this.wide_binary(op, flags, width, operands)))
            }
            (&Op::ICmp(predicate), [a, _]) => {
                let width = self.element_bits(a.ty)?;
                self.by_element(args, |this, operands| Ok(smallvec![this.wide_compare(predicate, width, operands)]))
            }
            (&Op::Cast(op), [value]) if op != CastOp::Bitcast => {
                self.by_element(args, |this, operands| this.wide_cast(op, value.ty, ty, operands[0]))
            }
            (Op::Gep { .. }, _) => {
                // LLVM cuts an index to the width of a pointer.
                let args = args.iter().map(|arg| self.lowest_words(arg)).collect::<Result<Vec<_>>>()?;
                self.operation(inst, &args)
            }
            (Op::ExtractElement, [vector, index]) => {
                let elements = self.elements(vector)?;
                let index = self.wide_index(index)?;
                let mut results = Regs::new();
                for (word, part) in self.parts(ty)?.into_iter().enumerate() {
                    let choices = elements.iter().map(|element| element[word]);
                    results.push(
                        self.pure(Pure::Pick(part.scalar), &[index].into_iter().chain(choices).collect::<Regs>()),
                    );
                }
                Ok(results)
            }
            (Op::InsertElement, [vector, element, index]) => self.wide_insert(vector, element, index),
            (Op::ShuffleVector(mask), [a, b]) => {
                let elements = [self.elements(a)?, self.elements(b)?].concat();
                let widths = word_widths(self.element_bits(ty)?);
                let undefined: Regs =
                    widths.map(|bits| self.undefined(Cause::Undef, Scalar::Int(bits as u8))).collect();
                let element = |lane: Option<u32>| lane.map_or(&undefined[..], |lane| elements[lane as usize]);
                Ok(mask.iter().flat_map(|&lane| element(lane)).copied().collect())
            }
            (&Op::Call(callee), _) if let Some(intrinsic) = self.module.functions[callee].intrinsic => {
                self.wide_intrinsic(intrinsic, ty, args)
            }
            _ => self.operation(inst, args),
        }
    }

    fn wide_intrinsic(&mut self, intrinsic: Intrinsic, ty: TypeId, args: &[Operand]) -> Result<Regs> {
        let [first] = self.first(args)?;
        let width = self.element_bits(first.ty)?;
        match intrinsic {
            Intrinsic::Int { op, signed } if wide::has_function(op) => {
                // This leaves out the flag of `abs`, `ctlz` and `cttz`.
                let args = args.get(..int_function::arity(op)).ok_or_else(|| self.malformed())?;
                self.by_element(args, |this, operands| Ok(this.words(WideOp::Function(op), signed, width, operands)))
            }
            Intrinsic::Rare(RareOp::SaturatingShift { signed }) => {
                self.by_element(args, |this, operands| Ok(this.words(WideOp::SaturatingShift, signed, width, operands)))
            }
            Intrinsic::Rare(RareOp::WithOverflow { op, signed }) => self.wide_with_overflow(op, signed, width, args),
            Intrinsic::Rare(RareOp::ThreeWayCompare { signed }) => {
                let result_width = self.element_bits(ty)?;
                self.by_element(args, |this, operands| Ok(this.wide_order(signed, width, result_width, operands)))
            }
            Intrinsic::Rare(RareOp::Reduce(op)) => {
                let elements = self.elements(first)?.into_iter().map(Regs::from_slice);
                let total = elements.reduce(|total, next| self.wide_combine(op, width, &[&total, &next]));
                total.ok_or_else(|| self.malformed())
            }
            Intrinsic::Rare(op @ (RareOp::IsConstant | RareOp::IsUniform)) => self.rare(op, ty, args),
            _ => Err(self.refuse("this intrinsic on an integer of more than 64 bits")),
        }
    }

    /// The width of a scalar, or of the elements of a vector.
    fn element_bits(&self, ty: TypeId) -> Result<u32> {
        self.module.types.wide_bits(ty).map_or_else(|| self.width(ty), Ok)
    }

    /// The registers of each element of a vector, or of a scalar alone.
    fn elements<'a>(&self, operand: &'a Operand) -> Result<Vec<&'a [Reg]>> {
        Ok(operand.regs.chunks(self.element_bits(operand.ty)?.div_ceil(64) as usize).collect())
    }

    /// Builds each element of a result from those of `args`.
    fn by_element(
        &mut self,
        args: &[Operand],
        mut build: impl FnMut(&mut Self, &[&[Reg]]) -> Result<Regs>,
    ) -> Result<Regs> {
        let elements = args.iter().map(|arg| self.elements(arg)).collect::<Result<Vec<_>>>()?;
        let mut results = Regs::new();
        for index in 0..elements.iter().map(Vec::len).min().unwrap_or(0) {
            let operands: Vec<&[Reg]> = elements.iter().map(|of_arg| of_arg[index]).collect();
            let element = build(self, &operands)?;
            // Each word of the result has a step, which lists every word of the operands.
            self.count_scalars(element.len() * operands.iter().map(|words| words.len()).sum::<usize>())?;
            results.extend(element);
        }
        Ok(results)
    }

    /// Each word of the result of an operation.
    fn words(&mut self, op: WideOp, signed: bool, width: u32, operands: &[&[Reg]]) -> Regs {
        let args = operands.concat();
        (0..width.div_ceil(64)).map(|word| self.pure(Pure::Wide(Wide { op, signed, width, word }), &args)).collect()
    }

    fn wide_binary(&mut self, op: BinaryOp, flags: IntFlags, width: u32, operands: &[&[Reg]]) -> Regs {
        if !matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) {
            return self.words(WideOp::Binary(op, flags), false, width, operands);
        }
        let pairs = operands[0].iter().zip(operands[1]);
        word_widths(width).zip(pairs).map(|(bits, (&a, &b))| self.int(op, bits, a, b)).collect()
    }

    /// The highest words that differ decide. Each pair is a step of its own, which may compare two addresses.
    fn wide_compare(&mut self, predicate: IntPredicate, width: u32, operands: &[&[Reg]]) -> Reg {
        let unsigned = match predicate {
            IntPredicate::Sgt => IntPredicate::Ugt,
            IntPredicate::Sge => IntPredicate::Uge,
            IntPredicate::Slt => IntPredicate::Ult,
            IntPredicate::Sle => IntPredicate::Ule,
            other => other,
        };
        let last = operands[0].len() - 1;
        let mut result = self.number(0);
        for (index, bits) in word_widths(width).enumerate() {
            let pair = [operands[0][index], operands[1][index]];
            // Only the last word has a sign.
            let holds = self.pure(Pure::Compare(if index == last { predicate } else { unsigned }, bits), &pair);
            result = match predicate {
                _ if index == 0 => holds,
                IntPredicate::Eq => self.int(BinaryOp::And, 1, result, holds),
                IntPredicate::Ne => self.int(BinaryOp::Or, 1, result, holds),
                _ => {
                    let is_tie = self.pure(Pure::Compare(IntPredicate::Eq, bits), &pair);
                    self.pure(Pure::Select(Scalar::Int(1)), &[is_tie, result, holds])
                }
            };
        }
        result
    }

    /// -1, 0 or 1, with `result_width` bits.
    fn wide_order(&mut self, signed: bool, width: u32, result_width: u32, operands: &[&[Reg]]) -> Regs {
        let is_below = self.wide_compare(if signed { IntPredicate::Slt } else { IntPredicate::Ult }, width, operands);
        let differs = self.wide_compare(IntPredicate::Ne, width, operands);
        let minus_one = self.number(ones(2));
        let order = self.pure(Pure::Select(Scalar::Int(2)), &[is_below, minus_one, differs]);
        self.wide_resize(&[order], 2, result_width, true)
    }

    /// The wrapped results, and then the flags.
    fn wide_with_overflow(&mut self, op: OverflowOp, signed: bool, width: u32, args: &[Operand]) -> Result<Regs> {
        let wrapping = match op {
            OverflowOp::Add => BinaryOp::Add,
            OverflowOp::Sub => BinaryOp::Sub,
            OverflowOp::Mul => BinaryOp::Mul,
        };
        let test = Pure::Wide(Wide { op: WideOp::Overflows(op), signed, width, word: 0 });
        let mut regs =
            self.by_element(args, |this, operands| Ok(this.wide_binary(wrapping, IntFlags::NONE, width, operands)))?;
        regs.extend(
            self.by_element(args, |this, operands| Ok(smallvec![this.pure(test.clone(), &operands.concat())]))?,
        );
        Ok(regs)
    }

    /// One step of a reduction.
    fn wide_combine(&mut self, op: VectorReduction, width: u32, operands: &[&[Reg]]) -> Regs {
        let (function, signed) = match op {
            VectorReduction::Add => return self.wide_binary(BinaryOp::Add, IntFlags::NONE, width, operands),
            VectorReduction::Mul => return self.wide_binary(BinaryOp::Mul, IntFlags::NONE, width, operands),
            VectorReduction::And => return self.wide_binary(BinaryOp::And, IntFlags::NONE, width, operands),
            VectorReduction::Or => return self.wide_binary(BinaryOp::Or, IntFlags::NONE, width, operands),
            VectorReduction::Xor => return self.wide_binary(BinaryOp::Xor, IntFlags::NONE, width, operands),
            VectorReduction::SMin => (IntOp::Min, true),
            VectorReduction::SMax => (IntOp::Max, true),
            VectorReduction::UMin => (IntOp::Min, false),
            VectorReduction::UMax => (IntOp::Max, false),
        };
        self.words(WideOp::Function(function), signed, width, operands)
    }

    /// A cast of one element.
    fn wide_cast(&mut self, op: CastOp, from_type: TypeId, to_type: TypeId, value: &[Reg]) -> Result<Regs> {
        let from = self.element_bits(from_type)?;
        let to = self.element_bits(to_type)?;
        let signed = matches!(op, CastOp::SExt | CastOp::FpToSi | CastOp::SiToFp);
        Ok(match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => self.wide_resize(value, from, to, signed),
            CastOp::PtrToInt => {
                let address = self.pure(Pure::PointerToInt, value);
                self.wide_resize(&[address], from, to, false)
            }
            CastOp::IntToPtr => smallvec![self.pure(Pure::IntToPointer, &value[..1])],
            CastOp::FpToUi | CastOp::FpToSi => {
                self.words(WideOp::FromFloat(self.format(from_type)?), signed, to, &[value])
            }
            CastOp::UiToFp | CastOp::SiToFp => {
                let op = WideOp::ToFloat(self.format(to_type)?);
                smallvec![self.pure(Pure::Wide(Wide { op, signed, width: from, word: 0 }), value)]
            }
            CastOp::FpTrunc | CastOp::FpExt | CastOp::Bitcast | CastOp::AddrSpaceCast => return Err(self.malformed()),
        })
    }

    /// `trunc`, `zext` or `sext`.
    fn wide_resize(&mut self, words: &[Reg], from: u32, to: u32, signed: bool) -> Regs {
        let sources: Vec<(Reg, u32)> = words.iter().copied().zip(word_widths(from)).collect();
        let sign = match sources.last() {
            Some(&(top, bits)) if signed => {
                let shifted = self.int_with(BinaryOp::LShr, bits, top, (bits - 1).into());
                self.resize(shifted, bits, 1, false)
            }
            _ => self.number(0),
        };
        let mut results = Regs::new();
        for (index, width) in word_widths(to).enumerate() {
            let (source, bits) = sources.get(index).copied().unwrap_or((sign, 1));
            results.push(self.resize(source, bits, width, signed));
        }
        results
    }

    /// An operand with each wide element cut to 64 bits.
    fn lowest_words(&self, operand: &Operand) -> Result<Operand> {
        if self.module.types.wide_bits(operand.ty).is_none() {
            return Ok(operand.clone());
        }
        Ok(Operand { ty: TypeId::I64, regs: self.elements(operand)?.iter().map(|words| words[0]).collect() })
    }

    /// The index of an element in one word. One that needs more stays out of range.
    fn wide_index(&mut self, index: &Operand) -> Result<Reg> {
        let &[mut result] = self.first(&index.regs)?;
        let out_of_range = self.number(u64::MAX);
        for &word in &index.regs[1..] {
            let is_zero = self.compare_with(IntPredicate::Eq, 64, word, 0);
            result = self.pure(Pure::Select(Scalar::Int(64)), &[is_zero, result, out_of_range]);
        }
        Ok(result)
    }

    fn wide_insert(&mut self, vector: &Operand, element: &Operand, index: &Operand) -> Result<Regs> {
        let Type::Vector(_, length) = self.module.types[vector.ty] else { return Err(self.malformed()) };
        let index = self.wide_index(index)?;
        let is_inside = self.compare_with(IntPredicate::Ult, 64, index, length.into());
        let parts = self.parts(element.ty)?;
        let mut results = Regs::new();
        for (position, old) in (0..).zip(self.elements(vector)?) {
            let is_here = self.compare_with(IntPredicate::Eq, 64, index, position);
            for ((part, &old), &new) in parts.iter().zip(old).zip(&element.regs) {
                let undefined = self.undefined(Cause::Operand, part.scalar);
                let word = self.pure(Pure::Select(part.scalar), &[is_here, new, old]);
                results.push(self.pure(Pure::Select(part.scalar), &[is_inside, word, undefined]));
            }
        }
        Ok(results)
    }
}
