//! The table of everything that a pointer can point into.

use airlift_abi::binding::BUFFER_COUNT;
use airlift_air::entry::{Entry, Resource, Role, constant_samplers};
use airlift_air::ir::{
    AddressSpace, ConstId, FUNCTION_CONSTANT_SECTION, Global, GlobalId, Module, Param, Type, TypeId, Value,
};
use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};

use super::bases;
use crate::error::{Error, Result};
use crate::lir::{Object, ObjectId, ObjectKind};
use crate::simplify::address::has_address;
use crate::simplify::image;

/// The largest alloca or global.
const MAX_OBJECT_BYTES: u64 = 1 << 20;
/// The most bytes in all initialised globals, each of which is written out in full.
const MAX_INITIALISED_BYTES: u64 = 4 << 20;
/// How many threadgroup arguments, textures and samplers Metal can bind.
const THREADGROUP_COUNT: u32 = 31;
const TEXTURE_COUNT: u32 = 128;
const SAMPLER_COUNT: u32 = 16;

/// The room that a threadgroup argument gets among the addresses. No device has as much threadgroup memory.
const THREADGROUP_ARGUMENT_BYTES: u32 = 1 << 20;

pub(crate) struct Objects {
    pub table: PrimaryMap<ObjectId, Object>,
    /// The object of each parameter of the entry point that has one.
    pub arguments: Vec<Option<ObjectId>>,
    /// For each parameter that is a texture, a sampler or an array of them, their objects.
    handles: Vec<Vec<ObjectId>>,
    bases: SecondaryMap<ObjectId, u64>,
    variables: bases::Variables,
    first_global: usize,
    /// The objects that hold an address from the start.
    with_addresses: EntitySet<ObjectId>,
    /// The globals that no defined run writes.
    read_only: EntitySet<ObjectId>,
    /// The globals that stand for `constexpr` samplers.
    constant_samplers: EntitySet<ObjectId>,
    /// Why a global cannot be used.
    faults: SecondaryMap<GlobalId, Option<Error>>,
}

impl Objects {
    /// `indices` has the Metal index of each input that is a resource.
    pub fn new(module: &Module, entry: &Entry, indices: &[Option<u32>]) -> Result<Self> {
        let mut table = PrimaryMap::new();
        for kind in [ObjectKind::Addresses, ObjectKind::AddressTable, ObjectKind::Exchange] {
            table.push(Object { kind, bytes: 0, space: AddressSpace::DEVICE });
        }
        table.push(Object { kind: ObjectKind::Private(Some([0; 8].into())), bytes: 8, space: AddressSpace::THREAD });
        let mut objects = Self {
            table,
            arguments: Vec::new(),
            handles: Vec::new(),
            bases: SecondaryMap::new(),
            variables: bases::Variables::default(),
            first_global: 0,
            with_addresses: EntitySet::new(),
            read_only: EntitySet::new(),
            constant_samplers: EntitySet::new(),
            faults: SecondaryMap::new(),
        };
        for ((input, param), index) in entry.inputs.iter().zip(&module.functions[entry.function].params).zip(indices) {
            let typed = (param, &module.types[param.ty]);
            let (object, handles) = match (&input.role, *index) {
                (Role::Texture(resource) | Role::Sampler(resource), Some(first)) => {
                    let each = |n| objects.resource(&input.role, first.saturating_add(n), typed, false);
                    let handles = (0..resource.count.max(1)).map(each).collect::<Result<Vec<_>>>()?;
                    (Some(objects.holder(&handles, *resource, &module.types[param.ty])?), handles)
                }
                (role, Some(index)) => (Some(objects.resource(role, index, typed, input.gate.is_some())?), Vec::new()),
                _ => (None, Vec::new()),
            };
            objects.arguments.push(object);
            objects.handles.push(handles);
        }
        objects.first_global = objects.table.len();
        let initialised = module.globals.values().filter(|global| initialiser(module, global).is_some());
        // One that is too large by itself is refused only if it is used.
        if initialised.map(|global| size(module, global.ty).map_or(0, u64::from)).sum::<u64>() > MAX_INITIALISED_BYTES {
            return Err(Error::limit(format_args!(
                "the initialised globals have more than {MAX_INITIALISED_BYTES} bytes"
            )));
        }
        // Each global needs its address before any initialiser can be written out.
        for global in module.globals.values() {
            let bytes = size(module, global.ty).unwrap_or(0);
            objects.add(Object { kind: ObjectKind::Private(None), bytes, space: global.space }, global.align)?;
        }
        for (id, global) in &module.globals {
            let object = objects.of_global(id);
            match objects.describe(module, entry, id, global) {
                Ok(described) => objects.table[object] = described,
                Err(error) => objects.faults[id] = Some(error),
            }
            if global.init.is_some_and(|init| has_address(module, init)) {
                objects.with_addresses.insert(object);
            }
            if global.constant || matches!(objects.table[object].kind, ObjectKind::Constant(_)) {
                objects.read_only.insert(object);
            }
        }
        for (global, _) in constant_samplers(module)? {
            objects.constant_samplers.insert(objects.of_global(global));
        }
        Ok(objects)
    }

