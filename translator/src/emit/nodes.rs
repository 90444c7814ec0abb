//! The instructions of each node, and among them those for arithmetic and for subgroups.

use airlift_abi::Feature;
use airlift_air::intrinsic::Reduction;
use spirv::{Capability, Decoration, GlslStd450Op, GroupOperation, Op, Scope, Word};

use super::body::{Body, Ids};
use super::module::{NO_ID, Type};
use crate::error::{Error, Result};
use crate::lir::{self, Combine, FuncRef, Node, Prim, SubgroupOp, Ty};

impl Body<'_, '_> {
    /// Gives the id of the result, or [`NO_ID`] if there is none.
    pub(super) fn node(&mut self, node: &Node) -> Result<Word> {
        use lir::Op as Lir;
        let mut args: Ids = node.args.iter().map(|&arg| self.value(arg)).collect();
        self.hide_zeros(node, &mut args);
        let ty = self.module().scalar(node.ty);
        Ok(match node.op {
            Lir::Prim(prim) => self.prim(prim, ty, self.function.nodes[node.args[0]].ty, &args),
            Lir::Copy => args[0],
            Lir::Extract(position) => self.extract(ty, args[0], position),
            Lir::Call(callee) => self.call(callee, &args),
            Lir::ThreadInput(input, axis) => self.thread_input(input, axis),
            Lir::Push(position) => self.push_constant(position),
            Lir::Subgroup(op) => self.subgroup(op, node.ty, &args),
            Lir::Texture(op) => self.texture(op, node, &args)?,
            Lir::Stage(op) => self.stage_op(op, &args),
            Lir::Get(var) => self.get(var),
            Lir::Read(view) => self.read(view, args[0]),
            Lir::Atomic(view, kind) => self.atomic(view, kind, node.ty, args[0], &args[1..]),
            Lir::Set(var) => {
                self.set(var, args[0]);
                NO_ID
            }
            Lir::Write(view) => {
                self.write(view, args[0], &args[1..]);
                NO_ID
            }
            Lir::Barrier(barrier) => {
                self.barrier(barrier);
                NO_ID
            }
            // These float outside the body, or belong to an earlier phase.
            Lir::Const(_)
            | Lir::Undef
            | Lir::Spec(_)
            | Lir::Param(_)
            | Lir::Image(_)
            | Lir::Sampler(_)
            | Lir::Phi
            | Lir::Load(_)
            | Lir::Store(_)
            | Lir::Update(..) => {
                return Err(Error::internal(format_args!("a `{}` has reached the emitter", node.op.name())));
            }
        })
    }

    fn call(&mut self, callee: FuncRef, args: &[Word]) -> Word {
        let result_type = self.emitter.result_type(&self.emitter.program.code.functions[callee]);
        let function = self.emitter.function_id(callee);
        self.op(Op::FunctionCall, result_type, &[&[function], args].concat())
    }

