//! The fact of an instruction's result, from those of its operands.

use airlift_air::intrinsic::{IntOp, Intrinsic};
use airlift_air::ir::{BinaryOp, FuncId, Inst, InstId, Op, TypeId, Value};

use super::Flow;
use crate::analysis::Set;
use crate::analysis::fact::{Fact, Root, gcd};

impl Flow<'_> {
    pub(super) fn transfer(&mut self, id: FuncId, inst_id: InstId, element: usize) -> Fact {
        let (module, function) = (self.module, &self.module.functions[id]);
        let inst = &function.insts[inst_id];
        let width_of = |value| self.width(module.type_of(function, value));
        let arg = |at: usize| match inst.args.get(at) {
            Some(&value) if width_of(value) == self.width(inst.ty) => self.element(id, value, element),
            Some(&value) => self.whole(id, value),
            None => Fact::default(),
        };
        let any = |from: usize| (from..inst.args.len()).fold(Fact::default(), |fact, at| fact.joined(&arg(at)));
        let literal = |at: usize| inst.args.get(at).and_then(|&value| module.constants.bits(value));
        match &inst.op {
            Op::Binary(op, _) => {
                let constant = inst.args.iter().any(|value| matches!(value, Value::Const(_)));
                binary(*op, arg(0), arg(1), constant.then(|| literal(1).unwrap_or(0)))
            }
            Op::Cast(_) | Op::Freeze | Op::Phi(_) | Op::ExtractValue(_) | Op::InsertValue(_) => any(0),
            Op::Select => any(1).joined(&Fact::derived(arg(0).all)),
            Op::ExtractElement => match literal(1) {
                Some(at) => self.element(id, inst.args[0], at as usize),
                None => arg(0).joined(&Fact::derived(arg(1).all)),
            },
            Op::InsertElement => match literal(2).filter(|_| self.width(inst.ty) > 1) {
                Some(at) => arg(usize::from(at == element as u64)),
                None => arg(0).joined(&arg(1)),
            },
            Op::ShuffleVector(mask) if mask.len() == self.width(inst.ty) => {
                let length = module.types.elements(module.type_of(function, inst.args[0])).1.max(1);
                let chosen = |at: u32| self.element(id, inst.args[usize::from(at >= length)], (at % length) as usize);
                mask[element].map(chosen).unwrap_or_default()
            }
            Op::Alloca { .. } | Op::DynamicAlloca { .. } => Fact::pointer(Root::Local(id, inst_id)),
            Op::Gep { source, .. } => self.address(id, inst, *source),
            Op::Load { .. } => self.load(&self.whole(id, inst.args[0]), inst.ty, element),
            Op::Store { .. } => {
                let (pointer, ty) = (self.whole(id, inst.args[1]), module.type_of(function, inst.args[0]));
                for element in 0..self.width(ty) {
                    self.store(&pointer, ty, element, &self.element(id, inst.args[0], element));
                }
                Fact::default()
            }
            Op::Call(callee) if module.functions[*callee].is_defined() => self.call(id, inst, *callee, element),
            Op::Call(callee) => match module.functions[*callee].intrinsic {
                Some(Intrinsic::Builtin(builtin)) => Fact::input(self.inputs.builtin(builtin, element)),
                Some(Intrinsic::Int { op: IntOp::Min | IntOp::Max | IntOp::Clamp | IntOp::Abs, .. })
                | Some(Intrinsic::Convert { .. } | Intrinsic::NormalizePredicate) => any(0),
                Some(Intrinsic::Memcpy | Intrinsic::Memmove) => {
                    let (to, from) = (arg(0), arg(1));
                    self.copy(&to, &from, literal(2));
                    Fact::default()
                }
                _ => {
                    let operands = any(0);
                    Fact::derived(operands.all | self.contents(&operands))
                }
            },
            Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::ShuffleVector(_) => Fact::derived(any(0).all),
        }
    }

    fn call(&mut self, caller: FuncId, inst: &Inst, callee: FuncId, element: usize) -> Fact {
        self.enter(callee);
        for (position, (&value, param)) in inst.args.iter().zip(&self.module.functions[callee].params).enumerate() {
            for element in 0..self.width(param.ty) {
                let fact = self.element(caller, value, element);
                self.raise(callee, |frame| frame.params.get_mut(position), element, &fact);
            }
        }
        self.frames.get(&callee).and_then(|frame| frame.result.get(element)).cloned().unwrap_or_default()
    }

    fn address(&self, id: FuncId, inst: &Inst, source: TypeId) -> Fact {
        let (types, function) = (&self.module.types, &self.module.functions[id]);
        let mut fact = self.whole(id, inst.args[0]);
        let (mut ty, mut offset, mut step) = (source, 0_i64, 0);
        for (position, &index) in inst.args[1..].iter().enumerate() {
            let spare = 64 - types.scalar_bits(self.module.type_of(function, index)).unwrap_or(64).clamp(1, 64);
            let literal = self.module.constants.bits(index).map(|bits| (bits << spare) as i64 >> spare);
            if position > 0 {
                if let Some((member, at)) = literal.and_then(|literal| types.member(ty, literal as u64)) {
                    (ty, offset) = (member, offset.wrapping_add(at as i64));
                    continue;
                }
                ty = types.member(ty, 0).map_or(TypeId::I8, |(element, _)| element);
            }
            let size = types.layout(ty).size;
            match literal {
                Some(literal) => offset = offset.wrapping_add(literal.wrapping_mul(size as i64)),
                None => {
                    step = gcd(step, size);
                    fact.join(&Fact { targets: Default::default(), ..self.whole(id, index) });
                }
            }
        }
        fact.targets.iter_mut().for_each(|target| *target = target.moved(offset, step));
        fact
    }
}

fn binary(op: BinaryOp, left: Fact, mut right: Fact, literal: Option<u64>) -> Fact {
    use BinaryOp::*;
    let scaled = |fact| Fact { same: Set::default(), ..fact };
    let mixed = |fact| Fact { direct: Set::default(), ..scaled(fact) };
    match (op, literal) {
        // Compilers turn a sum of disjoint bits into `or`.
        (Add | Sub | Or, _) => {
            if op == Sub {
                right.negated |= right.linear;
            }
            let sum = left.joined(&right);
            if literal.is_some() { sum } else { mixed(sum) }
        }
        (Mul, None) => {
            let factors = left.direct | right.direct;
            let product = left.joined(&right);
            mixed(Fact { factors: product.factors | factors, ..product })
        }
        (Mul, Some(_)) => scaled(left.joined(&right)),
        (Shl, _) => scaled(left.joined(&Fact::derived(right.all))),
        // A size that is scaled down still plays its part.
        (AShr | LShr | SDiv | UDiv, Some(_)) if right.all.is_empty() => scaled(left),
        // Metal masks the amount of a shift, and a cast may be spelled as a mask.
        (And, Some(31 | 63 | 0xffff_ffff)) => Fact { same: left.same, ..Fact::derived(left.all) },
        _ => Fact::derived(left.all | right.all),
    }
}
