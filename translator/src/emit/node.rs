//! The instructions of each node.

use airlift_abi::Feature;
use airlift_air::intrinsic::Reduction;
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, GlslStd450Op, GroupOperation, Op, Scope, Word};
use smallvec::SmallVec;

use super::function::Body;
use super::module::{Type, ids};
use crate::lir::{self, Combine, Node, Prim, SubgroupOp, Ty};

impl Body<'_, '_> {
    /// Gives the id of the result, or 0 if there is none.
    pub(super) fn node(&mut self, node: &Node) -> Word {
        let mut args: SmallVec<[Word; 4]> = node.args.iter().map(|&arg| self.value(arg)).collect();
        self.hide_zeros(node, &mut args);
        let (ty, views) = (self.e.m.scalar(node.ty), &self.e.target.layout.views);
        match node.op {
            lir::Op::Prim(prim) => return self.prim(prim, ty, self.function.nodes[node.args[0]].ty, &args),
            lir::Op::Copy => return args[0],
            lir::Op::Get(var) => return self.get(var),
            lir::Op::Extract(index) => return self.extract(ty, args[0], index),
            lir::Op::Input(builtin, component) => return self.input(builtin, component),
            lir::Op::Push(index) => return self.push_constant(index),
            lir::Op::Read(view) => return self.read(views[view], args[0]),
            lir::Op::Atomic(view, kind) => return self.atomic(views[view], kind, node.ty, args[0], &args[1..]),
            lir::Op::Subgroup(op) => return self.subgroup(op, node.ty, &args),
            lir::Op::Graphics(op) => return self.graphics(op, &args),
            lir::Op::Call(callee) => {
                let (result, function) = (self.e.result_type(&self.e.functions[callee]), self.e.function_id(callee));
                return self.op(Op::FunctionCall, result, &[&[function], &args[..]].concat());
            }
            lir::Op::Set(var) => {
                let variable = self.var(var);
                self.act(Op::Store, ids(&[variable, args[0]]));
            }
            lir::Op::Write(view) => self.write_view(views[view], args[0], &args[1..]),
            lir::Op::Barrier(barrier) => self.barrier(barrier),
            lir::Op::Const(_) | lir::Op::Undef | lir::Op::Spec(_) | lir::Op::Param(_) => {}
            lir::Op::Phi | lir::Op::Load(_) | lir::Op::Store(_) | lir::Op::Update(..) => {
                debug_assert!(false, "structuring and layout leave no {:?}", node.op);
            }
        }
        0
    }

    /// `operand` is the type of the first argument.
    fn prim(&mut self, prim: Prim, ty: Word, operand: Ty, args: &[Word]) -> Word {
        let logical = |on_bools, on_bits| if operand == Ty::Bool { on_bools } else { on_bits };
        let op = match prim {
            Prim::Add => Op::IAdd,
            Prim::Sub => Op::ISub,
            Prim::Mul => Op::IMul,
            Prim::UDiv => Op::UDiv,
            Prim::SDiv => Op::SDiv,
            Prim::URem => Op::UMod,
            Prim::Shl => Op::ShiftLeftLogical,
            Prim::Shr => Op::ShiftRightLogical,
            Prim::Sar => Op::ShiftRightArithmetic,
            Prim::And => logical(Op::LogicalAnd, Op::BitwiseAnd),
            Prim::Or => logical(Op::LogicalOr, Op::BitwiseOr),
            Prim::Xor => logical(Op::LogicalNotEqual, Op::BitwiseXor),
            Prim::Not => logical(Op::LogicalNot, Op::Not),
            Prim::Eq => logical(Op::LogicalEqual, Op::IEqual),
            Prim::Ult => Op::ULessThan,
            Prim::Slt => Op::SLessThan,
            Prim::Select => Op::Select,
            Prim::BitCount => Op::BitCount,
            Prim::BitReverse => Op::BitReverse,
            Prim::Low => Op::UConvert,
            Prim::Bitcast => Op::Bitcast,
            Prim::FAdd => Op::FAdd,
            Prim::FSub => Op::FSub,
            Prim::FMul => Op::FMul,
            Prim::FDiv => Op::FDiv,
            Prim::FNeg => Op::FNegate,
            Prim::FEq => Op::FOrdEqual,
            Prim::FLt => Op::FOrdLessThan,
            Prim::FLe => Op::FOrdLessThanEqual,
            Prim::IsNan => Op::IsNan,
            Prim::UToF => Op::ConvertUToF,
            Prim::SToF => Op::ConvertSToF,
            Prim::FToU => Op::ConvertFToU,
            Prim::FToS => Op::ConvertFToS,
            Prim::Glsl(op) => {
                let set = [Operand::IdRef(self.e.m.glsl()), Operand::LiteralExtInstInteger(op as u32)];
                let result = self.with(Op::ExtInst, ty, set.into_iter().chain(ids(args)).collect());
                return if op == GlslStd450Op::Fma { self.exact(result) } else { result };
            }
            Prim::Pack | Prim::High | Prim::HalfToFloat | Prim::FloatToHalf => {
                return self.through_pair(prim, ty, args);
            }
        };
        let result = self.op(op, ty, args);
        if matches!(prim, Prim::FAdd | Prim::FSub | Prim::FMul | Prim::FDiv) { self.exact(result) } else { result }
    }

