//! Describes the arguments of a translated function.

use airlift_abi::{
    Access, BufferArgument, FunctionConstant, ImageBinding, Memory, Reflection, SamplerBinding, TextureArgument,
    ThreadgroupArgument,
};
use airlift_air::entry::{Entry, Role};
use airlift_air::ir::Module;

use crate::Options;
use crate::graphics::Interface;
use crate::layout::{Layout, Usage};
use crate::lir::{BufferSet, ObjectId, ObjectKind};
use crate::pointers::Objects;

pub(crate) fn arguments(reflection: &mut Reflection, entry: &Entry, objects: &Objects, layout: &Layout) {
    for (input, &object) in
        entry.inputs.iter().zip(&objects.arguments).filter_map(|(input, own)| Some((input, own.as_ref()?)))
    {
        let (name, type_name) = (input.name.clone(), input.type_name.clone());
        match (&objects.table[object].kind, &input.role) {
            (&ObjectKind::Buffer { index, optional, .. }, Role::Buffer(described)) => {
                let mut buffer = BufferArgument::default();
                (buffer.index, buffer.name, buffer.type_name, buffer.optional) = (index, name, type_name, optional);
                (buffer.element_size, buffer.offset_multiple) =
                    (described.element_size, layout.offset_multiple(object));
                let by_address = reflection.tier.memory == Memory::Bda;
                let usage = &layout.usage[if by_address { ObjectId::ADDRESSES } else { object }];
                buffer.access = access(usage, BufferSet::of(index));
                reflection.buffers.push(buffer);
            }
            (&ObjectKind::SharedArgument(index), _) => {
                let mut argument = ThreadgroupArgument::default();
                (argument.index, argument.name) = (index, name);
                reflection.threadgroup_arguments.push(argument);
            }
            _ => {}
        }
    }
    for (position, input) in entry.inputs.iter().enumerate() {
        for object in objects.handles(position) {
            let ObjectKind::Texture(index) = objects.table[object].kind else { continue };
            let mut texture = TextureArgument::default();
            (texture.index, texture.name, texture.type_name) = (index, input.name.clone(), input.type_name.clone());
            reflection.textures.push(texture);
        }
    }
    reflection.indirect_access = access(&layout.usage[ObjectId::ADDRESSES], BufferSet::INDIRECT);
    by_index(&mut reflection.buffers, |buffer| buffer.index);
    by_index(&mut reflection.threadgroup_arguments, |argument| argument.index);
    by_index(&mut reflection.textures, |texture| texture.index);
}

fn access(usage: &Usage, buffer: BufferSet) -> Access {
    if usage.written_buffers.meets(buffer) {
        Access::ReadWrite
    } else if usage.reached_buffers.meets(buffer) {
        Access::Read
    } else {
        Access::Unused
    }
}

pub(crate) fn graphics(
    reflection: &mut Reflection,
    interface: &Interface,
    images: Vec<ImageBinding>,
    samplers: Vec<SamplerBinding>,
) {
    for texture in &mut reflection.textures {
        let storage = images.iter().filter(|it| it.index == texture.index).map(|it| it.storage_level.is_some()).max();
        texture.access =
            storage.map_or(Access::Unused, |storage| if storage { Access::ReadWrite } else { Access::Read });
    }
    (reflection.images, reflection.samplers) = (images, samplers);
    (reflection.inputs, reflection.outputs) = (interface.inputs.clone(), interface.outputs.clone());
}

/// Of the arguments that share an index, the first stands for all.
fn by_index<T>(arguments: &mut Vec<T>, index: impl Fn(&T) -> u32) {
    arguments.sort_by_key(&index);
    arguments.dedup_by_key(|argument| index(argument));
}

pub(crate) fn constants(module: &Module, entry: &Entry, options: &Options) -> Vec<FunctionConstant> {
    let describe = |source: &airlift_air::entry::FunctionConstant| {
        let (mut constant, size) =
            (FunctionConstant::default(), module.types.layout(module.globals[source.global].ty).store_size);
        (constant.index, constant.name, constant.type_name) =
            (source.index, source.name.clone(), source.type_name.clone());
        constant.size = size as u32;
        constant.value =
            options.constants.get(&source.index).map(|bytes| bytes.iter().copied().take(size as usize).collect());
        constant
    };
    entry.constants.iter().map(describe).collect()
}
