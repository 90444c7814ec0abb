//! Helps to write the runner's own SPIR-V, so that the probes and the stage beside a module under test owe nothing to
//! the translator.

use airlift_abi::Component;
use rspirv::dr::{Builder, Instruction};
use spirv::{AddressingModel, BuiltIn, Capability, Decoration, FunctionControl, MemoryModel, Op, StorageClass, Word};

use crate::Error;

/// How an input or output of a stage is identified.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Location(u32),
    BuiltIn(BuiltIn),
}

/// An empty module of the version that airlift emits.
pub(crate) fn module() -> Builder {
    let mut b = Builder::new();
    b.set_version(1, 5);
    b.capability(Capability::Shader);
    b.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    b
}

/// The type with this many 32-bit components. For one, it is a scalar.
pub(crate) fn vector(b: &mut Builder, component: Component, count: u32) -> Word {
    let scalar = match component {
        Component::Float => b.type_float(32, None),
        Component::Sint => b.type_int(32, 1),
        Component::Uint => b.type_int(32, 0),
    };
    if count == 1 { scalar } else { b.type_vector(scalar, count) }
}

pub(crate) fn uint(b: &mut Builder) -> Word {
    vector(b, Component::Uint, 1)
}

pub(crate) fn float(b: &mut Builder) -> Word {
    vector(b, Component::Float, 1)
}

pub(crate) fn number(b: &mut Builder, value: u32) -> Word {
    let uint = uint(b);
    b.constant_bit32(uint, value)
}

/// A variable of the module. `Builder::variable` would put it into the block that is open.
fn global(b: &mut Builder, class: StorageClass, ty: Word) -> Word {
    let pointer = b.type_pointer(None, class, ty);
    let id = b.id();
    let variable = Instruction::new(Op::Variable, Some(pointer), Some(id), vec![class.into()]);
    b.module_mut().types_global_values.push(variable);
    id
}

/// An input or output.
pub(crate) fn stage_variable(b: &mut Builder, class: StorageClass, ty: Word, slot: Slot) -> Word {
    let id = global(b, class, ty);
    match slot {
        Slot::BuiltIn(builtin) => b.decorate(id, Decoration::BuiltIn, [builtin.into()]),
        Slot::Location(location) => b.decorate(id, Decoration::Location, [location.into()]),
    }
    id
}

/// A variable that a descriptor of set 0 gives.
pub(crate) fn resource(b: &mut Builder, class: StorageClass, ty: Word, binding: u32) -> Word {
    let id = global(b, class, ty);
    b.decorate(id, Decoration::DescriptorSet, [0u32.into()]);
    b.decorate(id, Decoration::Binding, [binding.into()]);
    id
}

/// A storage buffer that holds an array.
pub(crate) struct ArrayBuffer {
    pub variable: Word,
    element: Word,
}

impl ArrayBuffer {
    pub fn new(b: &mut Builder, element: Word, stride: u32, binding: u32) -> Self {
        // With ids of their own, these types are not merged with equal ones that a module under test has decorated.
        let array = b.id();
        b.type_runtime_array_id(Some(array), element);
        b.decorate(array, Decoration::ArrayStride, [stride.into()]);
        let block = b.id();
        b.type_struct_id(Some(block), [array]);
        b.decorate(block, Decoration::Block, []);
        b.member_decorate(block, 0, Decoration::Offset, [0u32.into()]);
        Self { variable: resource(b, StorageClass::StorageBuffer, block, binding), element }
    }

    /// A pointer to an element.
    pub fn at(&self, b: &mut Builder, index: Word) -> Result<Word, Error> {
        let pointer = b.type_pointer(None, StorageClass::StorageBuffer, self.element);
        let member = number(b, 0);
        Ok(b.access_chain(pointer, None, self.variable, [member, index])?)
    }
}

/// Adds a function without parameters or result. `body` starts in its first block, and leaves the last one open.
pub(crate) fn function(b: &mut Builder, body: impl FnOnce(&mut Builder) -> Result<(), Error>) -> Result<Word, Error> {
    let void = b.type_void();
    let signature = b.type_function(void, []);
    let id = b.begin_function(void, None, FunctionControl::NONE, signature)?;
    b.begin_block(None)?;
    body(b)?;
    b.ret()?;
    b.end_function()?;
    Ok(id)
}

/// The index `row * width + column`.
pub(crate) fn flat_index(b: &mut Builder, row: Word, width: u32, column: Word) -> Result<Word, Error> {
    let uint = uint(b);
    let width = number(b, width);
    let start = b.i_mul(uint, None, row, width)?;
    Ok(b.i_add(uint, None, start, column)?)
}
