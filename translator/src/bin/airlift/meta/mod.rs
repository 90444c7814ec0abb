//! What `--emit-meta` writes: the keys of metal2vulkan 0.1.0, with airlift's own under `reflection`.

mod layout;
mod stages;

use std::collections::HashMap;

use airlift::abi::{Port, Reflection, Stage, binding};
use airlift_air::entry::{Access, Argument, Buffer, Entry, Location, Resource, Role, StageRole};
use airlift_air::ir::{AddressSpace, Module, Type};
use airlift_air::print;
use serde_json::{Value, json};

/// What the keys need from a module, which translation uses up.
pub struct Declared {
    /// The address space of each parameter that is a pointer.
    spaces: Vec<Option<AddressSpace>>,
    /// LLVM's name for the type of each function constant, by index.
    constant_types: HashMap<u32, String>,
}

impl Declared {
    pub fn new(module: &Module, entry: &Entry) -> Self {
        let space = |ty| if let Type::Pointer(space) = module.types[ty] { Some(space) } else { None };
        let constants = entry.constants.iter().map(|it| (it.index, print::ty(module, module.globals[it.global].ty)));
        Self {
            spaces: module.functions[entry.function].params.iter().map(|param| space(param.ty)).collect(),
            constant_types: constants.collect(),
        }
    }
}

pub struct Meta(Value);

impl Meta {
    pub fn new(declared: Declared, entry: &Entry, reflection: &Reflection) -> Self {
        let inputs = entry.inputs.iter().zip(declared.spaces).enumerate();
        let bindings = inputs.filter_map(|(position, (input, space))| describe(input, position, space, reflection));
        let constants = reflection.function_constants.iter().map(|constant| {
            let type_name = declared.constant_types.get(&constant.index);
            json!({"index": constant.index, "name": constant.name, "type_name": type_name})
        });
        let mut meta = json!({
            "reflection_version": 2,
            "stage": format!("{:?}", reflection.stage),
            "entry_point": reflection.function,
            "bindings": bindings.collect::<Value>(),
            "local_size": (reflection.stage == Stage::Kernel).then_some(reflection.threadgroup_size),
            "imageblock_layouts": [],
            "datalayout": print::DATA_LAYOUT,
            "function_constants": constants.collect::<Value>(),
            "reflection": reflection,
        });
        stages::add_keys(&mut meta, reflection);
        Self(meta)
    }

    /// The same, naming the file that has the SPIR-V.
    pub fn in_file(mut self, file: &str) -> Self {
        self.0["file"] = file.into();
        self
    }

    pub fn json(&self) -> &Value {
        &self.0
    }
}

/// An item of `bindings`, if the input is a resource.
fn describe(input: &Argument, position: usize, space: Option<AddressSpace>, reflection: &Reflection) -> Option<Value> {
    let mut item = json!({
        "kind": null,
        "metal_index": null,
        "descriptor": null,
        "param_index": position,
        "address_space": null,
        "declared_size": null,
        "type_layout": null,
        "type_name": (!input.type_name.is_empty()).then_some(&input.type_name),
        "texture_shape": null,
        "embedded_source": null,
        "access": null,
    });
    let mut describe_buffer = |buffer: &Buffer| {
        item["address_space"] = space.map(|space| space.0).into();
        item["declared_size"] = buffer.element_size.or(buffer.size).into();
        item["type_layout"] = layout::structure(&buffer.members);
        item["access"] = (space == Some(AddressSpace::CONSTANT)).then_some("ReadOnly").into();
        metal_index(buffer.resource, input, reflection)
    };
    let (kind, index, descriptor): (_, _, fn(u32) -> Option<u32>) = match &input.role {
        Role::Buffer(buffer) => ("Buffer", describe_buffer(buffer), Some),
        Role::Threadgroup(buffer) => ("ThreadgroupBuffer", describe_buffer(buffer), |_| None),
        Role::Texture(texture) => {
            let writable = matches!(texture.access, Access::Write | Access::ReadWrite);
            let (kind, access) = if writable { ("StorageImage", "Storage") } else { ("Texture", "Sampled") };
            item["texture_shape"] = layout::texture(&input.type_name, texture.access, texture.count);
            item["access"] = access.into();
            (kind, metal_index(*texture, input, reflection), |index| Some(binding::texture(index)))
        }
        Role::Sampler(sampler) => {
            ("Sampler", metal_index(*sampler, input, reflection), |index| Some(binding::sampler(index)))
        }
        Role::Stage(StageRole::Colour { index, .. }) => {
            let found = reflection.inputs.iter().find(|it| it.position as usize == position).map(|it| &it.port);
            let index = match (*index, found) {
                (Location::Fixed(index), _) | (_, Some(&Port::Colour { index, .. })) => Some(index),
                _ => None,
            };
            ("ColorInput", index, |index| Some(binding::colour_input(index)))
        }
        _ => return None,
    };
    (item["kind"], item["metal_index"]) = (kind.into(), index.into());
    item["descriptor"] = index.and_then(descriptor).map(|binding| json!({"set": 0, "binding": binding})).into();
    Some(item)
}

/// Where function constants decide an index, the translator has worked it out.
fn metal_index(resource: Resource, input: &Argument, reflection: &Reflection) -> Option<u32> {
    let buffers = reflection.buffers.iter().map(|it| (it.index, &it.name));
    let threadgroup = reflection.threadgroup_arguments.iter().map(|it| (it.index, &it.name));
    let mut all = buffers.chain(threadgroup).chain(reflection.textures.iter().map(|it| (it.index, &it.name)));
    match resource.location {
        Location::Fixed(index) => Some(index),
        Location::Computed(_) => all.find(|(_, name)| **name == input.name).map(|found| found.0),
    }
}
