//! Gives each global and local variable an object, and each global its first contents.

use airlift_air::entry::Entry;
use airlift_air::ir::{AddressSpace, ConstId, ConstantKind, GlobalId, TypeId, Value};

use super::decoder::{Decoder, Result};
use super::statics::{FunctionConstant, Static};
use super::step::{Action, Part, Reg};
use crate::memory::{Bytes, Kind};
use crate::stop::{Cause, Object, within};
use crate::touch::Target;
use crate::value::{Scalar, address};

/// The most bytes that all objects of a module may have.
const MAX_BYTES: u64 = 1 << 26;

impl Decoder<'_> {
    /// Gives the number of the new object. Number 0 is null, so it is one more than the position in `statics`.
    fn add_static(&mut self, name: Object, target: Target, kind: Kind, ty: TypeId) -> Result<usize> {
        let size = self.module.types.layout(ty).size;
        self.static_bytes = self.static_bytes.saturating_add(size);
        within(self.static_bytes, MAX_BYTES, "bytes of globals and local variables")?;
        // The other half is for the launch's buffers and textures.
        within(self.statics.len() as u64, address::MAX_OBJECTS / 2, "globals and local variables")?;
        self.statics.push(Static { name, target, kind, size: size as usize, bytes: Bytes::default(), constant: None });
        Ok(self.statics.len())
    }

    /// The address of a new local variable. It is the same for every thread, and means that thread's copy.
    pub(super) fn local(&mut self, target: Target, ty: TypeId, align: u32) -> Result<Reg> {
        let object = self.add_static(Object::Local, target, Kind::Thread, ty)?;
        self.push(Action::Allocate(object), &[], &[]);
        Ok(self.number(address::start_of(object, align)))
    }

    pub(super) fn global_object(&mut self, id: GlobalId) -> Result<usize> {
        if let Some(&object) = self.globals.get(&id) {
            return Ok(object);
        }
        let global = &self.module.globals[id];
        let kind = match global.space {
            AddressSpace::THREADGROUP => Kind::Threadgroup,
            _ if global.constant => Kind::Constant,
            AddressSpace::CONSTANT => Kind::Derived,
            AddressSpace::DEVICE => Kind::Device,
            // What a static initialiser stored would be in the copy of one thread only.
            AddressSpace::THREAD if self.module.static_initialisers().next().is_none() => Kind::Thread,
            _ => return Err(self.refuse("a variable global in this address space")),
        };
        let object = self.add_static(Object::Global(global.name.clone()), Target::Global(id), kind, global.ty)?;
        self.globals.insert(id, object);
        let has_contents = global.init.is_some_and(|init| !self.module.constants.is_undefined(Value::Const(init)));
        if kind != Kind::Threadgroup || has_contents {
            self.unfilled.push(id);
        }
        Ok(object)
    }

    pub(super) fn global_address(&mut self, id: GlobalId) -> Result<Reg> {
        let object = self.global_object(id)?;
        Ok(self.number(address::start_of(object, self.module.globals[id].align)))
    }

    /// Gives every global that is used its first contents.
    pub(super) fn finish_globals(&mut self, entry: &Entry) -> Result<()> {
        for constant in &entry.constants {
            let object = self.global_object(constant.global)?;
            let size = self.module.types.layout(self.module.globals[constant.global].ty).store_size;
            self.statics[object - 1].constant = Some(FunctionConstant { index: constant.index, size });
        }
        // An initialiser may hold the address of another global, which then joins the list.
        while let Some(id) = self.unfilled.pop() {
            let index = self.global_object(id)? - 1;
            let Static { size, constant, .. } = self.statics[index];
            let mut bytes = Bytes::zeros(size);
            let cause = if constant.is_some() { Cause::MissingConstant } else { Cause::Undef };
            bytes.forget(0..size, cause);
            if let Some(init) = self.module.globals[id].init {
                self.write_constant(&mut bytes, 0, init)?;
            }
            self.statics[index].bytes = bytes;
        }
        Ok(())
    }

    fn write_constant(&mut self, bytes: &mut Bytes, at: usize, id: ConstId) -> Result<()> {
        let constant = &self.module.constants[id];
        let types = &self.module.types;
        match &constant.kind {
            ConstantKind::Undef | ConstantKind::Poison => {}
            ConstantKind::Zero => bytes.write_exact(at, &vec![0; types.layout(constant.ty).size as usize]),
            ConstantKind::Bits(bits) if let size @ ..=8 = types.layout(constant.ty).store_size as usize => {
                bytes.write_exact(at, &bits.to_le_bytes()[..size]);
            }
            ConstantKind::Aggregate(members) => {
                if self.is_packed(constant.ty) {
                    return Err(self.refuse("a vector of bits in memory"));
                }
                for (index, &member) in (0..).zip(members) {
                    let (_, offset) = types.member(constant.ty, index).ok_or_else(|| self.malformed())?;
                    self.write_constant(bytes, at + offset as usize, member)?;
                }
            }
            ConstantKind::Bits(_)
            | ConstantKind::Wide(_)
            | ConstantKind::Global(_)
            | ConstantKind::Function(_)
            | ConstantKind::Expr(..) => {
                for (&Part { offset, scalar }, reg) in self.access(constant.ty, 1)?.parts.iter().zip(self.constant(id)?)
                {
                    let cell = self.known[reg.index()].ok_or_else(|| self.malformed())?;
                    let cell = if scalar == Scalar::Pointer { address::to_int(cell) } else { cell };
                    bytes.write(at + offset, scalar.size(), cell);
                }
            }
        }
        Ok(())
    }
}
