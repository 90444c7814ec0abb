//! Function constants, their static initialiser, and the arguments that they switch off.

use airlift_air::ir::{
    AddressSpace, ConstId, ConstantKind, FUNCTION_CONSTANT_SECTION, Function, IntPredicate, STATIC_INIT_SECTION,
    Terminator, TypeId, Value,
};

use crate::body::{Agreement, Body};
use crate::builder::Generator;
use crate::interface::BufferArgument;
use crate::range::Range;

/// How many function constants a module has at most, those of optional arguments aside.
const MAX_CONSTANTS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct FunctionConstant {
    pub index: u32,
    pub ty: TypeId,
    pub is_bool: bool,
    /// The global that the host's value appears in.
    pub source: ConstId,
    /// The global that the static initialiser copies it to.
    copy: ConstId,
    /// What it is if the host gives no value; `None` if the host must.
    pub fallback: Option<ConstId>,
}

impl Generator<'_> {
    fn add_constant(&mut self, ty: TypeId, is_bool: bool, bytes: Vec<u8>) -> FunctionConstant {
        let index = self.interface.constants.last().map_or(0, |last| last.index + 1) + self.rng.pick(&[0, 0, 1, 100]);
        let undefined = self.module.undef(ty);
        let source = self.global("constant.MTL_FC_INIT_", AddressSpace::CONSTANT, undefined);
        if let ConstantKind::Global(global) = self.module.constants[source].kind {
            self.module.globals[global].section = Some(FUNCTION_CONSTANT_SECTION.to_owned());
            self.module.globals[global].constant = true;
        }
        let copy = self.global("constant.copy", AddressSpace::CONSTANT, undefined);
        let fallback = (!is_bool && self.rng.one_in(3)).then(|| self.constant_data(ty, Range::DENSE));
        if fallback.is_none() || self.rng.one_in(2) {
            self.interface.launch.constants.insert(index, bytes);
        }
        let constant = FunctionConstant { index, ty, is_bool, source, copy, fallback };
        self.interface.constants.push(constant);
        constant
    }

    /// Loads a function constant of this type.
    fn load_constant(&mut self, ty: TypeId) -> Value {
        let known = self.rng.choose(self.interface.constants.iter().filter(|it| it.ty == ty)).copied();
        let constant = known.unwrap_or_else(|| self.add_constant(ty, false, self.buffer_data(ty, 1, Range::DENSE)));
        self.load(ty, Value::Const(constant.copy))
    }

    pub(crate) fn constant_word(&mut self) -> Value {
        self.load_constant(TypeId::I32)
    }

    pub(super) fn read_constant(&mut self) {
        let ty = if self.interface.constants.len() < MAX_CONSTANTS { self.draw_unpadded() } else { TypeId::I32 };
        let value = self.load_constant(ty);
        self.define_within(value, Range::DENSE);
    }

    /// A buffer that a constant may switch off, and the host then leaves unbound.
    pub(super) fn optional_argument(&mut self) {
        if !self.interface.has_room() {
            return;
        }
        let (enabled, ty) = (self.rng.one_in(2), self.draw_int());
        let (gate, index) =
            (self.add_constant(TypeId::I8, true, vec![enabled.into()]).copy, self.interface.next_index());
        if enabled {
            self.bind(index, ty, 1, Range::BITS);
        }
        let argument = BufferArgument::new(index, AddressSpace::CONSTANT, ty, false);
        let buffer = self.add_buffer_argument(BufferArgument { gate: Some(gate), ..argument });
        let flag = self.load(TypeId::I8, Value::Const(gate));
        let exists = self.compare_with(IntPredicate::Ne, flag, 0u32);
        if self.rng.one_in(3) {
            // Apple's compiler hoists such a load out of its guard.
            let (loaded, other) = (self.load(ty, buffer), self.int(ty));
            let value = self.select(exists, loaded, other);
            return self.define(value);
        }
        self.when(exists, Agreement::Threadgroup, |this| {
            let value = this.load(ty, buffer);
            this.define(value);
        });
    }

    pub(crate) fn write_static_initialiser(&mut self, constants: &[FunctionConstant]) {
        let mut function =
            Function::new(&self.module.types, "_GLOBAL__sub_I_generated.metal", Vec::new(), TypeId::VOID);
        function.section = Some(STATIC_INIT_SECTION.to_owned());
        let previous = std::mem::replace(&mut self.body, Body::new(function, None));
        for constant in constants {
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
        self.terminate(Terminator::Return(None), &[]);
        self.finish_function(previous);
    }
}