    /// `operand` is the type of the first operand.
    fn prim(&mut self, prim: Prim, ty: Word, operand: Ty, args: &[Word]) -> Word {
        use GlslStd450Op as Glsl;
        let is_bool = operand == Ty::BOOL;
        match prim {
            Prim::Add => self.op(Op::IAdd, ty, args),
            Prim::Sub => self.op(Op::ISub, ty, args),
            Prim::Mul => self.op(Op::IMul, ty, args),
            Prim::UDiv => self.op(Op::UDiv, ty, args),
            Prim::SDiv => self.op(Op::SDiv, ty, args),
            Prim::URem => self.op(Op::UMod, ty, args),
            Prim::UMin => self.glsl(Glsl::UMin, ty, args),
            Prim::Shl => self.op(Op::ShiftLeftLogical, ty, args),
            Prim::Shr => self.op(Op::ShiftRightLogical, ty, args),
            Prim::Sar => self.op(Op::ShiftRightArithmetic, ty, args),
            Prim::And => self.op(if is_bool { Op::LogicalAnd } else { Op::BitwiseAnd }, ty, args),
            Prim::Or => self.op(if is_bool { Op::LogicalOr } else { Op::BitwiseOr }, ty, args),
            Prim::Xor => self.op(if is_bool { Op::LogicalNotEqual } else { Op::BitwiseXor }, ty, args),
            Prim::Not => self.op(Op::LogicalNot, ty, args),
            Prim::Eq => self.op(if is_bool { Op::LogicalEqual } else { Op::IEqual }, ty, args),
            Prim::Ult => self.op(Op::ULessThan, ty, args),
            Prim::Slt => self.op(Op::SLessThan, ty, args),
            Prim::Select => self.op(Op::Select, ty, args),

            Prim::BitCount => self.op(Op::BitCount, ty, args),
            Prim::BitReverse => self.op(Op::BitReverse, ty, args),
            Prim::FindLsb => self.glsl(Glsl::FindILsb, ty, args),
            Prim::FindMsb => self.glsl(Glsl::FindUMsb, ty, args),

            Prim::Pack => self.pack(ty, args[0], args[1]),
            Prim::Low => self.op(Op::UConvert, ty, args),
            Prim::High => self.half_of(Type::Int(32), args[0], 1),
            Prim::FloatToBits | Prim::BitsToFloat => self.op(Op::Bitcast, ty, args),

            Prim::FAdd => self.exact(Op::FAdd, ty, args),
            Prim::FSub => self.exact(Op::FSub, ty, args),
            Prim::FMul => self.exact(Op::FMul, ty, args),
            Prim::FDiv => self.exact(Op::FDiv, ty, args),
            Prim::MulAdd => {
                let operands = [self.module().glsl(), Glsl::Fma as Word, args[0], args[1], args[2]];
                self.exact(Op::ExtInst, ty, &operands)
            }
            Prim::FNeg => self.op(Op::FNegate, ty, args),
            Prim::FAbs => self.glsl(Glsl::FAbs, ty, args),
            Prim::FMax => self.glsl(Glsl::NMax, ty, args),
            Prim::FClamp => self.glsl(Glsl::NClamp, ty, args),
            Prim::FEq => self.op(Op::FOrdEqual, ty, args),
            Prim::FLt => self.op(Op::FOrdLessThan, ty, args),
            Prim::FLe => self.op(Op::FOrdLessThanEqual, ty, args),
            Prim::IsNan => self.op(Op::IsNan, ty, args),

            Prim::Floor => self.glsl(Glsl::Floor, ty, args),
            Prim::Ceil => self.glsl(Glsl::Ceil, ty, args),
            Prim::Trunc => self.glsl(Glsl::Trunc, ty, args),
            Prim::RoundEven => self.glsl(Glsl::RoundEven, ty, args),
            Prim::Fract => self.glsl(Glsl::Fract, ty, args),

            Prim::Exp => self.glsl(Glsl::Exp, ty, args),
            Prim::Exp2 => self.glsl(Glsl::Exp2, ty, args),
            Prim::Log => self.glsl(Glsl::Log, ty, args),
            Prim::Log2 => self.glsl(Glsl::Log2, ty, args),
            Prim::InverseSqrt => self.glsl(Glsl::InverseSqrt, ty, args),

            Prim::UToF => self.op(Op::ConvertUToF, ty, args),
            Prim::SToF => self.op(Op::ConvertSToF, ty, args),
            Prim::FToU => self.op(Op::ConvertFToU, ty, args),
            Prim::FToS => self.op(Op::ConvertFToS, ty, args),
            Prim::HalfToFloat => {
                self.emitter.converts_halves = true;
                let half = self.half_of(Type::Float(16), args[0], 0);
                self.op(Op::FConvert, ty, &[half])
            }
            Prim::FloatToHalf => self.float_to_half(ty, args[0]),
        }
    }

    fn glsl(&mut self, op: GlslStd450Op, ty: Word, args: &[Word]) -> Word {
        let set = self.module().glsl();
        self.op(Op::ExtInst, ty, &[&[set, op as Word], args].concat())
    }

    /// Float arithmetic that the driver may not fuse with, or reorder around, its neighbours.
    fn exact(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        let result = self.op(op, ty, operands);
        self.module().decorate(result, Decoration::NoContraction, &[]);
        result
    }

