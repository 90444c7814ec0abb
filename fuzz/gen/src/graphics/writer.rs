//! The module and the launch that are being written.

use std::collections::BTreeSet;
use std::fmt::Display;

use airdiff_case::{Grid, Launch};
use airlift_abi::Stage;

use super::text::{FLOATS, INTEGERS, Scalar, Value, vector_type};
use super::version::Version;
use crate::config::{Config, ENTRY};
use crate::rng::FuzzRng;

/// The threads or vertices of a launch.
pub(super) const THREADS: u32 = 8;
/// The threads of a threadgroup.
pub(super) const GROUP_SIZE: u32 = 4;
/// Each component of `%n` is below this.
pub(super) const INTEGER_BOUND: u32 = 4;

/// A value that the function must output.
pub(super) struct Computed {
    pub value: Value,
    pub scalar: Scalar,
    /// How many components it has: 1 or 4.
    pub count: usize,
}

/// A member of the function's result.
pub(super) struct Output {
    pub value: Value,
    /// Its metadata, from the role's name on.
    pub role: String,
    /// Metal's name for its type.
    pub type_name: String,
}

impl Computed {
    /// Makes it a member of the function's result.
    pub fn into_output(self, role: String) -> Output {
        let count = if self.count == 1 { String::new() } else { self.count.to_string() };
        Output { value: self.value, role, type_name: format!("{}{count}", self.scalar.metal_name()) }
    }
}

/// The bytes of `%f` and of `%n` for each of some threads, vertices or corners.
pub(super) struct InputData {
    pub floats: Vec<u8>,
    pub integers: Vec<u8>,
}

