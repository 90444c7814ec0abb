//! Where each stage gets `%f` and `%n` from, and where it puts its results.

use airdiff_case::{Buffer, Channels, Draw, Fragments, Launch, PixelFormat, Target, Vertices};
use airlift_abi::{Component, Stage};

use super::resources::LAYERS;
use super::{MAX_RESULTS, Output, THREADS, Value, Writer, scalar_names, value};

const FLOATS: &str = "<4 x float>";
const INTEGERS: &str = "<4 x i32>";

impl Writer<'_> {
    /// `%f` and `%n` for each of `count` threads, vertices or corners.
    fn data(&self, count: u32) -> [Vec<u8>; 2] {
        let floats =
            (0..4 * count).flat_map(|_| (self.rng.seeded_range(0..997) as f32 / 997.0).to_le_bytes()).collect();
        [floats, (0..4 * count).flat_map(|_| self.rng.seeded_range(0..LAYERS).to_le_bytes()).collect()]
    }

    fn buffer(&mut self, index: u32, bytes: Vec<u8>) -> Value {
        self.launch.buffers.insert(index, Buffer { bytes, ..Buffer::default() });
        let role = format!("!\"air.buffer\", !\"air.location_index\", i32 {index}, i32 1, !\"air.read_write\"");
        self.parameter("ptr addrspace(1)", &role, "uint")
    }

    /// Perhaps outputs a built-in input of one integer.
    fn system_value(&mut self, name: &str) {
        if self.rng.one_in(6) {
            let value = self.parameter("i32", &format!("!\"air.{name}\""), "uint");
            self.results.push(Output { value, component: Component::Uint, narrow: false, count: 1 });
        }
    }

    pub(super) fn begin(&mut self) {
        let [floats, integers] = match self.stage {
            Stage::Vertex => self.begin_vertex(),
            Stage::Fragment => self.begin_fragment(),
            _ => {
                let id = self.parameter("i32", "!\"air.thread_position_in_grid\"", "uint");
                self.body.push(format!("%id = freeze {id}"));
                let [floats, integers] = self.data(THREADS);
                [(0, FLOATS, floats), (1, INTEGERS, integers)].map(|(index, ty, bytes)| {
                    let buffer = self.buffer(index, bytes);
                    let place = self.instruction(&buffer.ty, format_args!("getelementptr {ty}, {buffer}, {id}"));
                    self.instruction(ty, format_args!("load {ty}, {place}, align 16"))
                })
            }
        };
        self.body.extend([format!("%f = freeze {floats}"), format!("%n = freeze {integers}")]);
        if self.stage == Stage::Fragment {
            self.quad_operations();
        }
    }

    fn begin_vertex(&mut self) -> [Value; 2] {
        let [floats, integers] = self.data(THREADS);
        let (first, mut draw) = (self.rng.range(0..8), Vertices::new(THREADS));
        (draw.instances, draw.base_vertex, draw.base_instance) =
            (self.rng.range(1..=2), self.rng.range(0..4), self.rng.range(0..4));
        draw.attributes.extend([(first, floats), (first + 3, integers)]);
        self.launch = Launch::drawing(Draw::Vertices(draw));
        ["vertex_id", "instance_id", "base_vertex", "base_instance"]
            .into_iter()
            .for_each(|name| self.system_value(name));
        [(first, FLOATS, "float4"), (first + 3, INTEGERS, "int4")].map(|(index, ty, type_name)| {
            self.parameter(
                ty,
                &format!("!\"air.vertex_input\", !\"air.location_index\", i32 {index}, i32 1"),
                type_name,
            )
        })
    }

    fn begin_fragment(&mut self) -> [Value; 2] {
        let mut draw = Fragments::covering([self.rng.range(2..=6), self.rng.range(2..=4)]);
        for corner in &mut draw.corners {
            let [x, y, z] = [(); 3].map(|()| self.rng.range(0..16) as f32 / 16.0);
            *corner = [corner[0] + x, corner[1] + y, z, self.rng.pick(&[1.0, 1.0, 0.5, 2.0])];
        }
        draw.corners.swap(1, self.rng.range(1..=2) as usize);
        (draw.multisample, draw.layer, draw.viewport) =
            (self.rng.one_in(6), self.rng.range(0..3), self.rng.range(0..3));
        let [floats, integers] = self.data(3);
        draw.varyings.extend([("user(f)".to_owned(), floats), ("user(n)".to_owned(), integers)]);
        self.launch = Launch::drawing(Draw::Fragments(draw));
        ["front_facing", "render_target_array_index", "viewport_array_index"]
            .into_iter()
            .for_each(|it| self.system_value(it));
        let (place, how) =
            (self.rng.pick(&["center", "center", "sample"]), self.rng.pick(&["perspective", "no_perspective"]));
        [
            self.parameter(
                FLOATS,
                &format!("!\"air.fragment_input\", !\"user(f)\", !\"air.{place}\", !\"air.{how}\""),
                "float4",
            ),
            self.parameter(INTEGERS, "!\"air.fragment_input\", !\"user(n)\", !\"air.flat\"", "int4"),
        ]
    }

    /// Perhaps discards some fragments, and perhaps takes a derivative that they help with.
    fn quad_operations(&mut self) {
        if self.rng.one_in(4) {
            let position =
                self.parameter(FLOATS, "!\"air.position\", !\"air.center\", !\"air.no_perspective\"", "float4");
            let x = self.instruction("float", format_args!("extractelement {position}, i32 {}", self.rng.range(0..2)));
            let is_first = self.instruction("i1", format_args!("fcmp olt {x}, 1.0"));
            self.body.push(format!("br {is_first}, label %drop, label %rest\ndrop:"));
            self.call("void", "discard_fragment", &[]);
            self.body.push("br label %rest\nrest:".to_owned());
        }
        if self.rng.one_in(3) {
            let name = format!("{}.v4f32", self.rng.pick(&["dfdx", "dfdy", "fwidth"]));
            let value = self.call(FLOATS, &name, &[value(FLOATS, "%f")]);
            self.results.push(Output { value, component: Component::Float, narrow: false, count: 4 });
        }
    }

    /// Outputs the results. Gives the function's type, and the metadata of its outputs.
    pub(super) fn end(&mut self) -> (String, Vec<String>) {
        let mut outputs = Vec::new();
        if self.stage == Stage::Vertex {
            outputs.push((value(FLOATS, "%f"), "!\"air.position\", !\"air.arg_type_name\", !\"float4\"".to_owned()));
        }
        for (n, result) in (0..).zip(std::mem::take(&mut self.results).into_iter().take(MAX_RESULTS)) {
            let role = match self.stage {
                Stage::Vertex => format!("!\"air.vertex_output\", !\"user(result{n})\""),
                Stage::Fragment => {
                    self.attach(n, &result);
                    format!("!\"air.render_target\", i32 {n}, i32 0")
                }
                _ => {
                    let buffer = self.buffer(2 + n, vec![0; 16 * THREADS as usize]);
                    let place = self.instruction(&buffer.ty, format_args!("getelementptr {FLOATS}, {buffer}, i32 %id"));
                    self.body.push(format!("store {}, {place}, align 8", result.value));
                    continue;
                }
            };
            let (name, count) =
                (scalar_names(result.component, result.narrow).1, if result.count == 4 { "4" } else { "" });
            outputs.push((result.value, format!("{role}, !\"air.arg_type_name\", !\"{name}{count}\"")));
        }
        if outputs.is_empty() {
            self.body.push("ret void".to_owned());
            return ("void".to_owned(), Vec::new());
        }
        let ty = format!("<{{ {} }}>", outputs.iter().map(|it| it.0.ty.as_str()).collect::<Vec<_>>().join(", "));
        let (mut whole, mut nodes) = (value(&ty, "undef"), Vec::new());
        for (n, (member, role)) in outputs.into_iter().enumerate() {
            whole = self.instruction(&ty, format_args!("insertvalue {whole}, {member}, {n}"));
            nodes.push(self.node(role));
        }
        self.body.push(format!("ret {whole}"));
        (ty, nodes)
    }

    fn attach(&mut self, index: u32, result: &Output) {
        let Some(Draw::Fragments(draw)) = &self.launch.draw else { return };
        let wide = PixelFormat::wide(result.component);
        let format = match result.count {
            _ if draw.multisample => wide,
            1 => PixelFormat { channels: Channels::R, ..wide },
            _ => PixelFormat { width: self.rng.pick(&[4, 4, 2]), ..wide },
        };
        let bytes = self.channels(format, draw.area() * format.bytes());
        if let Some(Draw::Fragments(draw)) = &mut self.launch.draw {
            draw.targets.insert(index, Target { format, bytes });
        }
    }
}
