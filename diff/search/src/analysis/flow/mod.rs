//! Follows the inputs through values, calls and memory, to a fixed point.

mod memory;
mod transfer;

use airlift_air::entry::{Entry, Location, Role};
use airlift_air::ir::{
    AddressSpace, ConstId, ConstantKind, FuncId, Function, Module, Op, Terminator, Type, TypeId, Value,
};
use memory::Memory;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::fact::{Fact, Root};
use super::inputs::Inputs;
use super::{Binding, Input};

/// Facts settle in a few passes. One that has not by this many is good enough for a guide.
const MAX_PASSES: usize = 12;

/// A fact for each element of a short vector, since hosts pack unrelated parameters into one; else a single fact.
type Elements = SmallVec<[Fact; 1]>;

/// The facts of one function's values.
struct Frame {
    params: Vec<Elements>,
    insts: Vec<Elements>,
    result: Elements,
}

pub(super) struct Flow<'a> {
    pub module: &'a Module,
    pub entry: &'a Entry,
    pub inputs: Inputs,
    pub bindings: Vec<Binding<'a>>,
    /// The static initialisers, the entry, and then their callees.
    order: Vec<FuncId>,
    frames: FxHashMap<FuncId, Frame>,
    memory: Memory,
    grew: bool,
}

impl<'a> Flow<'a> {
    pub fn solve(module: &'a Module, entry: &'a Entry) -> Self {
        let (inputs, memory, frames) = Default::default();
        let mut flow =
            Self { module, entry, inputs, bindings: Vec::new(), order: Vec::new(), frames, memory, grew: true };
        module.static_initialisers().chain([entry.function]).for_each(|id| flow.enter(id));
        flow.bind_arguments();
        for _ in 0..MAX_PASSES {
            if !std::mem::take(&mut flow.grew) {
                break;
            }
            // A pass appends the callees that it meets.
            let mut next = 0;
            while let Some(&id) = flow.order.get(next) {
                flow.pass(id);
                next += 1;
            }
        }
        flow
    }

    pub fn functions(&self) -> impl Iterator<Item = (FuncId, &'a Function)> {
        self.order.iter().map(|&id| (id, &self.module.functions[id]))
    }

    /// The fact of one element of a value. A scalar stands for every element.
    pub fn element(&self, function: FuncId, value: Value, element: usize) -> Fact {
        match self.stored(function, value).and_then(|facts| facts.get(element)) {
            Some(fact) => fact.clone(),
            None => self.whole(function, value),
        }
    }

    /// The fact of all elements of a value.
    pub fn whole(&self, function: FuncId, value: Value) -> Fact {
        match value {
            Value::Const(id) => self.constant(id),
            _ => self.stored(function, value).into_iter().flatten().fold(Fact::default(), Fact::joined),
        }
    }

    fn stored(&self, function: FuncId, value: Value) -> Option<&Elements> {
        let frame = self.frames.get(&function)?;
        match value {
            Value::Const(_) => None,
            Value::Param(index) => frame.params.get(index as usize),
            Value::Inst(id) => frame.insts.get(id.as_u32() as usize),
        }
    }

    fn constant(&self, mut id: ConstId) -> Fact {
        let mut step = 0;
        loop {
            match &self.module.constants[id].kind {
                ConstantKind::Global(global) => {
                    let mut fact = Fact::pointer(Root::Global(*global));
                    fact.targets[0].step = step;
                    return fact;
                }
                ConstantKind::Expr(op, operands) if !operands.is_empty() => {
                    step |= u64::from(matches!(op, Op::Gep { .. }));
                    id = operands[0];
                }
                _ => return Fact::default(),
            }
        }
    }

    /// How many facts a value of this type has.
    pub fn width(&self, ty: TypeId) -> usize {
        match self.module.types[ty] {
            Type::Vector(_, count @ 1..=4) => count as usize,
            _ => 1,
        }
    }

    fn enter(&mut self, id: FuncId) {
        if self.frames.contains_key(&id) {
            return;
        }
        let function = &self.module.functions[id];
        let blank = |ty| smallvec![Fact::default(); self.width(ty)];
        let frame = Frame {
            params: function.params.iter().map(|param| blank(param.ty)).collect(),
            insts: function.insts.values().map(|inst| blank(inst.ty)).collect(),
            result: blank(function.result),
        };
        self.frames.insert(id, frame);
        self.order.push(id);
    }

    /// Joins `fact` into an element of the value that `pick` finds in a function's frame.
    fn raise(&mut self, id: FuncId, pick: impl FnOnce(&mut Frame) -> Option<&mut Elements>, at: usize, fact: &Fact) {
        let known = self.frames.get_mut(&id).and_then(pick).and_then(|facts| facts.get_mut(at));
        self.grew |= known.is_some_and(|known| known.join(fact));
    }

    /// Adds a buffer, and gives its position.
    fn bind(&mut self, index: u32, parent: Option<(usize, u64)>, pointer: TypeId) -> usize {
        let binding = self.bindings.len();
        let constant = self.module.types[pointer] == Type::Pointer(AddressSpace::CONSTANT);
        let (data, loaded) = (self.inputs.intern(Input::Data { binding }), SmallVec::new());
        self.bindings.push(Binding {
            index,
            parent,
            constant,
            no_alias: false,
            data,
            size: 0,
            type_name: "",
            members: &[],
            loaded,
        });
        binding
    }

    fn bind_arguments(&mut self) {
        let (entry, params) = (self.entry, &self.module.functions[self.entry.function].params);
        for (position, (argument, param)) in entry.inputs.iter().zip(params).enumerate() {
            for element in 0..self.width(param.ty) {
                let fact = match &argument.role {
                    Role::Builtin(builtin) => Fact::input(self.inputs.builtin(*builtin, element)),
                    Role::Threadgroup(_) => Fact::pointer(Root::Threadgroup(position)),
                    Role::Buffer(buffer) => {
                        let Location::Fixed(index) = buffer.resource.location else { continue };
                        // Function constants may choose among several arguments with one index.
                        let known = self.bindings.iter().position(|binding| binding.index == index);
                        let at = known.unwrap_or_else(|| self.bind(index, None, param.ty));
                        let binding = &mut self.bindings[at];
                        binding.size = binding.size.max(buffer.size.or(buffer.element_size).unwrap_or(0));
                        binding.no_alias |= param.no_alias;
                        (binding.type_name, binding.members) = (&argument.type_name, &buffer.members);
                        Fact::pointer(Root::Buffer(at))
                    }
                    _ => continue,
                };
                self.raise(entry.function, |frame| frame.params.get_mut(position), element, &fact);
            }
        }
        self.bind_constants();
    }

    fn pass(&mut self, id: FuncId) {
        let function = &self.module.functions[id];
        for block in function.blocks.values() {
            for &inst in &block.insts {
                for element in 0..self.width(function.insts[inst].ty) {
                    let mut fact = self.transfer(id, inst, element);
                    if self.module.types.is_float(self.module.types.elements(function.insts[inst].ty).0) {
                        fact = Fact::derived(fact.all);
                    }
                    self.raise(id, |frame| frame.insts.get_mut(inst.as_u32() as usize), element, &fact);
                }
            }
            if let Terminator::Return(Some(value)) = block.terminator {
                for element in 0..self.width(function.result) {
                    let fact = self.element(id, value, element);
                    self.raise(id, |frame| Some(&mut frame.result), element, &fact);
                }
            }
        }
    }
}