    fn add(&mut self, object: Object, align: u32) -> Result<ObjectId> {
        let base = match object.kind {
            ObjectKind::Buffer { index, .. } => bases::of_buffer(index),
            ObjectKind::SharedArgument(_) => self.variables.place(THREADGROUP_ARGUMENT_BYTES, align)?,
            _ => self.variables.place(object.bytes, align)?,
        };
        let id = self.table.push(object);
        self.bases[id] = base;
        Ok(id)
    }

    /// The made-up address of an object's offset 0.
    pub fn base(&self, object: ObjectId) -> u64 {
        self.bases[object]
    }

    /// Every object that the entry point is given.
    pub(super) fn of_arguments(&self) -> impl Iterator<Item = ObjectId> {
        self.arguments.iter().flatten().chain(self.handles.iter().flatten()).copied()
    }

    pub(super) fn starts_with_addresses(&self, object: ObjectId) -> bool {
        self.with_addresses.contains(object)
    }

    /// What a parameter with these handles points to: the first, or a variable that holds them all.
    fn holder(&mut self, handles: &[ObjectId], resource: Resource, ty: &Type) -> Result<ObjectId> {
        let (&Type::Pointer(space), true) = (ty, resource.is_behind(ty)) else { return Ok(handles[0]) };
        let contents: Box<[u8]> = handles.iter().flat_map(|&it| self.base(it).to_le_bytes()).collect();
        let holder = Object { bytes: contents.len() as u32, kind: ObjectKind::Private(Some(contents)), space };
        let holder = self.add(holder, 1)?;
        self.with_addresses.insert(holder);
        Ok(holder)
    }

    /// The textures or samplers of the entry point's parameter at this position.
    pub fn handles(&self, position: usize) -> impl Iterator<Item = ObjectId> {
        self.handles.get(position).into_iter().flatten().copied()
    }

    /// Arguments that function constants choose among may share an index, and so an object. Textures stay
    /// apart, since each has a type of its own.
    fn resource(&mut self, role: &Role, index: u32, (param, ty): (&Param, &Type), optional: bool) -> Result<ObjectId> {
        let no_alias = param.no_alias;
        let buffer_space =
            if *ty == Type::Pointer(AddressSpace::CONSTANT) { AddressSpace::CONSTANT } else { AddressSpace::DEVICE };
        let (kind, space, what, count) = match role {
            Role::Threadgroup(_) => {
                (ObjectKind::SharedArgument(index), AddressSpace::THREADGROUP, "threadgroup", THREADGROUP_COUNT)
            }
            Role::Texture(_) => (ObjectKind::Texture(index), AddressSpace::DEVICE, "texture", TEXTURE_COUNT),
            Role::Sampler(_) => (ObjectKind::Sampler(index), AddressSpace::CONSTANT, "sampler", SAMPLER_COUNT),
            _ => (ObjectKind::Buffer { index, no_alias, optional }, buffer_space, "buffer", BUFFER_COUNT),
        };
        if index >= count {
            return Err(Error::limit(format_args!("{what} index {index} is not below {count}")));
        }
        for (id, object) in &mut self.table {
            match (&mut object.kind, &kind) {
                (ObjectKind::Buffer { index: other, no_alias: all, optional: any }, ObjectKind::Buffer { .. })
                    if *other == index =>
                {
                    (*all, *any) = (*all && no_alias, *any || optional);
                    return Ok(id);
                }
                (other, _) if *other == kind && !matches!(kind, ObjectKind::Texture(_)) => return Ok(id),
                _ => {}
            }
        }
        self.add(Object { kind, bytes: 0, space }, 1)
    }

