//! Helper functions, which are written at their first call.

use airlift_air::ir::{
    AddressSpace, Block, FloatPredicate, FuncId, Function, Inst, Op, Param, Terminator, TypeId, Value,
};

use crate::Feature;
use crate::body::{Agreement, Body, Inherited, Kind, Target};
use crate::builder::Generator;
use crate::range::Range;
use crate::regions::Pointer;

/// A helper's parameters after the two that [`Inherited`] names, and what it returns beside its hash.
#[derive(Clone)]
struct Signature {
    numbers: Vec<TypeId>,
    /// The range of the floats among the numbers and in the result.
    range: Range,
    pointer: Option<Passing>,
    result: Returned,
}

/// How a pointer into either of two objects gets to a helper.
#[derive(Clone, Copy)]
struct Passing {
    sources: [Pointer; 2],
    /// Whether it is a field of a struct in the caller's memory.
    staged: bool,
    /// Whether the helper gets a copy of the element that it points to.
    by_value: bool,
}

#[derive(Clone, Copy)]
enum Returned {
    Nothing,
    Number(TypeId),
    Pointer([Pointer; 2]),
}

#[derive(Clone)]
pub(crate) struct Helper {
    function: FuncId,
    signature: Signature,
    /// How often its first call can run, which its own loops allow for.
    trips: u32,
}