pub(super) struct Writer<'a> {
    pub rng: FuzzRng<'a>,
    pub stage: Stage,
    pub version: Version,
    /// What the function may still use. What it can afford only once is then turned off here.
    pub config: Config,
    pub launch: Launch,
    /// The lines of the function.
    pub body: Vec<String>,
    /// Globals and declarations.
    pub symbols: BTreeSet<String>,
    /// The metadata node of each `constexpr` sampler.
    pub sampler_states: Vec<String>,
    pub computed: Vec<Computed>,
    params: Vec<Value>,
    /// The metadata node of each parameter.
    inputs: Vec<String>,
    /// The line of each metadata node.
    metadata: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(rng: FuzzRng<'a>, stage: Stage, config: &Config) -> Self {
        Self {
            version: rng.pick(Version::ALL).at_most(config.newest_air),
            rng,
            stage,
            config: *config,
            launch: Launch::new(Grid::Threads([THREADS, 1, 1]), [GROUP_SIZE, 1, 1]),
            body: Vec::new(),
            symbols: BTreeSet::new(),
            sampler_states: Vec::new(),
            computed: Vec::new(),
            params: Vec::new(),
            inputs: Vec::new(),
            metadata: Vec::new(),
        }
    }

    /// Adds a metadata node, and gives its name.
    pub fn node(&mut self, operands: impl Display) -> String {
        let name = format!("!{}", self.metadata.len());
        self.metadata.push(format!("{name} = !{{{operands}}}"));
        name
    }

    /// Adds a parameter. `role` is its metadata from the role's name on.
    pub fn parameter(&mut self, ty: &str, role: &str, type_name: &str) -> Value {
        let position = self.params.len();
        let node = self.node(format_args!(r#"i32 {position}, {role}, !"air.arg_type_name", !"{type_name}""#));
        self.inputs.push(node);
        let parameter = Value::new(ty, format!("%p{position}"));
        self.params.push(parameter.clone());
        parameter
    }

    /// Adds an instruction with a result of type `ty`.
    pub fn instruction(&mut self, ty: &str, text: impl Display) -> Value {
        let result = Value::new(ty, format!("%v{}", self.body.len()));
        self.body.push(format!("{} = {text}", result.name));
        result
    }

    /// Calls the intrinsic `air.{name}`.
    pub fn call(&mut self, result: &str, name: &str, args: &[Value]) -> Value {
        let call = self.declare(result, name, args);
        self.instruction(result, call)
    }

    /// Calls the intrinsic `air.{name}`, which has no result.
    pub fn call_void(&mut self, name: &str, args: &[Value]) {
        let call = self.declare("void", name, args);
        self.body.push(call);
    }

    /// Declares an intrinsic, and gives the text of a call.
    fn declare(&mut self, result: &str, name: &str, args: &[Value]) -> String {
        self.symbols.insert(format!("declare {result} @air.{name}({})", Value::type_list(args)));
        format!("call {result} @air.{name}({})", Value::list(args))
    }

    /// Floats from 0 to 1, and integers below [`INTEGER_BOUND`].
    pub fn input_data(&self, count: u32) -> InputData {
        // A prime keeps coordinates off the edges of texels.
        const STEPS: u32 = 997;
        let float = |_| (self.rng.seeded_range(0..STEPS) as f32 / STEPS as f32).to_le_bytes();
        let integer = |_| self.rng.seeded_range(0..INTEGER_BOUND).to_le_bytes();
        InputData {
            floats: (0..4 * count).flat_map(float).collect(),
            integers: (0..4 * count).flat_map(integer).collect(),
        }
    }

    /// Names the two vectors that all operands are made of.
    pub fn define_inputs(&mut self, floats: Value, integers: Value) {
        self.body.push(format!("%f = freeze {floats}"));
        self.body.push(format!("%n = freeze {integers}"));
    }

    /// Perhaps adds a built-in input of one integer, and outputs it.
    pub fn maybe_system_value(&mut self, name: &str) {
        if self.rng.one_in(6) {
            let value = self.parameter("i32", &format!(r#"!"air.{name}""#), "uint");
            self.computed.push(Computed { value, scalar: Scalar::UINT, count: 1 });
        }
    }

    /// `count` components of `%f`.
    pub fn floats(&mut self, count: usize) -> Value {
        self.swizzle(Value::new(FLOATS, "%f"), "float", count)
    }

    /// `count` components of `%n`.
    pub fn integers(&mut self, count: usize) -> Value {
        self.swizzle(Value::new(INTEGERS, "%n"), "i32", count)
    }

    /// `count` consecutive components of a vector of four. They start at any, and wrap round.
    fn swizzle(&mut self, source: Value, element: &str, count: usize) -> Value {
        let first = self.rng.index(4);
        if count == 1 {
            return self.instruction(element, format_args!("extractelement {source}, i32 {first}"));
        }
        let mask = Value::vector((0..count).map(|n| Value::int((first + n) % 4)).collect());
        let ty = vector_type(element, count);
        self.instruction(&ty, format_args!("shufflevector {source}, {} poison, {mask}", source.ty))
    }

    /// Returns the outputs in a packed struct, and gives the result's type.
    fn write_return(&mut self, outputs: &[Output]) -> String {
        if outputs.is_empty() {
            self.body.push("ret void".to_owned());
            return "void".to_owned();
        }
        let members: Vec<_> = outputs.iter().map(|output| output.value.clone()).collect();
        let ty = format!("<{{ {} }}>", Value::type_list(&members));
        let mut whole = Value::new(&ty, "undef");
        for (position, member) in members.iter().enumerate() {
            whole = self.instruction(&ty, format_args!("insertvalue {whole}, {member}, {position}"));
        }
        self.body.push(format!("ret {whole}"));
        ty
    }

    /// Ends the function, and gives the text of the module and the launch.
    pub fn finish(mut self, outputs: Vec<Output>) -> (String, Launch) {
        let result = self.write_return(&outputs);
        let mut output_nodes = Vec::new();
        for Output { role, type_name, .. } in outputs {
            output_nodes.push(self.node(format_args!(r#"{role}, !"air.arg_type_name", !"{type_name}""#)));
        }
        let outputs = self.node(output_nodes.join(", "));
        let inputs = self.node(self.inputs.join(", "));
        let entry = self.node(format_args!("ptr @{ENTRY}, {outputs}, {inputs}"));

        let mut lines = vec![
            r#"target triple = "air64-apple-macosx14.0.0""#.to_owned(),
            format!("define {result} @{ENTRY}({}) {{\n{}\n}}", Value::list(&self.params), self.body.join("\n")),
            format!("!air.{} = !{{{entry}}}", self.stage.keyword()),
            format!("!air.sampler_states = !{{{}}}", self.sampler_states.join(", ")),
        ];
        lines.extend(self.symbols);
        lines.extend(self.metadata);
        (lines.join("\n") + "\n", self.launch)
    }
}
