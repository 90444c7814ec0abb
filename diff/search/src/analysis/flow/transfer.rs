//! The fact of an instruction's result, from those of its operands.

use airlift_air::intrinsic::{IntOp, Intrinsic};
use airlift_air::ir::{BinaryOp, FuncId, Inst, InstId, Op, TypeId, Value};

use super::leaves;
use super::state::{Flow, Slot};
use crate::analysis::constants::signed_constant;
use crate::analysis::fact::{Fact, Object, gcd};
use crate::analysis::set::InputSet;

/// The operands of an instruction, as one element of its result sees them.
#[derive(Clone, Copy)]
struct Operands<'a> {
    flow: &'a Flow<'a>,
    function: FuncId,
    inst: &'a Inst,
    element: usize,
}

impl Operands<'_> {
    /// The same element of an operand that has as many as the result, or else all of it.
    fn get(self, position: usize) -> Fact {
        let Self { flow, function, inst, element } = self;
        let Some(&value) = inst.args.get(position) else { return Fact::default() };
        let ty = flow.module.type_of(&flow.module.functions[function], value);
        if flow.width(ty) == flow.width(inst.ty) {
            flow.element(function, value, element)
        } else {
            flow.whole(function, value)
        }
    }

    /// The fact of a value that may be any of the operands.
    fn any(self) -> Fact {
        (0..self.inst.args.len()).fold(Fact::default(), |fact, position| fact.joined(&self.get(position)))
    }

    /// The bits of an operand that is a constant scalar.
    fn literal(self, position: usize) -> Option<u64> {
        self.flow.module.constants.bits(*self.inst.args.get(position)?)
    }
}

impl Flow<'_> {
    /// The fact of one element of an instruction's result. Stores, copies and calls also pass facts on.
    pub(super) fn transfer(&mut self, id: FuncId, inst_id: InstId, element: usize) -> Fact {
        let module = self.module;
        let function = &module.functions[id];
        let inst = &function.insts[inst_id];
        let operands = Operands { flow: self, function: id, inst, element };
        match &inst.op {
            Op::Binary(op, _) => binary(*op, operands),
            Op::Cast(_) | Op::Freeze | Op::Phi(_) => operands.any(),
            Op::ExtractValue(indices) => {
                match leaves::member(&module.types, module.type_of(function, inst.args[0]), indices) {
                    // A vector is one leaf of its aggregate.
                    Some(member) if member.len() == 1 => self.element(id, inst.args[0], member.start),
                    Some(member) => self.element(id, inst.args[0], member.start + element),
                    None => self.whole(id, inst.args[0]),
                }
            }
            Op::InsertValue(indices) => match leaves::member(&module.types, inst.ty, indices) {
                Some(member) if !member.contains(&element) => operands.get(0),
                Some(member) if member.len() == 1 => self.whole(id, inst.args[1]),
                Some(member) => self.element(id, inst.args[1], element - member.start),
                None => operands.any(),
            },
            Op::Select => operands.get(1).joined(&operands.get(2)).joined(&Fact::derived(operands.get(0).all)),
            Op::ExtractElement => match operands.literal(1) {
                Some(index) => self.element(id, inst.args[0], index as usize),
                None => operands.get(0).joined(&Fact::derived(operands.get(1).all)),
            },
            Op::InsertElement => match operands.literal(2) {
                Some(index) if self.width(inst.ty) > 1 => {
                    if index == element as u64 {
                        operands.get(1)
                    } else {
                        operands.get(0)
                    }
                }
                _ => operands.get(0).joined(&operands.get(1)),
            },
            Op::ShuffleVector(mask) if mask.len() == self.width(inst.ty) => {
                let Some(index) = mask[element] else { return Fact::default() };
                let (_, length) = module.types.elements(module.type_of(function, inst.args[0]));
                let source = if index < length { inst.args[0] } else { inst.args[1] };
                self.element(id, source, (index % length.max(1)) as usize)
            }
            Op::Alloca { .. } | Op::DynamicAlloca { .. } => Fact::pointer_to(Object::Local(id, inst_id)),
            Op::Gep { source, .. } => self.address(id, inst, *source),
            Op::Load { .. } => self.load(&self.whole(id, inst.args[0]), inst.ty, element),
            Op::Store { .. } => {
                let pointer = self.whole(id, inst.args[1]);
                let ty = module.type_of(function, inst.args[0]);
                for element in 0..self.width(ty) {
                    self.store(&pointer, ty, element, &self.element(id, inst.args[0], element));
                }
                Fact::default()
            }
            Op::Call(callee) if module.functions[*callee].is_defined() => self.call(id, inst, *callee, element),
            Op::Call(callee) => self.intrinsic(id, inst, module.functions[*callee].intrinsic, element),
            Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::ShuffleVector(_) | Op::Atomic(..) => {
                Fact::derived(operands.any().all)
            }
        }
    }

    fn intrinsic(&mut self, id: FuncId, inst: &Inst, intrinsic: Option<Intrinsic>, element: usize) -> Fact {
        let operands = Operands { flow: self, function: id, inst, element };
        match intrinsic {
            Some(Intrinsic::Builtin(builtin)) => Fact::input(self.inputs.builtin(builtin, element)),
            // The result is one of the operands, or as good as one.
            Some(Intrinsic::Int { op: IntOp::Min | IntOp::Max | IntOp::Clamp | IntOp::Abs, .. })
            | Some(Intrinsic::Convert { .. } | Intrinsic::NormalizePredicate) => operands.any(),
            Some(Intrinsic::Memcpy | Intrinsic::Memmove) => {
                let to = operands.get(0);
                let from = operands.get(1);
                let length = operands.literal(2);
                self.copy(&to, &from, length);
                Fact::default()
            }
            // Any intrinsic depends at most on its operands and on what they point to, so a new one needs no arm.
            _ => {
                let any = operands.any();
                Fact::derived(any.all | self.pointee_inputs(&any))
            }
        }
    }

    /// Passes the arguments to the callee, and gives what that is known to return so far, to any caller.
    fn call(&mut self, caller: FuncId, inst: &Inst, callee: FuncId, element: usize) -> Fact {
        self.reach(callee);
        for (position, (&value, param)) in inst.args.iter().zip(&self.module.functions[callee].params).enumerate() {
            for element in 0..self.width(param.ty) {
                let fact = self.element(caller, value, element);
                self.join(callee, Slot::Param(position), element, &fact);
            }
        }
        self.result(callee, element)
    }

    /// A `getelementptr`. Constant indices move its targets, and each other index adds a step and its inputs.
    fn address(&self, id: FuncId, inst: &Inst, source: TypeId) -> Fact {
        let types = &self.module.types;
        let mut fact = self.whole(id, inst.args[0]);
        let mut ty = source;
        let mut offset = 0_i64;
        let mut step = 0;
        for (position, &index) in inst.args[1..].iter().enumerate() {
            let literal = signed_constant(self.module, &self.module.functions[id], index);
            // The first index counts whole objects of the source type, and each later one goes into a member.
            if position > 0 {
                if let Some((member, member_offset)) = literal.and_then(|literal| types.member(ty, literal as u64)) {
                    ty = member;
                    offset = offset.wrapping_add(member_offset as i64);
                    continue;
                }
                ty = types.member(ty, 0).map_or(TypeId::I8, |(element, _)| element);
            }
            let size = types.layout(ty).size;
            match literal {
                Some(literal) => offset = offset.wrapping_add(literal.wrapping_mul(size as i64)),
                None => {
                    step = gcd(step, size);
                    let mut index = self.whole(id, index);
                    index.targets.clear();
                    fact.join(&index);
                }
            }
        }
        for target in &mut fact.targets {
            *target = target.moved(offset, step);
        }
        fact
    }
}

