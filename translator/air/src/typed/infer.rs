//! Chooses a pointee type for every pointer that Metal does not see.
//!
//! Any choice is right, since `casts` adds a `bitcast` wherever two types disagree. A good one needs few casts, and
//! above all keeps a texture or a sampler under its own type on its way through phis and helpers, as Apple's compiler
//! does.
//!
//! An `alloca`, a `getelementptr` and a global have the type that LLVM gives them. Every other pointer is *free*. Free
//! pointers that flow into each other form a class with one type. The best [`Evidence`] about any of them
//! decides it.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::arguments::Params;
use super::casts;
use crate::ir::{
    AtomicInst, ConstantKind, FuncId, Function, Inst, InstId, Module, Op, Terminator, Type, TypeId, Value,
};
use crate::print::{Pointee, Pointers};

/// Why a pointer might have a type, from the weakest reason to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// It comes from a pointer of that type.
    Source,
    /// It is used as one.
    Use,
    /// It comes from one of Metal's objects, or is used as one.
    Object,
}

/// A pointer, for inference.
enum Operand {
    /// The number of a free one in [`Classes`].
    Free(usize),
    Fixed(Pointee),
    /// Null, or no pointer at all.
    Silent,
}

/// A union-find structure, with the best evidence about each class at its root.
#[derive(Default)]
struct Classes {
    parents: Vec<usize>,
    best: Vec<Option<(Evidence, Pointee)>>,
}

impl Classes {
    fn root(&mut self, mut number: usize) -> usize {
        while self.parents[number] != number {
            self.parents[number] = self.parents[self.parents[number]];
            number = self.parents[number];
        }
        number
    }

    fn suggest(&mut self, number: usize, evidence: Evidence, pointee: Pointee) {
        let evidence = if let Pointee::Object(_) = pointee { Evidence::Object } else { evidence };
        let root = self.root(number);
        if self.best[root].as_ref().is_none_or(|(best, _)| evidence > *best) {
            self.best[root] = Some((evidence, pointee));
        }
    }

    /// Notes that the value of `from` becomes that of `to`.
    fn flow(&mut self, from: Operand, to: Operand) {
        match (from, to) {
            (Operand::Free(from), Operand::Free(to)) => {
                let (from, to) = (self.root(from), self.root(to));
                self.parents[to] = from;
                if let Some((evidence, pointee)) = self.best[to].take() {
                    self.suggest(from, evidence, pointee);
                }
            }
            (Operand::Free(from), Operand::Fixed(pointee)) => self.suggest(from, Evidence::Use, pointee),
            (Operand::Fixed(pointee), Operand::Free(to)) => self.suggest(to, Evidence::Source, pointee),
            (Operand::Fixed(_), Operand::Fixed(_)) | (Operand::Silent, _) | (_, Operand::Silent) => {}
        }
    }

    fn pointee(&mut self, number: usize) -> Pointee {
        let root = self.root(number);
        self.best[root].as_ref().map_or(Pointee::BYTE, |(_, pointee)| pointee.clone())
    }
}

/// Something that has a type in a function.
#[derive(Clone, Copy)]
enum Place {
    Result,
    Param(usize),
    Inst(InstId),
}

/// Types the results, the instructions, and the parameters that are not `described`, of every defined function.
pub(super) fn type_pointers(module: &mut Module, described: &Params, pointers: &mut Pointers) {
    let mut starts = SecondaryMap::new();
    let mut count = 0;
    for (id, function) in &module.functions {
        starts[id] = count;
        count += 1 + function.params.len() + function.insts.len();
    }
    let mut classes = Classes { parents: (0..count).collect(), best: vec![None; count] };
    let inference = Inference { module, described, pointers, starts };

    let defined = || module.functions.iter().filter(|(_, function)| function.is_defined());
    for (id, function) in defined() {
        inference.collect(id, function, &mut classes);
    }
    let mut choices = Vec::new();
    for (id, function) in defined() {
        let params = (0..function.params.len()).map(Place::Param);
        let insts = function.instructions().map(|(inst, _)| Place::Inst(inst));
        for place in params.chain(insts).chain([Place::Result]) {
            match inference.at(id, place) {
                Operand::Free(number) => choices.push((id, place, classes.pointee(number))),
                Operand::Fixed(pointee) => choices.push((id, place, pointee)),
                Operand::Silent => {}
            }
        }
    }

    for (id, place, pointee) in choices {
        let function = &mut module.functions[id];
        let ty = match place {
            Place::Result => &mut function.result,
            Place::Param(position) => &mut function.params[position].ty,
            Place::Inst(inst) => &mut function.insts[inst].ty,
        };
        *ty = pointers.retarget(&mut module.types, *ty, pointee);
    }
}

