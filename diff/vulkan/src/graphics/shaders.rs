//! The runner's own SPIR-V, so that the stage beside a module under test owes nothing to the translator.

use airlift_abi::Component;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, Dim, ExecutionMode, ExecutionModel, FunctionControl, ImageFormat,
    ImageOperands, MemoryModel, StorageClass, Word,
};

use crate::Error;

/// Where a relay sends an input.
#[derive(Clone, Copy)]
pub(super) enum Sink {
    Location(u32),
    BuiltIn(BuiltIn),
}

/// A value that a relay passes on: where to, and the class and count of its components.
pub(super) type Relayed = (Sink, Component, u32);

impl From<dr::Error> for Error {
    fn from(error: dr::Error) -> Self {
        Self::BadJob(format!("the runner's own SPIR-V: {error}"))
    }
}

pub(super) fn vector(b: &mut Builder, component: Component, count: u32) -> Word {
    let scalar = match component {
        Component::Float => b.type_float(32, None),
        _ => b.type_int(32, (component == Component::Sint).into()),
    };
    if count == 1 { scalar } else { b.type_vector(scalar, count) }
}

/// A global with one decoration that places it.
pub(super) fn variable(b: &mut Builder, class: StorageClass, ty: Word, place: Sink) -> Word {
    let (pointer, id) = (b.type_pointer(None, class, ty), b.id());
    let global = dr::Instruction::new(rspirv::spirv::Op::Variable, Some(pointer), Some(id), vec![class.into()]);
    b.module_mut().types_global_values.push(global);
    match place {
        Sink::BuiltIn(builtin) => b.decorate(id, Decoration::BuiltIn, [builtin.into()]),
        Sink::Location(n) if matches!(class, StorageClass::Input | StorageClass::Output) => {
            b.decorate(id, Decoration::Location, [n.into()]);
        }
        Sink::Location(binding) => {
            b.decorate(id, Decoration::DescriptorSet, [0u32.into()]);
            b.decorate(id, Decoration::Binding, [binding.into()]);
        }
    }
    id
}

/// A storage buffer of `element`s that are `stride` bytes apart.
pub(super) fn array_buffer(b: &mut Builder, element: Word, stride: u32, binding: u32) -> Word {
    let (array, block) = (b.id(), b.id());
    b.type_runtime_array_id(Some(array), element);
    b.decorate(array, Decoration::ArrayStride, [stride.into()]);
    b.type_struct_id(Some(block), [array]);
    b.decorate(block, Decoration::Block, []);
    b.member_decorate(block, 0, Decoration::Offset, [0u32.into()]);
    variable(b, StorageClass::StorageBuffer, block, Sink::Location(binding))
}

pub(super) fn number(b: &mut Builder, value: u32) -> Word {
    let uint = b.type_int(32, 0);
    b.constant_bit32(uint, value)
}

/// Adds a function of one block.
pub(super) fn function(b: &mut Builder, body: impl FnOnce(&mut Builder) -> Result<(), Error>) -> Result<Word, Error> {
    let void = b.type_void();
    let signature = b.type_function(void, []);
    let id = b.begin_function(void, None, FunctionControl::NONE, signature)?;
    b.begin_block(None)?;
    body(b)?;
    b.ret()?;
    b.end_function()?;
    Ok(id)
}

fn module() -> Builder {
    let mut b = Builder::new();
    b.set_version(1, 5);
    b.capability(Capability::Shader);
    b.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    b
}

/// A vertex or fragment module that passes the four unsigned words at location n, bit for bit, to sink n.
pub(super) fn relay(model: ExecutionModel, values: &[Relayed]) -> Result<Vec<u32>, Error> {
    let (mut b, mut interface) = (module(), Vec::new());
    let main = function(&mut b, |b| {
        for (location, &(sink, component, count)) in (0..).zip(values) {
            let (words, cut, ty) =
                (vector(b, Component::Uint, 4), vector(b, Component::Uint, count), vector(b, component, count));
            let input = variable(b, StorageClass::Input, words, Sink::Location(location));
            let output = variable(b, StorageClass::Output, ty, sink);
            if model == ExecutionModel::Fragment {
                b.decorate(input, Decoration::Flat, []);
            }
            let all = b.load(words, None, input, None, [])?;
            let some = match count {
                1 => b.composite_extract(cut, None, all, [0])?,
                _ => b.vector_shuffle(cut, None, all, all, 0..count)?,
            };
            let value = if ty == cut { some } else { b.bitcast(ty, None, some)? };
            b.store(output, value, None, [])?;
            interface.extend([input, output]);
        }
        Ok(())
    })?;
    b.entry_point(model, main, "main", interface);
    if model == ExecutionModel::Fragment {
        b.execution_mode(main, ExecutionMode::OriginUpperLeft, []);
    }
    for (sink, ..) in values {
        match sink {
            Sink::BuiltIn(BuiltIn::Layer) => b.capability(Capability::ShaderLayer),
            Sink::BuiltIn(BuiltIn::ViewportIndex) => b.capability(Capability::ShaderViewportIndex),
            _ => {}
        }
    }
    Ok(b.module().assemble())
}