fn binary(op: BinaryOp, operands: Operands<'_>) -> Fact {
    use BinaryOp::*;
    let left = operands.get(0);
    let mut right = operands.get(1);
    let has_constant = operands.inst.args.iter().any(|value| matches!(value, Value::Const(_)));
    match op {
        // Compilers turn a sum of disjoint bits into `or`.
        Add | Sub | Or => {
            if op == Sub {
                right.negated |= right.linear;
                right.terms = InputSet::EMPTY;
            }
            let sum = left.joined(&right);
            if has_constant { sum } else { combined(sum) }
        }
        Mul if has_constant => scaled(left.joined(&right)),
        Mul => {
            let factors = left.direct | right.direct;
            let mut product = left.joined(&right);
            product.factors |= factors;
            product.terms = InputSet::EMPTY;
            combined(product)
        }
        Shl => scaled(left.joined(&Fact::derived(right.all))),
        // A size that is scaled down still plays its part.
        AShr | LShr | SDiv | UDiv if has_constant && right.all.is_empty() => scaled(left),
        // Metal masks the amount of a shift, and a cast may be spelled as a mask.
        And if matches!(operands.literal(1), Some(31 | 63 | 0xffff_ffff)) => {
            Fact { same: left.same, ..Fact::derived(left.all) }
        }
        _ => Fact::derived(left.all | right.all),
    }
}

/// After a constant factor, a value no longer equals an input.
fn scaled(fact: Fact) -> Fact {
    Fact { same: InputSet::EMPTY, terms: InputSet::EMPTY, ..fact }
}

/// After an operation on two variables, it is no multiple of one either.
fn combined(fact: Fact) -> Fact {
    Fact { same: InputSet::EMPTY, direct: InputSet::EMPTY, ..fact }
}
