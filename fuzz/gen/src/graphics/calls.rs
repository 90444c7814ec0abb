//! One call on a texture, in the signature of the module's AIR version: the choice of it, and reads, writes and
//! queries.

use airlift_abi::{Component, TextureKind};
use airlift_air::entry::Access;

use super::sampler::any;
use super::stages;
use super::text::{Scalar, Value, vector_type};
use super::texture::{DEPTH_FORMAT, TextureType};
use super::writer::{Computed, Writer};

/// The last operand of a read and of a write, which names the access.
const READ_ACCESS: u32 = 1;
const WRITE_ACCESS: u32 = 2;

impl Writer<'_> {
    /// Makes one call on a new texture of a random type.
    pub(super) fn texture_call(&mut self) {
        use Component::*;
        let kind = any(&self.rng, TextureKind::NAMES);
        let depth = kind.axes() == 2 && self.rng.one_in(5);
        let scalar = if depth {
            Scalar::FLOAT
        } else {
            Scalar { component: self.rng.pick(&[Float, Float, Sint, Uint]), narrow: self.rng.one_in(4) }
        };
        let ty = TextureType { kind, scalar, depth, access: Access::Read };
        let is_writable = stages::traits(self.stage).writes_textures && !depth && !kind.is_multisample();
        match self.rng.range(0..10) {
            0 if is_writable => self.write(TextureType { access: Access::Write, ..ty }),
            1 => self.query(ty),
            _ if ty.has_levels() && !self.rng.one_in(4) => {
                // A texture that can be sampled can also be read.
                let ty = TextureType { access: Access::Sample, ..ty };
                if self.rng.one_in(8) { self.read(ty) } else { self.sample_or_gather(ty) }
            }
            _ if is_writable && self.rng.one_in(4) => self.read(TextureType { access: Access::ReadWrite, ..ty }),
            _ => self.read(ty),
        }
    }

    /// Makes a call that gives a texel of `count` components, and outputs that.
    pub(super) fn call_for_texel(&mut self, scalar: Scalar, name: &str, count: usize, args: &[Value]) {
        let ty = vector_type(scalar.llvm_name(), count);
        let name = format!("{name}.{}", scalar.suffix(count));
        let value = if self.version.gives_residency() {
            let with_status = self.call(&format!("{{ {ty}, i8 }}"), &name, args);
            self.instruction(&ty, format_args!("extractvalue {with_status}, 0"))
        } else {
            self.call(&ty, &name, args)
        };
        self.computed.push(Computed { value, scalar, count });
    }

    /// An offset in texels, from the range that Metal allows.
    pub(super) fn constant_offset(&self, axes: usize) -> Value {
        Value::vector((0..axes).map(|_| Value::int(self.rng.pick(&[0, 0, 1, -1, 2, -8, 7]))).collect())
    }

    /// Adds the face of a cube and the layer of an array.
    fn push_face_and_layer(&mut self, kind: TextureKind, args: &mut Vec<Value>) {
        if kind.is_cube() {
            args.push(self.integers(1));
        }
        if kind.is_array() {
            args.push(self.integers(1));
        }
    }

    /// Adds the level or the sample. It is chosen at run time once in `odds` times, and else 0.
    fn push_level(&mut self, kind: TextureKind, odds: u32, args: &mut Vec<Value>) {
        if kind != TextureKind::Buffer {
            let varies = kind.axes() > 1 && self.rng.one_in(odds);
            args.push(if varies { self.integers(1) } else { Value::int(0) });
        }
    }

    fn read(&mut self, ty: TextureType) {
        let kind = ty.kind;
        let has_sampler = self.version.reads_through_sampler();
        let mut args = vec![self.texture(ty)];
        if has_sampler {
            args.push(self.call("ptr addrspace(2)", "get_read_sampler", &[]));
        }
        if ty.depth {
            args.push(Value::int(DEPTH_FORMAT));
        }
        args.push(self.integers(kind.axes()));
        self.push_face_and_layer(kind, &mut args);
        if has_sampler && kind.axes() > 1 && !kind.is_cube() {
            args.push(self.constant_offset(kind.axes()));
        }
        self.push_level(kind, 2, &mut args);
        args.push(Value::int(READ_ACCESS));
        let count = if ty.depth { 1 } else { 4 };
        self.call_for_texel(ty.scalar, &format!("read_{}", ty.air_name()), count, &args);
    }

    /// A write. Each thread has a column of its own, so that none races with another.
    fn write(&mut self, ty: TextureType) {
        let kind = ty.kind;
        let texture = self.texture(ty);
        let mut coordinates = Value::int("%id");
        if kind.axes() > 1 {
            let others = self.integers(kind.axes());
            coordinates = self.instruction(&others.ty, format_args!("insertelement {others}, {coordinates}, i32 0"));
        }
        let mut args = vec![texture, coordinates];
        self.push_face_and_layer(kind, &mut args);
        args.push(self.texel(ty.scalar));
        self.push_level(kind, 6, &mut args);
        args.push(Value::int(WRITE_ACCESS));
        self.call_void(&format!("write_{}.{}", ty.air_name(), ty.scalar.suffix(4)), &args);
    }

    /// Four components to write.
    fn texel(&mut self, scalar: Scalar) -> Value {
        let (wide, narrowing) = match scalar.component {
            Component::Float => (self.floats(4), "fptrunc"),
            Component::Sint | Component::Uint => (self.integers(4), "trunc"),
        };
        if !scalar.narrow {
            return wide;
        }
        let ty = vector_type(scalar.llvm_name(), 4);
        self.instruction(&ty, format_args!("{narrowing} {wide} to {ty}"))
    }

    fn query(&mut self, ty: TextureType) {
        let kind = ty.kind;
        let mut args = vec![self.texture(ty)];
        let mut queries = ["width", "height", "depth"][..kind.axes()].to_vec();
        if kind.is_array() {
            queries.push("array_size");
        }
        if ty.has_levels() {
            queries.push("num_mip_levels");
        }
        if kind.is_multisample() {
            queries.push("num_samples");
        }
        let chosen = self.rng.index(queries.len());
        // An extent is that of one level.
        let is_extent = chosen < kind.axes();
        if is_extent && ty.has_levels() {
            args.push(Value::int(0));
        }
        let value = self.call("i32", &format!("get_{}_{}", queries[chosen], ty.air_name()), &args);
        self.computed.push(Computed { value, scalar: Scalar::UINT, count: 1 });
    }
}
