//! A vertex function has its inputs in attributes, and its results in varyings.

use airdiff_case::{Draw, Launch, Vertices};

use crate::graphics::text::{FLOATS, INTEGERS, Value};
use crate::graphics::writer::{Computed, Output, THREADS, Writer};

pub(super) fn write_inputs(writer: &mut Writer<'_>) {
    let data = writer.input_data(THREADS);
    // The indices of the attributes start anywhere, and leave a gap.
    let floats_index = writer.rng.range(0..8);
    let integers_index = floats_index + 3;
    let mut draw = Vertices::new(THREADS);
    draw.instances = writer.rng.range(1..=2);
    draw.base_vertex = writer.rng.range(0..4);
    draw.base_instance = writer.rng.range(0..4);
    draw.attributes.insert(floats_index, data.floats);
    draw.attributes.insert(integers_index, data.integers);
    writer.launch = Launch::drawing(Draw::Vertices(draw));

    for name in ["vertex_id", "instance_id", "base_vertex", "base_instance"] {
        writer.maybe_system_value(name);
    }
    let attribute = |index| format!(r#"!"air.vertex_input", !"air.location_index", i32 {index}, i32 1"#);
    let floats = writer.parameter(FLOATS, &attribute(floats_index), "float4");
    let integers = writer.parameter(INTEGERS, &attribute(integers_index), "int4");
    writer.define_inputs(floats, integers);
}

/// The position, which is `%f`, and a varying for each value.
pub(super) fn outputs(computed: Vec<Computed>) -> Vec<Output> {
    let role = r#"!"air.position""#.to_owned();
    let mut outputs = vec![Output { value: Value::new(FLOATS, "%f"), role, type_name: "float4".to_owned() }];
    for (number, result) in computed.into_iter().enumerate() {
        outputs.push(result.into_output(format!(r#"!"air.vertex_output", !"user(result{number})""#)));
    }
    outputs
}
