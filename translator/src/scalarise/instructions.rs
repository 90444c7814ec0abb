//! Rewrites each instruction other than a phi as instructions on pieces.

use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{CastOp, FuncId, Inst, Op, TypeId, Value};

use super::functions::is_replaced;
use super::rewriter::Rewriter;
use crate::error::{Error, Result};
use crate::query::address::align_at;

impl Rewriter<'_> {
    /// Gives the pieces of the result.
    pub fn instruction(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        let ty = inst.ty;
        let args = &inst.args[..];
        if !self.pieces.is_cut(ty) && !args.iter().any(|&arg| self.pieces.is_cut(self.old_type(arg))) {
            let args = self.all_pieces(args)?;
            return Ok(vec![self.append_like(inst, inst.op.clone(), ty, args)]);
        }
        let element = self.w.body.element(ty);
        let width = self.w.body.module.types.scalar_bits(element).unwrap_or(0);
        match inst.op {
            Op::Binary(op, _) => self.by_element(ty, args, |this, x| this.w.binary(op, width, &x[0], &x[1])),
            Op::ICmp(predicate) => {
                self.by_element(ty, args, |this, x| Ok(vec![this.w.compare(predicate, &x[0], &x[1])]))
            }
            Op::Cast(CastOp::Bitcast) => self.bitcast(args[0], ty),
            Op::Cast(op) => self.by_element(ty, args, |this, x| this.cast(op, &x[0], element, width)),
            Op::Select if self.old_type(args[0]) == TypeId::I1 => {
                let condition = self.value(args[0])?[0];
                let if_true = self.value(args[1])?;
                let if_false = self.value(args[2])?;
                Ok(self.w.choose_all(condition, &if_true, &if_false))
            }
            Op::Select => self.by_element(ty, args, |this, x| Ok(this.w.choose_all(x[0][0], &x[1], &x[2]))),
            Op::Freeze => {
                let pieces = self.value(args[0])?.into_iter();
                Ok(pieces.map(|piece| self.w.body.append(Op::Freeze, self.w.body.type_of(piece), [piece])).collect())
            }
            Op::Load { align, volatile } => {
                let mut pieces = Vec::new();
                for Place { ty, pointer, align } in self.places(ty, args[0], align)? {
                    pieces.push(self.w.body.append(Op::Load { align, volatile }, ty, [pointer]));
                }
                Ok(pieces)
            }
            Op::Store { align, volatile } => {
                let places = self.places(self.old_type(args[0]), args[1], align)?;
                for (piece, Place { pointer, align, .. }) in self.value(args[0])?.into_iter().zip(places) {
                    self.w.body.append(Op::Store { align, volatile }, TypeId::VOID, [piece, pointer]);
                }
                Ok(Vec::new())
            }
            // LLVM cuts an index or a count to the width of a pointer.
            Op::Gep { .. } | Op::DynamicAlloca { .. } => self.by_element(ty, args, |this, operands| {
                Ok(vec![this.w.body.append(inst.op.clone(), element, operands.iter().map(|pieces| pieces[0]))])
            }),
            Op::ExtractElement => self.extract_element(ty, args[0], args[1]),
            Op::InsertElement => self.insert_element(ty, [args[0], args[1], args[2]]),
            Op::ShuffleVector(ref mask) => self.shuffle(ty, mask, args[0], args[1]),
            Op::ExtractValue(ref path) => self.extract_value(ty, args[0], path),
            Op::InsertValue(ref path) => self.insert_value(args[0], args[1], path),
            Op::Call(callee) => match self.w.body.module.functions[callee].intrinsic.filter(|&it| is_replaced(it)) {
                Some(Intrinsic::Int { op, signed }) => {
                    self.by_element(ty, args, |this, operands| this.w.function(op, signed, width, operands))
                }
                // A hint does nothing.
                Some(_) => Ok(Vec::new()),
                None => self.call(callee, inst),
            },
            Op::Atomic(..) => Err(Error::unsupported("an atomic instruction on more than 64 bits of shared memory")),
            Op::FNeg | Op::FCmp(_) | Op::Phi(_) | Op::Alloca { .. } => {
                Err(Error::internal("an instruction has a wide operand that it cannot have"))
            }
        }
    }

    fn all_pieces(&mut self, args: &[Value]) -> Result<Vec<Value>> {
        Ok(args.iter().map(|&arg| self.value(arg)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// A cast of one element to the type `to`, which has `width` bits.
    fn cast(&mut self, op: CastOp, x: &[Value], to: TypeId, width: u32) -> Result<Vec<Value>> {
        let w = &mut self.w;
        let count = width.div_ceil(64) as usize;
        Ok(match op {
            CastOp::Trunc => w.cut(x, width),
            CastOp::ZExt | CastOp::SExt => {
                let limbs = w.extend(x, count, op == CastOp::SExt);
                w.cut(&limbs, width)
            }
            CastOp::PtrToInt if width > 64 => {
                let address = w.body.cast(op, x[0], TypeId::I64);
                let limbs = w.extend(&[address], count, false);
                w.cut(&limbs, width)
            }
            // A pointer takes only the lowest limb.
            CastOp::PtrToInt | CastOp::IntToPtr | CastOp::AddrSpaceCast => vec![w.body.cast(op, x[0], to)],
            CastOp::UiToFp | CastOp::SiToFp => vec![w.integer_to_float(x, op == CastOp::SiToFp, to)],
            CastOp::FpToUi | CastOp::FpToSi => w.float_to_integer(x[0], width),
            CastOp::FpTrunc | CastOp::FpExt | CastOp::Bitcast => {
                return Err(Error::internal("a cast has a wide operand that it cannot have"));
            }
        })
    }

    /// The callee has, or will have, a parameter for each piece.
    fn call(&mut self, callee: FuncId, inst: &Inst) -> Result<Vec<Value>> {
        let args = self.all_pieces(&inst.args)?;
        let returned = self.pieces.returned_type(&mut self.w.body.module.types, inst.ty)?;
        let result = self.w.body.append(Op::Call(callee), returned, args);
        if returned == inst.ty {
            return Ok(vec![result]);
        }
        let types = (0..).zip(self.piece_types(inst.ty)?);
        Ok(types.map(|(index, ty)| self.w.body.append(Op::ExtractValue([index].into()), ty, [result])).collect())
    }

    /// Where each piece of a value lies that is accessed through an old operand.
    fn places(&mut self, ty: TypeId, pointer: Value, align: u32) -> Result<Vec<Place>> {
        let start = self.value(pointer)?[0];
        let body = &mut self.w.body;
        let mut places = Vec::new();
        for piece in self.pieces.list(&mut body.module.types, ty)?.iter() {
            let offset = piece.offset.ok_or_else(|| Error::unsupported("a vector of bits in memory"))?;
            let mut pointer = start;
            if offset > 0 {
                let bytes = body.splat(TypeId::I64, offset);
                pointer =
                    body.append(Op::Gep { source: TypeId::I8, inbounds: true }, body.type_of(start), [start, bytes]);
            }
            places.push(Place { ty: piece.ty, pointer, align: align_at(align, offset) });
        }
        Ok(places)
    }
}

/// A piece in memory.
struct Place {
    ty: TypeId,
    pointer: Value,
    align: u32,
}
