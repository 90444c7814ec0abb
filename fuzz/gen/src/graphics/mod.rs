//! Generates a kernel, vertex or fragment function that uses textures, with its launch.
//!
//! The kernel generator covers arithmetic and control. This one covers the interface: every signature of
//! every texture call, the states of samplers, the formats, and the inputs and outputs of stages. Each thread
//! gets four floats `%f` and four small integers `%n`, makes operands of them, and outputs each result as it is.
//! The module is written as text, since that is how signatures are documented.

mod calls;
mod resources;
mod stages;

use std::collections::BTreeSet;

use airdiff_case::{Grid, Launch};
use airlift_abi::{Component, Stage};
use arbitrary::Unstructured;

use crate::rng::FuzzRng;
use crate::{ENTRY, Features, Generated};

/// The threads or vertices of a launch.
const THREADS: u32 = 8;
/// The most results: one for each colour attachment.
const MAX_RESULTS: usize = 8;

/// A typed operand, such as `float %v3`.
#[derive(Clone)]
struct Value {
    ty: String,
    name: String,
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

fn value(ty: impl ToString, name: impl ToString) -> Value {
    Value { ty: ty.to_string(), name: name.to_string() }
}

fn vector(element: &str, count: usize) -> String {
    if count == 1 { element.to_owned() } else { format!("<{count} x {element}>") }
}

fn float(x: f32) -> Value {
    value("float", format!("0x{:016X}", f64::from(x).to_bits()))
}

/// AIR's and Metal's names for a scalar of a class.
fn scalar_names(component: Component, narrow: bool) -> (&'static str, &'static str) {
    let [wide, short] = match component {
        Component::Float => [("float", "float"), ("half", "half")],
        Component::Sint => [("i32", "int"), ("i16", "short")],
        Component::Uint => [("i32", "uint"), ("i16", "ushort")],
    };
    if narrow { short } else { wide }
}

/// A value to output: its scalar type and how many it has.
struct Output {
    value: Value,
    component: Component,
    narrow: bool,
    count: usize,
}

struct Writer<'a> {
    rng: FuzzRng<'a>,
    stage: Stage,
    /// The AIR version, times ten, which decides the signatures.
    version: u32,
    launch: Launch,
    params: Vec<String>,
    inputs: Vec<String>,
    body: Vec<String>,
    /// Globals and declarations.
    symbols: BTreeSet<String>,
    metadata: Vec<String>,
    sampler_states: Vec<String>,
    results: Vec<Output>,
}

impl Generated {
    /// The function with textures that `input` describes, as [`Generated::new`] reads it.
    pub fn graphics(input: Unstructured<'_>) -> Result<Self, airlift_air::Error> {
        let rng = FuzzRng::new(input);
        let mut writer = Writer {
            stage: rng.pick(&[Stage::Kernel, Stage::Vertex, Stage::Fragment, Stage::Fragment]),
            version: rng.pick(&[18, 21, 25, 28]),
            rng,
            launch: Launch::new(Grid::Threads([THREADS, 1, 1]), [THREADS / 2, 1, 1]),
            params: Vec::new(),
            inputs: Vec::new(),
            body: Vec::new(),
            symbols: BTreeSet::new(),
            metadata: Vec::new(),
            sampler_states: Vec::new(),
            results: Vec::new(),
        };
        writer.begin();
        for _ in 0..writer.rng.range(1..=4) {
            writer.texture_call();
        }
        let (result, outputs) = writer.end();
        let module = airlift_air::read(writer.text(&result, &outputs).as_bytes())?;
        Ok(Self { module, launch: writer.launch, features: Features::NONE })
    }

    /// The function with textures that has this seed.
    pub fn graphics_from_seed(seed: u64) -> Result<Self, airlift_air::Error> {
        Self::graphics(Unstructured::new(&seed.to_le_bytes()))
    }
}

impl Writer<'_> {
    fn node(&mut self, operands: impl std::fmt::Display) -> String {
        self.metadata.push(format!("!{} = !{{{operands}}}", self.metadata.len()));
        format!("!{}", self.metadata.len() - 1)
    }

    /// Adds a parameter. `role` is its metadata from the role's name on.
    fn parameter(&mut self, ty: &str, role: &str, type_name: &str) -> Value {
        let (position, parameter) = (self.params.len(), value(ty, format!("%p{}", self.params.len())));
        let node = self.node(format_args!("i32 {position}, {role}, !\"air.arg_type_name\", !\"{type_name}\""));
        self.params.push(parameter.to_string());
        self.inputs.push(node);
        parameter
    }

    fn instruction(&mut self, ty: &str, text: impl std::fmt::Display) -> Value {
        let result = value(ty, format!("%v{}", self.body.len()));
        self.body.push(if ty == "void" { text.to_string() } else { format!("{} = {text}", result.name) });
        result
    }

    fn call(&mut self, result: &str, name: &str, args: &[Value]) -> Value {
        let list = |show: fn(&Value) -> String| args.iter().map(show).collect::<Vec<_>>().join(", ");
        self.symbols.insert(format!("declare {result} @air.{name}({})", list(|arg| arg.ty.clone())));
        self.instruction(result, format_args!("call {result} @air.{name}({})", list(Value::to_string)))
    }

    /// `count` components of `%f` or `%n`, in any order.
    fn swizzle(&mut self, element: &str, count: usize) -> Value {
        let source = format!("<4 x {element}> {}", if element == "float" { "%f" } else { "%n" });
        let first = self.rng.range(0..4) as usize;
        if count == 1 {
            return self.instruction(element, format_args!("extractelement {source}, i32 {first}"));
        }
        let mask = Self::constant("i32", (0..count).map(|n| value("i32", (first + n) % 4)).collect());
        self.instruction(
            &vector(element, count),
            format_args!("shufflevector {source}, <4 x {element}> poison, {mask}"),
        )
    }

    fn constant(element: &str, mut parts: Vec<Value>) -> Value {
        let list = parts.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        if parts.len() == 1 { parts.remove(0) } else { value(vector(element, parts.len()), format!("<{list}>")) }
    }

    fn text(&mut self, result: &str, outputs: &[String]) -> String {
        let (outputs, inputs) = (self.node(outputs.join(", ")), self.node(self.inputs.join(", ")));
        let entry = self.node(format_args!("ptr @{ENTRY}, {outputs}, {inputs}"));
        let lines = [
            "target triple = \"air64-apple-macosx14.0.0\"".to_owned(),
            format!("define {result} @{ENTRY}({}) {{\n{}\n}}", self.params.join(", "), self.body.join("\n")),
            format!("!air.{} = !{{{entry}}}", self.stage.keyword()),
            format!("!air.sampler_states = !{{{}}}", self.sampler_states.join(", ")),
        ];
        lines.iter().chain(&self.symbols).chain(&self.metadata).map(|line| format!("{line}\n")).collect()
    }
}