    fn exact(&mut self, result: Word) -> Word {
        self.e.m.decorate(result, Decoration::NoContraction, &[]);
        result
    }

    /// The operations that see a value as two of half its width.
    fn through_pair(&mut self, prim: Prim, ty: Word, args: &[Word]) -> Word {
        let halves = matches!(prim, Prim::HalfToFloat | Prim::FloatToHalf);
        self.e.converts_halves |= halves;
        let scalar = if halves { Type::Float(16) } else { Type::Int(32) };
        let (pair, scalar) = (self.e.m.vector(scalar.clone(), 2), self.e.m.ty(scalar));
        match prim {
            Prim::Pack if args[1] == self.e.m.u32(0) => self.op(Op::UConvert, ty, &args[..1]),
            Prim::Pack => {
                let words = self.op(Op::CompositeConstruct, pair, args);
                self.op(Op::Bitcast, ty, &[words])
            }
            Prim::FloatToHalf => {
                let (half, zero) = (self.op(Op::FConvert, scalar, args), self.e.m.half_zero());
                let both = self.op(Op::CompositeConstruct, pair, &[half, zero]);
                self.op(Op::Bitcast, ty, &[both])
            }
            _ => {
                let both = self.op(Op::Bitcast, pair, args);
                let one = self.extract(scalar, both, u32::from(!halves));
                if halves { self.op(Op::FConvert, ty, &[one]) } else { one }
            }
        }
    }

    fn subgroup(&mut self, op: SubgroupOp, ty: Ty, args: &[Word]) -> Word {
        let arithmetic =
            |how, operation| (combination(how, ty), Capability::GroupNonUniformArithmetic, Some(operation));
        let (opcode, capability, operation) = match op {
            SubgroupOp::Shuffle => (Op::GroupNonUniformShuffle, Capability::GroupNonUniformShuffle, None),
            SubgroupOp::Ballot => (Op::GroupNonUniformBallot, Capability::GroupNonUniformBallot, None),
            SubgroupOp::Any => (Op::GroupNonUniformAny, Capability::GroupNonUniformVote, None),
            SubgroupOp::Reduce(how) => arithmetic(how, GroupOperation::Reduce),
            SubgroupOp::ClusteredReduce(how, _) => arithmetic(how, GroupOperation::ClusteredReduce),
            SubgroupOp::InclusiveScan(how) => arithmetic(how, GroupOperation::InclusiveScan),
            SubgroupOp::ExclusiveScan(how) => arithmetic(how, GroupOperation::ExclusiveScan),
        };
        let m = &mut self.e.m;
        m.require(capability, Feature::SubgroupOperations);
        let mut operands = vec![Operand::IdScope(m.u32(Scope::Subgroup as u32))];
        operands.extend(operation.map(Operand::from).into_iter().chain(ids(args)));
        if let SubgroupOp::ClusteredReduce(_, size) = op {
            m.require(Capability::GroupNonUniformClustered, Feature::SubgroupClustered);
            operands.push(Operand::IdRef(m.u32(size)));
        }
        let ty = if ty == Ty::Several { m.vector(Type::Int(32), 4) } else { m.scalar(ty) };
        self.with(opcode, ty, operands)
    }
}

fn combination(how: Combine, ty: Ty) -> Op {
    match (how.op, ty == Ty::F32, how.signed) {
        (Reduction::Sum, true, _) => Op::GroupNonUniformFAdd,
        (Reduction::Product, true, _) => Op::GroupNonUniformFMul,
        (Reduction::Min, true, _) => Op::GroupNonUniformFMin,
        (Reduction::Max, true, _) => Op::GroupNonUniformFMax,
        (Reduction::Sum, ..) => Op::GroupNonUniformIAdd,
        (Reduction::Product, ..) => Op::GroupNonUniformIMul,
        (Reduction::Min, _, true) => Op::GroupNonUniformSMin,
        (Reduction::Max, _, true) => Op::GroupNonUniformSMax,
        (Reduction::Min, ..) => Op::GroupNonUniformUMin,
        (Reduction::Max, ..) => Op::GroupNonUniformUMax,
        (Reduction::And, ..) => Op::GroupNonUniformBitwiseAnd,
        (Reduction::Or, ..) => Op::GroupNonUniformBitwiseOr,
        (Reduction::Xor, ..) => Op::GroupNonUniformBitwiseXor,
    }
}