    fn describe(&self, module: &Module, entry: &Entry, id: GlobalId, global: &Global) -> Result<Object> {
        let unsupported = |what: &str| Error::unsupported(format_args!("{what} (`{}`)", global.name));
        let bytes = size(module, global.ty)?;
        let kind = match initialiser(module, global) {
            _ if global.space == AddressSpace::THREADGROUP => ObjectKind::Shared,
            _ if global.space > AddressSpace::THREADGROUP => return Err(unsupported("a global in this address space")),
            _ if global.space == AddressSpace::DEVICE && !global.constant => {
                return Err(unsupported("a device global"));
            }
            Some(init) => {
                let mut contents = vec![0; bytes as usize];
                let address = |global, offset: i64| Some(self.base(self.of_global(global)).wrapping_add_signed(offset));
                image::read(module, init, 0, &mut contents, &address).ok_or_else(|| unsupported("this initialiser"))?;
                ObjectKind::Private(Some(contents.into()))
            }
            None => match entry.constants.iter().find(|constant| constant.global == id) {
                Some(_) if bytes > 32 => return Err(unsupported("a function constant of more than 32 bytes")),
                Some(constant) => ObjectKind::Constant(constant.index),
                None if global.init.is_some() || global.section.as_deref() == Some(FUNCTION_CONSTANT_SECTION) => {
                    ObjectKind::Private(None)
                }
                None => return Err(unsupported("an external global")),
            },
        };
        Ok(Object { kind, bytes, space: global.space })
    }

    pub fn of_global(&self, global: GlobalId) -> ObjectId {
        ObjectId::new(self.first_global + global.index())
    }

    pub(super) fn check_global(&self, global: GlobalId) -> Result<()> {
        self.faults[global].clone().map_or(Ok(()), Err)
    }

    pub(super) fn alloca(&mut self, module: &Module, ty: TypeId, align: u32) -> Result<ObjectId> {
        self.add(
            Object { kind: ObjectKind::Private(None), bytes: size(module, ty)?, space: AddressSpace::THREAD },
            align,
        )
    }

    pub fn is_read_only(&self, object: ObjectId) -> bool {
        self.read_only.contains(object)
    }

    /// Whether an object is a texture or a sampler, which has only its address.
    pub fn is_handle(&self, object: ObjectId) -> bool {
        matches!(self.table[object].kind, ObjectKind::Texture(_) | ObjectKind::Sampler(_))
            || self.constant_samplers.contains(object)
    }

    /// Whether an object is memory that the host provides.
    pub fn is_buffer(&self, object: ObjectId) -> bool {
        matches!(self.table[object].kind, ObjectKind::Buffer { .. } | ObjectKind::Addresses)
    }
}

fn initialiser(module: &Module, global: &Global) -> Option<ConstId> {
    global.init.filter(|&init| !module.constants.is_undefined(Value::Const(init)))
}

fn size(module: &Module, ty: TypeId) -> Result<u32> {
    match module.types.layout(ty).size {
        bytes @ ..=MAX_OBJECT_BYTES => Ok(bytes as u32),
        bytes => Err(Error::limit(format_args!("a variable has {bytes} bytes, more than {MAX_OBJECT_BYTES}"))),
    }
}
