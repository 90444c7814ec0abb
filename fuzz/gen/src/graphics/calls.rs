//! One call on a texture, in the signature of the module's AIR version.

use airlift_abi::{Component, Stage, TextureKind};

use super::resources::Declared;
use super::{Output, Value, Writer, float, scalar_names, value, vector};

fn int(number: impl ToString) -> Value {
    value("i32", number)
}

impl Declared {
    /// The end of a function's name, such as `texture_2d_array`.
    fn noun(self) -> String {
        let shape = if self.kind == TextureKind::Buffer { "buffer_1d" } else { self.kind.name() };
        format!("{}_{shape}", if self.depth { "depth" } else { "texture" })
    }

    fn element(self) -> &'static str {
        scalar_names(self.component, self.narrow).0
    }

    /// The suffix that names a texel of `count` components.
    fn suffix(self, count: usize) -> String {
        let (class, letter) = [("", 'f'), ("s.", 'i'), ("u.", 'i')][self.component as usize];
        format!("{class}{}{letter}{}", if count == 1 { "" } else { "v4" }, if self.narrow { 16 } else { 32 })
    }
}

impl Writer<'_> {
    pub(super) fn texture_call(&mut self) {
        let kind = self.rng.pick(TextureKind::NAMES).1;
        let (is_filtered, depth) =
            (!kind.is_multisample() && kind != TextureKind::Buffer, kind.axes() == 2 && self.rng.one_in(5));
        let components = [Component::Float, Component::Float, Component::Sint, Component::Uint];
        let component = if depth { Component::Float } else { self.rng.pick(&components) };
        let mut declared = Declared { kind, component, narrow: !depth && self.rng.one_in(4), depth, access: "read" };
        match self.rng.range(0..10) {
            0 if self.stage == Stage::Kernel && !depth && !kind.is_multisample() => return self.write(declared),
            1 => return self.query(declared),
            _ if is_filtered && !self.rng.one_in(4) => declared.access = "sample",
            _ => return self.read(declared),
        }
        if self.rng.one_in(8) { self.read(declared) } else { self.filter(declared) }
    }

    /// A texture, or one of two by the thread's integers.
    fn handle(&mut self, declared: Declared) -> Value {
        let first = self.texture(declared);
        if !self.rng.one_in(5) {
            return first;
        }
        let (second, number) = (self.texture(declared), self.swizzle("i32", 1));
        let is_low = self.instruction("i1", format_args!("icmp ult {number}, 2"));
        self.instruction(&first.ty, format_args!("select {is_low}, {first}, {second}"))
    }

    fn texel(&mut self, declared: Declared, name: &str, count: usize, args: &[Value]) {
        let (ty, name) = (vector(declared.element(), count), format!("{name}.{}", declared.suffix(count)));
        let value = if self.version > 21 {
            let both = self.call(&format!("{{ {ty}, i8 }}"), &name, args);
            self.instruction(&ty, format_args!("extractvalue {both}, 0"))
        } else {
            self.call(&ty, &name, args)
        };
        self.results.push(Output { value, component: declared.component, narrow: declared.narrow, count });
    }

    fn offset(&mut self, axes: usize) -> Value {
        Self::constant("i32", (0..axes).map(|_| int(self.rng.pick(&[0, 0, 1, -1, 2, -8, 7]))).collect())
    }

    fn floats(&mut self, count: usize, choices: &[f32]) -> Value {
        Self::constant("float", (0..count).map(|_| float(self.rng.pick(choices))).collect())
    }

    fn filter(&mut self, declared: Declared) {
        let Declared { kind, depth, .. } = declared;
        let (gather, compare) = (kind.axes() == 2 && self.rng.one_in(4), depth && !self.rng.one_in(3));
        let (state, constant) = (self.sampler_state(declared, compare), self.rng.one_in(2));
        let axes = if kind.is_cube() { 3 } else { kind.axes() };
        let gradients = !gather && kind.axes() > 1 && self.rng.one_in(4);
        let mut args = vec![self.handle(declared), self.sampler(state, constant)];
        args.extend(depth.then(|| int(1)));
        let scale =
            if state.normalized { self.floats(axes, &[1.0, 1.0, 0.25, -1.0, 2.5]) } else { self.floats(axes, &[4.0]) };
        let unit = self.swizzle("float", axes);
        args.push(self.instruction(&unit.ty, format_args!("fmul {unit}, {}", scale.name)));
        args.extend(kind.is_array().then(|| self.swizzle("i32", 1)));
        args.extend(compare.then(|| self.swizzle("float", 1)));
        let least = if kind.is_cube() && gradients { float(0.0) } else { self.floats(1, &[0.0, 0.0, 0.0, 1.0, 2.0]) };
        let least = (self.version > 21).then_some(least);
        if gradients {
            args.extend([(); 2].map(|()| self.floats(axes, &[0.0, 0.0, 0.01, -0.2, 0.45, 3.0])));
            args.extend(least.clone());
        }
        if !kind.is_cube() {
            let may_vary = gather || (constant && state.mip.is_none());
            let offset = if may_vary && self.rng.one_in(3) { self.swizzle("i32", axes) } else { self.offset(axes) };
            args.extend([value("i1", !self.rng.one_in(6)), offset]);
        }
        if gather {
            args.extend(
                (!depth).then(|| if self.rng.one_in(4) { self.swizzle("i32", 1) } else { int(self.rng.range(0..4)) }),
            );
        } else if !gradients {
            let explicit = kind.axes() > 1 && self.rng.one_in(2);
            let levels: &[f32] = match (explicit, self.stage) {
                (true, _) => &[0.0, 0.25, 1.0, 1.75, 2.0, 9.0],
                (false, Stage::Fragment) => &[0.0, 0.0, 1.0, -2.0],
                (false, _) => &[0.0],
            };
            args.extend([value("i1", explicit), self.floats(1, levels)].into_iter().chain(least));
        }
        args.extend((self.version >= 20).then(|| int(0)));
        let (verb, comparing) = (if gather { "gather" } else { "sample" }, if compare { "compare_" } else { "" });
        let name = format!("{verb}_{comparing}{}{}", declared.noun(), if gradients { "_grad" } else { "" });
        self.texel(declared, &name, if depth && !gather { 1 } else { 4 }, &args);
    }

    fn read(&mut self, mut declared: Declared) {
        let Declared { kind, depth, .. } = declared;
        if declared.access == "read"
            && self.stage == Stage::Kernel
            && !depth
            && !kind.is_multisample()
            && self.rng.one_in(4)
        {
            declared.access = "read_write";
        }
        let (mut args, is_newest) = (vec![self.handle(declared)], self.version > 25);
        args.extend(is_newest.then(|| self.call("ptr addrspace(2)", "get_read_sampler", &[])));
        args.extend(depth.then(|| int(1)));
        args.push(self.swizzle("i32", kind.axes()));
        for _ in 0..u32::from(kind.is_cube()) + u32::from(kind.is_array()) {
            args.push(self.swizzle("i32", 1));
        }
        args.extend((is_newest && kind.axes() > 1 && !kind.is_cube()).then(|| self.offset(kind.axes())));
        if kind != TextureKind::Buffer {
            args.push(if kind.axes() > 1 && self.rng.one_in(2) { self.swizzle("i32", 1) } else { int(0) });
        }
        args.push(int(1));
        self.texel(declared, &format!("read_{}", declared.noun()), if depth { 1 } else { 4 }, &args);
    }

    /// Each thread writes its own column, so that none meets another.
    fn write(&mut self, declared: Declared) {
        let (declared, kind) = (Declared { access: "write", ..declared }, declared.kind);
        let (texture, mut place) = (self.handle(declared), int("%id"));
        if kind.axes() > 1 {
            let others = self.swizzle("i32", kind.axes());
            place = self.instruction(&others.ty, format_args!("insertelement {others}, {place}, i32 0"));
        }
        let mut args = vec![texture, place];
        for _ in 0..u32::from(kind.is_cube()) + u32::from(kind.is_array()) {
            args.push(self.swizzle("i32", 1));
        }
        let (is_float, ty) = (declared.component == Component::Float, vector(declared.element(), 4));
        let (wide, cast) =
            if is_float { (self.swizzle("float", 4), "fptrunc") } else { (self.swizzle("i32", 4), "trunc") };
        args.push(if declared.narrow { self.instruction(&ty, format_args!("{cast} {wide} to {ty}")) } else { wide });
        if kind != TextureKind::Buffer {
            args.push(if kind.axes() > 1 && self.rng.one_in(6) { self.swizzle("i32", 1) } else { int(0) });
        }
        args.push(int(2));
        self.call("void", &format!("write_{}.{}", declared.noun(), declared.suffix(4)), &args);
    }

    fn query(&mut self, declared: Declared) {
        let (kind, mut args) = (declared.kind, vec![self.handle(declared)]);
        let has_levels = !kind.is_multisample() && kind != TextureKind::Buffer;
        let mut queries = ["width", "height", "depth"][..kind.axes()].to_vec();
        let others =
            [(kind.is_array(), "array_size"), (has_levels, "num_mip_levels"), (kind.is_multisample(), "num_samples")];
        queries.extend(others.into_iter().filter_map(|(applies, query)| applies.then_some(query)));
        let chosen = self.rng.index(queries.len());
        args.extend((has_levels && chosen < kind.axes()).then(|| int(0)));
        let value = self.call("i32", &format!("get_{}_{}", queries[chosen], declared.noun()), &args);
        self.results.push(Output { value, component: Component::Uint, narrow: false, count: 1 });
    }
}
