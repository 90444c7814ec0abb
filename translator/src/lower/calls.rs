//! Calls of helpers and of intrinsics.

use airlift_abi::Workaround;
use airlift_abi::binding::SpecConstant;
use airlift_air::intrinsic::{IntOp, Intrinsic, MathOp, NumberKind, describe_missing};
use airlift_air::ir::{self, FuncId, Function, Inst, Module, TypeId, Value};
use smallvec::SmallVec;

use super::Lowerer;
use super::values::Class;
use crate::error::{Error, Result};
use crate::lir::{Barrier, ObjectKind, Op, StageOp, Ty, Val, Vals};
use crate::math;
use crate::simplify::address::constant_address;

/// Refuses a call of what airlift does not know. That is a better reason than any that its arguments lead to.
pub(crate) fn check_callees(module: &Module, function: &Function) -> Result<()> {
    for (_, inst) in function.instructions() {
        let ir::Op::Call(callee) = inst.op else { continue };
        let callee = &module.functions[callee];
        if matches!(callee.intrinsic, None | Some(Intrinsic::Rare(_))) && !callee.is_defined() {
            return Err(Error::unsupported(describe_missing(&callee.name)));
        }
    }
    Ok(())
}

impl Lowerer<'_> {
    pub(super) fn call(&mut self, callee: FuncId, inst: &Inst) -> Result<Vals> {
        let function = &self.cx.module.functions[callee];
        if let Some(helper) = self.helpers[callee] {
            let args = inst.args.iter().map(|&arg| self.value(arg)).collect::<Result<Vec<_>>>()?;
            return Ok(self.b.call(helper, &args.into_iter().flatten().collect::<Vals>()));
        }
        let intrinsic = function.intrinsic.ok_or_else(|| Error::internal("a callee was not lowered"))?;
        let results = self.intrinsic(intrinsic, inst)?;
        let parts = self.parts(inst.ty)?;
        if !results.iter().map(|&result| self.b.ty(result)).eq(parts.iter().map(|part| part.class.ty())) {
            return Err(Error::unsupported(format_args!("`{}` with this result", function.name)));
        }
        Ok(results)
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Result<Vals> {
        let (b, lanes, args) = (self.b, self.cx.lanes, &inst.args[..]);
        let one = |value: Val| Ok(Vals::from_slice(&[value]));
        match intrinsic {
            Intrinsic::Math { op, fast } => return self.math(op, fast, inst),
            Intrinsic::Int { op, signed } => return self.integer_function(op, signed, inst),
            Intrinsic::Convert { from, to } => {
                let from = self.class(self.type_of(args[0]))?.number(from == NumberKind::Signed);
                return self.convert(args[0], from, self.class(inst.ty)?, to == NumberKind::Signed);
            }
            Intrinsic::Pack(packing) => {
                return one(math::pack(b, packing, self.format(self.type_of(args[0]))?, &self.value(args[0])?));
            }
            Intrinsic::Unpack(packing) => {
                return Ok(math::unpack(b, packing, self.format(inst.ty)?, self.word(args[0], false)?));
            }
            Intrinsic::All => return one(self.value(args[0])?.into_iter().fold(b.bool(true), |x, y| b.and(x, y))),
            Intrinsic::Any => return one(self.value(args[0])?.into_iter().fold(b.bool(false), |x, y| b.or(x, y))),
            Intrinsic::Simd { op, quad, signed } => return self.simd(op, quad, signed, inst),
            Intrinsic::Matrix(op) => return self.matrix(op, inst),
            Intrinsic::Atomic { op, signed } => return self.atomic(op, signed, inst),
            Intrinsic::CoherentLoad => {
                let pointer = self.pointer(args[0])?;
                return self.load(&pointer, inst.ty, self.element_alignment(inst.ty), true);
            }
            Intrinsic::Builtin(builtin) => return self.builtin(builtin, inst.ty),
            Intrinsic::Rare(_) => return Err(Error::internal("a rare intrinsic was not expanded")),
            // Its answer only feeds an assumption, or else it would be a rare one.
            Intrinsic::IsUniform => return one(b.bool(true)),
            Intrinsic::NormalizePredicate => {
                let (from, bit) = (self.class(self.type_of(args[0]))?.number(false), Class::Int(1).number(false));
                let set = math::convert(b, from, bit, self.scalar(args[0])?);
                return one(math::convert(b, bit, self.class(inst.ty)?.number(false), set));
            }
            Intrinsic::IsConstantDefined => return one(self.is_constant_defined(args[0])?),
            Intrinsic::IsNullTexture => return one(b.eq(self.comparable(args[0])?, 0)),
            Intrinsic::CoherentStore => {
                let (ty, value, pointer) = (self.type_of(args[0]), self.value(args[0])?, self.pointer(args[1])?);
                self.store(&pointer, ty, &value, self.element_alignment(ty), true)?;
            }
            Intrinsic::Memcpy | Intrinsic::Memmove => self.copy_memory(inst)?,
            Intrinsic::Memset => self.fill_memory(inst)?,
            Intrinsic::AsyncCopy1d => self.async_copy_1d(args)?,
            Intrinsic::AsyncCopy2d => self.async_copy_2d(args)?,
            Intrinsic::WaitEvents => lanes.barrier(),
            Intrinsic::SimdgroupBarrier => self.simdgroup_barrier(args),
            Intrinsic::ThreadgroupBarrier => self.threadgroup_barrier(args),
            Intrinsic::Fence => self.fence(),
            Intrinsic::Texture(call) => return self.texture(call, inst),
            Intrinsic::Derivative(derivative) => return self.derivative(derivative, inst),
            Intrinsic::Discard => _ = b.op(Op::Stage(StageOp::Discard), Ty::VOID, &[]),
            Intrinsic::Hint
            | Intrinsic::Trap
            | Intrinsic::NullEvent
            | Intrinsic::NullTexture
            | Intrinsic::ReadSampler => {}
        }
        Ok(self.parts(inst.ty)?.iter().map(|part| b.constant(part.class.ty(), 0)).collect())
    }

    /// Where a fence waits, a real barrier beside it makes every thread go round the loops that hold it.
    pub(super) fn fence(&self) {
        if self.b.needs(Workaround::WaitingFences) && self.cx.stage.has_threadgroups {
            self.b.barrier(Barrier::Workgroup);
        }
        self.b.barrier(Barrier::Fence);
    }

    pub(super) fn element_alignment(&self, ty: TypeId) -> u32 {
        let types = &self.cx.module.types;
        types.layout(types.elements(ty).0).align.min(16) as u32
    }

    fn is_constant_defined(&self, address: Value) -> Result<Val> {
        let object = match address {
            Value::Const(id) => {
                constant_address(self.cx.module, id).map(|(global, _)| self.cx.objects.of_global(global))
            }
            Value::Inst(_) | Value::Param(_) => self.points.only(address),
        };
        match object.map(|object| &self.cx.objects.table[object].kind) {
            Some(ObjectKind::Constant(index)) => Ok(self.b.ne(self.b.spec(SpecConstant::ConstantDefined(*index)), 0)),
            Some(ObjectKind::Private(contents)) => Ok(self.b.bool(contents.is_some())),
            _ => Err(Error::unsupported("`air.is_function_constant_defined` of anything but one function constant")),
        }
    }

    /// The operands of each element of an operation. A scalar beside vectors serves every element.
    fn elementwise(operands: &[Vals]) -> impl Iterator<Item = Vals> {
        let count = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        (0..count).map(|index| operands.iter().map(|operand| operand[index % operand.len()]).collect())
    }

    fn words(&mut self, value: Value, signed: bool) -> Result<Vals> {
        let class = self.class(self.type_of(value))?;
        Ok(self.value(value)?.into_iter().map(|scalar| self.as_word(class, scalar, signed)).collect())
    }

    fn math(&mut self, op: MathOp, fast: bool, inst: &Inst) -> Result<Vals> {
        let (b, ty) = (self.b, self.type_of(inst.args[0]));
        let (format, has_second) = (self.format(ty)?, matches!(op, MathOp::SinCos | MathOp::Modf | MathOp::Frexp));
        let mut operands = SmallVec::<[Vals; 3]>::new();
        for (position, &arg) in inst.args.iter().enumerate().take(if has_second { 1 } else { 3 }) {
            operands.push(if op == MathOp::Ldexp && position == 1 { self.words(arg, true)? } else { self.value(arg)? });
        }
        if op == MathOp::Dot {
            return Ok(math::function(b, op, fast, format, &operands.into_iter().flatten().collect::<Vals>()));
        }
        let results: Vec<Vals> =
            Self::elementwise(&operands).map(|args| math::function(b, op, fast, format, &args)).collect();
        if has_second {
            let class = if op == MathOp::Frexp { Class::Int(32) } else { Class::Float(format) };
            let (pointer, bytes) = (self.pointer(inst.args[1])?, class.bits() / 8);
            for (index, result) in (0..).zip(&results) {
                pointer.plus(b, index * i64::from(bytes)).write(self.cx, class, bytes, result[1]);
            }
        }
        Ok(results.iter().map(|result| result[0]).collect())
    }

    fn integer_function(&mut self, op: IntOp, signed: bool, inst: &Inst) -> Result<Vals> {
        let (b, bits) = (self.b, self.class(inst.ty)?.bits());
        let mut operands = SmallVec::<[Vals; 3]>::new();
        for (position, &arg) in inst.args.iter().enumerate() {
            match (op, position) {
                (IntOp::Abs | IntOp::Clz | IntOp::Ctz, 1..) => {}
                (IntOp::ExtractBits, 1..) | (IntOp::InsertBits, 2..) => operands.push(self.words(arg, false)?),
                _ => operands.push(self.value(arg)?),
            }
        }
        Ok(Self::elementwise(&operands).map(|args| math::integer(b, op, bits, signed, &args)).collect())
    }
}