    /// Sees a value as two of the type `half`, and gives the one at `position`.
    fn half_of(&mut self, half: Type, whole: Word, position: u32) -> Word {
        let pair = self.module().vector(half.clone(), 2);
        let half = self.module().ty(half);
        let both = self.op(Op::Bitcast, pair, &[whole]);
        self.extract(half, both, position)
    }

    fn pack(&mut self, ty: Word, low: Word, high: Word) -> Word {
        let pair = self.module().vector(Type::Int(32), 2);
        if high == self.module().u32(0) {
            return self.op(Op::UConvert, ty, &[low]);
        }
        let words = self.op(Op::CompositeConstruct, pair, &[low, high]);
        self.op(Op::Bitcast, ty, &[words])
    }

    /// A half goes into a word beside a zero, which needs no 16-bit integer of the device.
    fn float_to_half(&mut self, ty: Word, float: Word) -> Word {
        self.emitter.converts_halves = true;
        let pair = self.module().vector(Type::Float(16), 2);
        let half_type = self.module().ty(Type::Float(16));
        let half = self.op(Op::FConvert, half_type, &[float]);
        let zero = self.module().half_zero();
        let both = self.op(Op::CompositeConstruct, pair, &[half, zero]);
        self.op(Op::Bitcast, ty, &[both])
    }

    fn subgroup(&mut self, op: SubgroupOp, ty: Ty, args: &[Word]) -> Word {
        let arithmetic =
            |how, operation| (combining_op(how, ty), Capability::GroupNonUniformArithmetic, Some(operation));
        let (opcode, capability, operation) = match op {
            SubgroupOp::Shuffle => (Op::GroupNonUniformShuffle, Capability::GroupNonUniformShuffle, None),
            SubgroupOp::Ballot => (Op::GroupNonUniformBallot, Capability::GroupNonUniformBallot, None),
            SubgroupOp::Any => (Op::GroupNonUniformAny, Capability::GroupNonUniformVote, None),
            SubgroupOp::Reduce(how) => arithmetic(how, GroupOperation::Reduce),
            SubgroupOp::ClusteredReduce(how, _) => arithmetic(how, GroupOperation::ClusteredReduce),
            SubgroupOp::InclusiveScan(how) => arithmetic(how, GroupOperation::InclusiveScan),
            SubgroupOp::ExclusiveScan(how) => arithmetic(how, GroupOperation::ExclusiveScan),
        };
        let module = self.module();
        module.require(capability, Feature::SubgroupOperations);

        let mut operands = Ids::from_slice(&[module.scope(Scope::Subgroup)]);
        operands.extend(operation.map(|operation| operation as Word));
        operands.extend_from_slice(args);
        if let SubgroupOp::ClusteredReduce(_, lanes) = op {
            module.require(Capability::GroupNonUniformClustered, Feature::SubgroupClustered);
            operands.push(module.u32(lanes));
        }
        let ty = if op == SubgroupOp::Ballot { module.vector(Type::Int(32), 4) } else { module.scalar(ty) };
        self.op(opcode, ty, &operands)
    }
}

fn combining_op(how: Combine, ty: Ty) -> Op {
    let is_float = ty == Ty::F32;
    match how.op {
        Reduction::Sum if is_float => Op::GroupNonUniformFAdd,
        Reduction::Sum => Op::GroupNonUniformIAdd,
        Reduction::Product if is_float => Op::GroupNonUniformFMul,
        Reduction::Product => Op::GroupNonUniformIMul,
        Reduction::Min if is_float => Op::GroupNonUniformFMin,
        Reduction::Min if how.signed => Op::GroupNonUniformSMin,
        Reduction::Min => Op::GroupNonUniformUMin,
        Reduction::Max if is_float => Op::GroupNonUniformFMax,
        Reduction::Max if how.signed => Op::GroupNonUniformSMax,
        Reduction::Max => Op::GroupNonUniformUMax,
        Reduction::And => Op::GroupNonUniformBitwiseAnd,
        Reduction::Or => Op::GroupNonUniformBitwiseOr,
        Reduction::Xor => Op::GroupNonUniformBitwiseXor,
    }
}
