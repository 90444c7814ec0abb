//! Helper functions, which are written at their first call.
//!
//! A helper takes the caller's hash and a uniform word, then some numbers, and perhaps a pointer. It returns the new
//! hash, alone or in a struct with a second result.

use airlift_air::ir::{
    AddressSpace, Block, FloatPredicate, FuncId, Function, Inst, Op, Param, Terminator, TypeId, Value,
};

use crate::features::Feature;
use crate::range::Range;
use crate::state::{
    Body, Generator, Helper, Inherited, Passing, Pointer, PointerParameter, Returned, Signature, Target, Uniformity,
    VariableKind,
};

/// The parameters that every helper starts with.
const INHERITED: Inherited = Inherited { varying: Value::Param(0), uniform: Value::Param(1) };
const INHERITED_COUNT: u32 = 2;
/// The size of a large `byval` copy. Lavapipe is slow to compile much larger ones.
const LARGE_COPY_BYTES: u32 = 320;

impl Generator<'_> {
    pub(super) fn helper_call(&mut self, budget: u32) {
        let trips = self.body.context.trips;
        if let Some(known) = self.rng.choose(self.helpers.iter().filter(|helper| helper.trips >= trips)).cloned()
            && self.rng.one_in(2)
        {
            return self.call_helper(&known, 0);
        }
        let signature = self.random_signature();
        let exchanges_before = self.exchanges_left;
        let helper = Helper { function: self.write_helper(&signature, budget / 2), signature, trips };
        self.call_helper(&helper, 0);

        // A second call gets the other object, and costs the helper's exchanges again.
        let exchanges = exchanges_before - self.exchanges_left;
        if exchanges <= self.exchanges_left && self.rng.one_in(2) {
            self.exchanges_left -= exchanges;
            self.call_helper(&helper, 1);
        }
        // Other code may call it only if it has no exchange, which relies on how uniform this call is, and no pointer,
        // which must be into these objects.
        if exchanges == 0 && helper.signature.pointer.is_none() {
            self.helpers.push(helper);
        }
    }

    /// Calls `f(x) = x < 0 ? -f(-x) : -x`, which reflects its argument into range as math libraries do.
    pub(super) fn negate_by_recursion(&mut self, value: Value) -> Value {
        let ty = TypeId::FLOAT;
        let name = format!("reflected{}", self.module.functions.len());
        let mut function = Function::new(&self.module.types, name, vec![Param::new(ty)], ty);
        let [entry, below, above] = [(); 3].map(|()| function.blocks.push(Block::default()));
        let x = Value::Param(0);
        let zero = self.zero(ty);
        let itself = self.module.functions.next_key();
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

    fn random_signature(&mut self) -> Signature {
        let takes_pointer = self.has(Feature::PointerHelpers) && (!self.has(Feature::Helpers) || self.rng.one_in(2));
        let pointer = if self.has(Feature::PaddedByValue) && !self.rng.one_in(3) {
            Some(self.union_by_value())
        } else if takes_pointer {
            self.random_pointer_parameter()
        } else {
            None
        };
        let result = match pointer {
            // A pointer into the helper's own copy would dangle.
            Some(PointerParameter { sources, passing })
                if !matches!(passing, Passing::ByValue(_)) && self.rng.one_in(3) =>
            {
                Returned::Pointer(sources)
            }
            _ if self.has(Feature::Aggregates) && self.rng.one_in(2) => Returned::Number(self.random_number()),
            _ => Returned::Nothing,
        };
        let numbers = (0..self.rng.range(0..3)).map(|_| self.random_number()).collect();
        Signature { numbers, range: self.random_range(Range::NUMBER), pointer, result }
    }

    fn random_pointer_parameter(&mut self) -> Option<PointerParameter> {
        let first = self.any_pointer()?;
        let passing = if self.has(Feature::StagedPointers) && self.rng.one_in(2) {
            Passing::InStruct
        } else if first.region.space == AddressSpace::THREAD && first.rows.is_none() && self.rng.one_in(4) {
            Passing::ByValue(first.region.element)
        } else {
            Passing::Direct
        };
        Some(PointerParameter { sources: [first, self.sibling(first)], passing })
    }

    /// A union whose declared type has padding, or is too large to be copied piece by piece.
    fn union_by_value(&mut self) -> PointerParameter {
        let mut ty = self.random_padded();
        if self.body.context.trips == 1 && self.rng.one_in(8) {
            ty = self.array(ty, LARGE_COPY_BYTES / self.size_of(ty));
        }
        let union = self.add_union(ty);
        let cell = self.any_element(union);
        self.write(cell);
        PointerParameter { sources: [union; 2], passing: Passing::ByValue(ty) }
    }

    /// The struct that carries a pointer to a helper, as its second field.
    fn carrier_type(&mut self, space: AddressSpace) -> TypeId {
        let pointer = self.pointer_type(space);
        self.structure(&[TypeId::I32, pointer])
    }

    /// The address of the pointer in such a struct.
    fn carried_field(&mut self, space: AddressSpace, carrier: Value) -> Value {
        let ty = self.carrier_type(space);
        let indices = [self.long(0), self.word(1)];
        self.gep(ty, carrier, &indices)
    }

    /// A function with this signature and no body yet.
    fn declare_helper(&mut self, signature: &Signature) -> Function {
        let mut params: Vec<_> = (0..INHERITED_COUNT).map(|_| Param::new(TypeId::I32)).collect();
        params.extend(signature.numbers.iter().map(|&ty| Param::new(ty)));
        if let Some(PointerParameter { sources: [Pointer { region, .. }, _], passing }) = signature.pointer {
            params.push(match passing {
                Passing::Direct => Param::new(self.pointer_type(region.space)),
                Passing::InStruct => Param::new(self.pointer_type(AddressSpace::THREAD)),
                Passing::ByValue(ty) => Param { by_value: Some(ty), ..Param::new(self.pointer_type(region.space)) },
            });
        }
        let result = match signature.result {
            Returned::Nothing => TypeId::I32,
            Returned::Number(ty) => self.structure(&[TypeId::I32, ty]),
            Returned::Pointer([first, _]) => {
                let pointer = self.pointer_type(first.region.space);
                self.structure(&[TypeId::I32, pointer])
            }
        };
        // The count of instructions makes the name unique, since it grows here even if the helper starts with another.
        let name = format!("helper{}", self.instructions);
        self.instructions += 1;
        Function::new(&self.module.types, name, params, result)
    }

    fn write_helper(&mut self, signature: &Signature, budget: u32) -> FuncId {
        let mut body = Body::new(self.declare_helper(signature), Some(INHERITED));
        body.context = self.body.context;
        body.context.uniformity = self.uniformity_under(self.random_uniformity());
        let caller = std::mem::replace(&mut self.body, body);

        self.declare(INHERITED.varying, VariableKind::Private);
        if let Some(parameter) = signature.pointer {
            let pointer = self.receive_pointer(parameter);
            self.body.objects.push(pointer);
        }
        let second_result = match signature.result {
            Returned::Nothing => None,
            Returned::Number(ty) => {
                let value = self.operand_or_constant(ty, signature.range).value;
                Some(self.declare(value, VariableKind::Data(signature.range)))
            }
            Returned::Pointer(_) => {
                let pointer = self.body.objects[0];
                Some(self.declare(pointer.value, VariableKind::Pointer([pointer; 2])))
            }
        };

        // A `return` is a `break` to the exit.
        let exit = self.label();
        self.body.targets.push(Target { label: exit.clone(), uniformity: self.body.context.uniformity });
        self.scope(|this| {
            for position in 0..signature.numbers.len() as u32 {
                this.define_within(Value::Param(INHERITED_COUNT + position), signature.range);
            }
            if let Some(&pointer) = this.body.objects.first() {
                this.read_or_write(pointer);
            }
            this.block(budget);
        });
        self.jump(&exit);
        self.enter(&exit);
        self.read_back();

        let mut result = self.hash();
        if let Some(second) = second_result {
            let ty = self.body.function.result;
            let undef = self.undef(ty);
            result = self.emit(Op::InsertValue([0].into()), ty, &[undef, result]);
            result = self.emit(Op::InsertValue([1].into()), ty, &[result, self.body.variables[second].value]);
        }
        self.terminate(Terminator::Return(Some(result)), &[]);
        self.finish_function(caller)
    }

    /// The pointer that a helper gets through its last parameter.
    fn receive_pointer(&mut self, PointerParameter { sources: [first, second], passing }: PointerParameter) -> Pointer {
        let param = Value::Param(self.body.function.params.len() as u32 - 1);
        let region = first.region;
        let pointer = Pointer { value: param, region, align: first.align.min(second.align), rows: None };
        match passing {
            Passing::Direct => pointer,
            Passing::InStruct => self.in_prologue(|this| {
                let field = this.carried_field(region.space, param);
                let ty = this.pointer_type(region.space);
                Pointer { value: this.load(ty, field), ..pointer }
            }),
            Passing::ByValue(ty) => {
                let count = self.size_of(ty) / self.size_of(region.element);
                pointer.part(param, region.element, count, self.align_of(ty))
            }
        }
    }

    /// Calls a helper. If it takes a pointer, `source` says into which of its two objects.
    fn call_helper(&mut self, helper: &Helper, source: usize) {
        let signature = &helper.signature;
        let mut args = vec![self.varying_word(), self.runtime_word(Uniformity::Threadgroup)];
        args.extend(signature.numbers.iter().map(|&ty| self.operand_or_constant(ty, signature.range).value));
        if let Some(PointerParameter { sources, passing }) = signature.pointer {
            args.push(self.pass_pointer(sources[source], passing));
        }
        let result = self.emit(Op::Call(helper.function), self.module.functions[helper.function].result, &args);
        let hash = match signature.result {
            Returned::Nothing => result,
            Returned::Number(ty) => {
                let hash = self.emit(Op::ExtractValue([0].into()), TypeId::I32, &[result]);
                let number = self.emit(Op::ExtractValue([1].into()), ty, &[result]);
                self.define_within(number, signature.range);
                hash
            }
            Returned::Pointer(sources) => {
                let hash = self.emit(Op::ExtractValue([0].into()), TypeId::I32, &[result]);
                let value = self.emit(Op::ExtractValue([1].into()), self.ty(sources[0].value), &[result]);
                self.read_or_write(self.element_of_either(value, sources));
                hash
            }
        };
        // The helper began with the caller's hash, so this loses nothing.
        self.set_hash(hash);
    }

    /// The argument that gets a pointer to a helper.
    fn pass_pointer(&mut self, pointer: Pointer, passing: Passing) -> Value {
        match passing {
            Passing::Direct | Passing::ByValue(_) => pointer.value,
            Passing::InStruct => {
                let ty = self.carrier_type(pointer.region.space);
                let carrier = self.alloca(ty);
                let field = self.carried_field(pointer.region.space, carrier);
                self.store(pointer.value, field);
                carrier
            }
        }
    }
}