/// A kernel whose workgroup (sample, x, y) copies that sample of the image at binding 0 to the buffer at binding 1.
pub(super) fn fetch_samples(component: Component, width: u32) -> Result<Vec<u32>, Error> {
    let mut b = module();
    let [uint, uint2, uint3] = [1, 2, 3].map(|count| vector(&mut b, Component::Uint, count));
    let [scalar, texel] = [1, 4].map(|count| vector(&mut b, component, count));
    let image_type = b.type_image(scalar, Dim::Dim2D, 0, 0, 1, 1, ImageFormat::Unknown, None);
    let image = variable(&mut b, StorageClass::UniformConstant, image_type, Sink::Location(0));
    let buffer = array_buffer(&mut b, texel, 16, 1);
    let group = variable(&mut b, StorageClass::Input, uint3, Sink::BuiltIn(BuiltIn::WorkgroupId));
    let main = function(&mut b, |b| {
        let [zero, width, samples] = [0, width, airdiff_case::SAMPLES].map(|value| number(b, value));
        let group = b.load(uint3, None, group, None, [])?;
        let [sample, x, y] = [0, 1, 2].map(|axis| b.composite_extract(uint, None, group, [axis]));
        let (sample, x, y) = (sample?, x?, y?);
        let (image, at) = (b.load(image_type, None, image, None, [])?, b.composite_construct(uint2, None, [x, y])?);
        let value = b.image_fetch(texel, None, image, at, Some(ImageOperands::SAMPLE), [Operand::IdRef(sample)])?;
        let index = multiply_add(b, y, width, x)?;
        let index = multiply_add(b, index, samples, sample)?;
        let pointer = b.type_pointer(None, StorageClass::StorageBuffer, texel);
        let place = b.access_chain(pointer, None, buffer, [zero, index])?;
        Ok(b.store(place, value, None, [])?)
    })?;
    b.entry_point(ExecutionModel::GLCompute, main, "main", [image, buffer, group]);
    b.execution_mode(main, ExecutionMode::LocalSize, [1, 1, 1]);
    Ok(b.module().assemble())
}

/// A fragment module that outputs `fwidth` of the first float of buffer 0.
pub(crate) fn width_of_buffer() -> Result<Vec<u32>, Error> {
    let mut b = module();
    let float = vector(&mut b, Component::Float, 1);
    let (buffer, output) =
        (array_buffer(&mut b, float, 4, 0), variable(&mut b, StorageClass::Output, float, Sink::Location(0)));
    b.decorate(buffer, Decoration::NonWritable, []);
    let main = function(&mut b, |b| {
        let (zero, pointer) = (number(b, 0), b.type_pointer(None, StorageClass::StorageBuffer, float));
        let place = b.access_chain(pointer, None, buffer, [zero, zero])?;
        let value = b.load(float, None, place, None, [])?;
        let width = b.fwidth(float, None, value)?;
        Ok(b.store(output, width, None, [])?)
    })?;
    b.entry_point(ExecutionModel::Fragment, main, "main", [buffer, output]);
    b.execution_mode(main, ExecutionMode::OriginUpperLeft, []);
    Ok(b.module().assemble())
}

pub(super) fn multiply_add(b: &mut Builder, x: Word, y: Word, z: Word) -> Result<Word, Error> {
    let uint = b.type_int(32, 0);
    let product = b.i_mul(uint, None, x, y)?;
    Ok(b.i_add(uint, None, product, z)?)
}