impl Generator<'_> {
    pub(super) fn helper_call(&mut self, budget: u32) {
        let trips = self.body.context.trips;
        let known = self.rng.choose(self.helpers.iter().filter(|helper| helper.trips >= trips)).cloned();
        if let Some(helper) = known.filter(|_| self.rng.one_in(2)) {
            return self.call_helper(&helper, 0);
        }
        let (signature, exchanges) = (self.draw_signature(), self.exchanges_left);
        let helper = Helper { function: self.write_helper(&signature, budget / 2), signature, trips };
        self.call_helper(&helper, 0);
        let exchanges = exchanges - self.exchanges_left;
        if exchanges <= self.exchanges_left && self.rng.one_in(2) {
            self.exchanges_left -= exchanges;
            self.call_helper(&helper, 1);
        }
        if exchanges == 0 && helper.signature.pointer.is_none() {
            self.helpers.push(helper);
        }
    }

    /// Calls `f(x) = x < 0 ? -f(-x) : -x`, which reflects its argument into range as math libraries do.
    pub(super) fn negate_by_recursion(&mut self, value: Value) -> Value {
        let (ty, name) = (TypeId::FLOAT, format!("reflected{}", self.module.functions.len()));
        let mut function = Function::new(&self.module.types, name, vec![Param::new(ty)], ty);
        let [entry, below, above] = [(); 3].map(|()| function.blocks.push(Block::default()));
        let (x, zero, itself) = (Value::Param(0), self.zero(ty), self.module.functions.next_key());
        let is_negative = function.append(entry, Inst::new(Op::FCmp(FloatPredicate::Olt), TypeId::I1, [x, zero]));
        let negated = function.append(entry, Inst::new(Op::FNeg, ty, [x]));
        let inner = function.append(below, Inst::new(Op::Call(itself), ty, [negated]));
        let outer = function.append(below, Inst::new(Op::FNeg, ty, [inner]));
        function.blocks[entry].terminator = Terminator::Branch(is_negative, [below, above]);
        function.blocks[below].terminator = Terminator::Return(Some(outer));
        function.blocks[above].terminator = Terminator::Return(Some(negated));
        self.module.functions.push(function);
        self.emit(Op::Call(itself), ty, &[value])
    }

    fn draw_signature(&mut self) -> Signature {
        let takes_pointer = self.has(Feature::PointerHelpers) && (!self.has(Feature::Helpers) || self.rng.one_in(2));
        let pointer = takes_pointer.then(|| self.pointer(|_| true)).flatten().map(|first| {
            let staged = self.has(Feature::StagedPointers) && self.rng.one_in(2);
            let by_value =
                !staged && first.shape.space == AddressSpace::THREAD && first.rows.is_none() && self.rng.one_in(4);
            Passing { sources: [first, self.sibling(first)], staged, by_value }
        });
        let result = match pointer {
            Some(passing) if !passing.by_value && self.rng.one_in(3) => Returned::Pointer(passing.sources),
            _ if self.has(Feature::Aggregates) && self.rng.one_in(2) => Returned::Number(self.draw_number()),
            _ => Returned::Nothing,
        };
        let numbers = (0..self.rng.range(0..3)).map(|_| self.draw_number()).collect();
        Signature { numbers, range: self.draw_range(Range::NUMBER), pointer, result }
    }

    /// The struct that a staged pointer is the second field of.
    fn stage_type(&mut self, pointer: Pointer) -> TypeId {
        let ty = self.pointer_type(pointer.shape.space);
        self.structure(&[TypeId::I32, ty])
    }

    fn staged_field(&mut self, pointer: Pointer, stage: Value) -> Value {
        let (ty, indices) = (self.stage_type(pointer), [self.long(0), self.word(1)]);
        self.gep(ty, stage, &indices)
    }

    fn write_helper(&mut self, signature: &Signature, budget: u32) -> FuncId {
        let mut params: Vec<_> = [TypeId::I32; 2].iter().chain(&signature.numbers).map(|&ty| Param::new(ty)).collect();
        if let Some(Passing { sources: [first, _], staged, by_value }) = signature.pointer {
            let ty = self.pointer_type(if staged { AddressSpace::THREAD } else { first.shape.space });
            params.push(Param { by_value: by_value.then_some(first.shape.element), ..Param::new(ty) });
        }
        let last = Value::Param(params.len() as u32 - 1);
        let second = match signature.result {
            Returned::Nothing => None,
            Returned::Number(ty) => Some(ty),
            Returned::Pointer([first, _]) => Some(self.pointer_type(first.shape.space)),
        };
        let result = second.map_or(TypeId::I32, |second| self.structure(&[TypeId::I32, second]));
        let function = Function::new(&self.module.types, format!("helper{}", self.spent), params, result);
        self.spent += 1;
        let mut body = Body::new(function, Some(Inherited { varying: Value::Param(0), uniform: Value::Param(1) }));
        body.context = self.body.context;
        body.context.agreement = self.construct_agreement().1;
        let caller = std::mem::replace(&mut self.body, body);

        self.declare(Value::Param(0), Kind::Private);
        if let Some(Passing { sources, staged, by_value }) = signature.pointer {
            let mut pointer =
                Pointer { value: last, align: sources[0].align.min(sources[1].align), rows: None, ..sources[0] };
            if staged {
                pointer.value = self.in_prologue(|this| {
                    let (field, ty) = (this.staged_field(pointer, last), this.pointer_type(pointer.shape.space));
                    this.load(ty, field)
                });
            }
            if by_value {
                pointer = pointer.part(last, pointer.shape.element, 1, self.align_of(pointer.shape.element));
            }
            self.body.roots.push(pointer);
        }
        match (signature.result, self.body.roots.first().copied()) {
            (Returned::Number(ty), _) => {
                let value = self.operand_or_constant(ty, signature.range).value;
                self.declare(value, Kind::Data(signature.range));
            }
            (Returned::Pointer(_), Some(pointer)) => _ = self.declare(pointer.value, Kind::Pointer([pointer; 2])),
            _ => {}
        }
        let exit = self.label();
        self.body.targets.push(Target { label: exit.clone(), agreement: self.body.context.agreement });
        self.scope(|this| {
            for position in 0..signature.numbers.len() as u32 {
                this.define_within(Value::Param(2 + position), signature.range);
            }
            if let Some(&pointer) = this.body.roots.first() {
                this.touch(pointer);
            }
            this.block(budget);
        });
        self.jump(&exit);
        self.enter(&exit);
        self.read_back();
        let mut value = self.body.variables[0].value;
        if second.is_some() {
            let undef = self.undef(result);
            value = self.emit(Op::InsertValue([0].into()), result, &[undef, value]);
            value = self.emit(Op::InsertValue([1].into()), result, &[value, self.body.variables[1].value]);
        }
        self.terminate(Terminator::Return(Some(value)), &[]);
        self.finish_function(caller)
    }

    fn call_helper(&mut self, helper: &Helper, source: usize) {
        let signature = &helper.signature;
        let mut args = vec![self.varying(), self.agreed(Agreement::Threadgroup)];
        args.extend(signature.numbers.iter().map(|&ty| self.operand_or_constant(ty, signature.range).value));
        if let Some(Passing { sources, staged, .. }) = signature.pointer {
            let pointer = sources[source];
            args.push(if staged {
                let ty = self.stage_type(pointer);
                let stage = self.alloca(ty);
                let field = self.staged_field(pointer, stage);
                self.store(pointer.value, field);
                stage
            } else {
                pointer.value
            });
        }
        let mut hash = self.emit(Op::Call(helper.function), self.module.functions[helper.function].result, &args);
        let pair = hash;
        match signature.result {
            Returned::Nothing => {}
            Returned::Number(ty) => {
                hash = self.emit(Op::ExtractValue([0].into()), TypeId::I32, &[pair]);
                let number = self.emit(Op::ExtractValue([1].into()), ty, &[pair]);
                self.define_within(number, signature.range);
            }
            Returned::Pointer(sources) => {
                hash = self.emit(Op::ExtractValue([0].into()), TypeId::I32, &[pair]);
                let value = self.emit(Op::ExtractValue([1].into()), self.ty(sources[0].value), &[pair]);
                self.touch(self.either(value, sources));
            }
        }
        // The helper began with the caller's hash, so this loses nothing.
        self.body.variables[0].value = hash;
    }
}
