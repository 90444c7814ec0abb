//! Function constants, their static initialiser, and the arguments that they switch off.

use airlift_air::ir::{AddressSpace, ConstantKind, FUNCTION_CONSTANT_SECTION, IntPredicate, TypeId, Value};

use crate::range::Range;
use crate::state::{Access, BufferArgument, FunctionConstant, Generator, Uniformity};

/// How many function constants a module has at most, those of optional arguments aside.
const MAX_CONSTANTS: usize = 4;

/// The type of a new function constant, and the host's value for it.
enum Given {
    Bool(bool),
    Number { ty: TypeId, bytes: Vec<u8> },
}

impl Generator<'_> {
    fn add_constant(&mut self, given: Given) -> FunctionConstant {
        let is_bool = matches!(given, Given::Bool(_));
        let (ty, bytes) = match given {
            Given::Bool(value) => (TypeId::I8, vec![value.into()]),
            Given::Number { ty, bytes } => (ty, bytes),
        };
        let next_index = self.interface.constants.last().map_or(0, |last| last.index + 1);
        let index = next_index + self.rng.pick(&[0, 0, 1, 100]);

        let undefined = self.module.undef(ty);
        let source = self.global("constant.MTL_FC_INIT_", AddressSpace::CONSTANT, undefined);
        if let ConstantKind::Global(global) = self.module.constants[source].kind {
            self.module.globals[global].section = Some(FUNCTION_CONSTANT_SECTION.to_owned());
            self.module.globals[global].constant = true;
        }
        let copy = self.global("constant.copy", AddressSpace::CONSTANT, undefined);

        // The host may leave out a constant that has a fallback.
        let fallback = (!is_bool && self.rng.one_in(3)).then(|| self.constant_data(ty, Range::DENSE));
        if fallback.is_none() || self.rng.one_in(2) {
            self.interface.launch.constants.insert(index, bytes);
        }
        let constant = FunctionConstant { index, ty, is_bool, source, copy, fallback };
        self.interface.constants.push(constant);
        constant
    }

    /// Loads a function constant of this type, which is added if there is none.
    pub fn load_constant(&mut self, ty: TypeId) -> Value {
        let constant = match self.rng.choose(self.interface.constants.iter().filter(|it| it.ty == ty)) {
            Some(&known) => known,
            None => self.add_constant(Given::Number { ty, bytes: self.buffer_data(ty, 1, Range::DENSE) }),
        };
        self.load(ty, Value::Const(constant.copy))
    }

    pub(super) fn read_constant(&mut self) {
        let ty = if self.interface.constants.len() < MAX_CONSTANTS { self.random_unpadded() } else { TypeId::I32 };
        let value = self.load_constant(ty);
        self.define_within(value, Range::DENSE);
    }

    /// A buffer that a constant may switch off, and the host then leaves unbound.
    pub(super) fn optional_argument(&mut self) {
        if !self.interface.has_room_for_buffers() {
            return;
        }
        let enabled = self.rng.one_in(2);
        let ty = self.random_int();
        let gate = self.add_constant(Given::Bool(enabled)).copy;
        let index = self.interface.next_index();
        if enabled {
            self.bind(index, ty, 1, Range::BITS);
        }
        let argument = BufferArgument::new(index, AddressSpace::CONSTANT, ty, Access::Read);
        let buffer = self.add_buffer_argument(BufferArgument { gate: Some(gate), ..argument });

        let flag = self.load(TypeId::I8, Value::Const(gate));
        let exists = self.compare_with(IntPredicate::Ne, flag, 0u32);
        if self.rng.one_in(3) {
            // Apple's compiler hoists such a load out of its guard.
            let loaded = self.load(ty, buffer);
            let other = self.int(ty);
            let value = self.select(exists, loaded, other);
            return self.define(value);
        }
        self.if_then(exists, Uniformity::Threadgroup, |this| {
            let value = this.load(ty, buffer);
            this.define(value);
        });
    }

    /// Writes the function that copies each function constant, or its fallback, to the global that the code loads.
    pub fn write_static_initialiser(&mut self) {
        if !self.interface.constants.is_empty() {
            self.write_constructor("_GLOBAL__sub_I_generated.metal", Self::copy_constants);
        }
    }

    fn copy_constants(&mut self) {
        for constant in self.interface.constants.clone() {
            let source = Value::Const(constant.source);
            let mut value = self.load(constant.ty, source);
            if constant.is_bool {
                value = self.call_overload("air.normalize_function_constant_predicate", &[value]);
            }
            if let Some(fallback) = constant.fallback {
                let given = self.call("air.is_function_constant_defined", TypeId::I1, &[source]);
                value = self.select(given, value, Value::Const(fallback));
            }
            self.store(value, Value::Const(constant.copy));
        }
    }
}