struct Inference<'a> {
    module: &'a Module,
    described: &'a Params,
    pointers: &'a Pointers,
    /// The number of each function's result. Its parameters and its instructions follow.
    starts: SecondaryMap<FuncId, usize>,
}

impl Inference<'_> {
    fn collect(&self, id: FuncId, function: &Function, classes: &mut Classes) {
        for (inst_id, inst) in function.instructions() {
            let operand = |position: usize| self.value(id, inst.args[position]);
            let type_of = |position: usize| self.module.type_of(function, inst.args[position]);
            let mut use_as = |position, ty| classes.flow(operand(position), Operand::Fixed(Pointee::Data(ty)));
            match inst.op {
                Op::Gep { source, .. } => use_as(0, source),
                Op::Load { .. } | Op::Atomic(AtomicInst::Load, _) => use_as(0, inst.ty),
                Op::Store { .. } => use_as(1, type_of(0)),
                Op::Atomic(AtomicInst::Store | AtomicInst::Modify(_) | AtomicInst::CompareExchange(_), _) => {
                    use_as(0, type_of(1));
                }
                Op::Phi(_) | Op::Select | Op::Freeze | Op::Cast(_) => {
                    for position in 0..inst.args.len() {
                        classes.flow(operand(position), self.at(id, Place::Inst(inst_id)));
                    }
                }
                Op::Call(callee) => {
                    for position in 0..inst.args.len() {
                        classes.flow(operand(position), self.at(callee, Place::Param(position)));
                    }
                }
                _ => {}
            }
        }
        for block in function.blocks.values() {
            if let Terminator::Return(Some(value)) = block.terminator {
                classes.flow(self.value(id, value), self.at(id, Place::Result));
            }
        }
    }

    fn value(&self, function: FuncId, value: Value) -> Operand {
        match value {
            Value::Param(position) => self.at(function, Place::Param(position as usize)),
            Value::Inst(inst) => self.at(function, Place::Inst(inst)),
            Value::Const(id) => match self.module.constants[id].kind {
                ConstantKind::Global(global) => Operand::Fixed(Pointee::Data(self.module.globals[global].ty)),
                _ => Operand::Silent,
            },
        }
    }

    fn at(&self, id: FuncId, place: Place) -> Operand {
        let function = &self.module.functions[id];
        let start = self.starts[id];
        match place {
            Place::Result if function.is_defined() => self.free(function.result, start),
            Place::Result => self.as_it_is(function.result),
            Place::Param(position) => {
                let param = &function.params[position];
                if !function.is_defined() || self.described.contains(&(id, position)) {
                    self.as_it_is(param.ty)
                } else if let Some(ty) = param.by_value {
                    Operand::Fixed(Pointee::Data(ty))
                } else {
                    self.free(param.ty, start + 1 + position)
                }
            }
            Place::Inst(inst) => self.result(&function.insts[inst], start + 1 + function.params.len() + inst.index()),
        }
    }

    fn result(&self, inst: &Inst, number: usize) -> Operand {
        match inst.op {
            Op::Alloca { ty, .. } | Op::DynamicAlloca { ty, .. } => Operand::Fixed(Pointee::Data(ty)),
            Op::Gep { source, .. } => {
                Operand::Fixed(Pointee::Data(casts::indexed_type(self.module, source, &inst.args)))
            }
            Op::Call(callee) => self.at(callee, Place::Result),
            Op::Load { .. } | Op::Atomic(AtomicInst::Load, _) | Op::Phi(_) | Op::Select | Op::Freeze | Op::Cast(_) => {
                self.free(inst.ty, number)
            }
            // A member of a vector or an aggregate stays an `i8*`.
            _ => Operand::Silent,
        }
    }

    fn free(&self, ty: TypeId, number: usize) -> Operand {
        if let Type::Pointer(_) = self.module.types[ty] { Operand::Free(number) } else { Operand::Silent }
    }

    fn as_it_is(&self, ty: TypeId) -> Operand {
        self.pointers.target(&self.module.types, ty).map_or(Operand::Silent, |(_, pointee)| Operand::Fixed(pointee))
    }
}
