//! metal2vulkan's keys for the inputs and outputs of vertex and fragment functions.

use airlift::abi::{Port, Reflection, Stage, StageVariable, SystemValue};
use serde_json::{Value, json};

pub fn add_keys(meta: &mut Value, reflection: &Reflection) {
    let Reflection { inputs, outputs, .. } = reflection;
    meta["vertex_attributes"] = inputs.iter().filter_map(attribute).collect();
    meta["varyings"] = inputs.iter().chain(outputs).filter_map(varying).collect();
    meta["render_targets"] = outputs.iter().filter_map(render_target).collect();
    meta["depth_members"] = positions(outputs, SystemValue::Depth).into();
    meta["stencil_members"] = positions(outputs, SystemValue::Stencil).into();
    meta["vertex_builtins"] = match reflection.stage {
        Stage::Vertex => json!({
            "uses_vertex_index": !positions(inputs, SystemValue::VertexId).is_empty(),
            "uses_instance_index": !positions(inputs, SystemValue::InstanceId).is_empty(),
            "writes_position": !positions(outputs, SystemValue::Position).is_empty(),
        }),
        Stage::Kernel | Stage::Fragment => Value::Null,
    };
}

fn attribute(input: &StageVariable) -> Option<Value> {
    let Port::Attribute(location) = input.port else { return None };
    Some(json!({"location": location, "type_name": input.type_name, "name": input.name}))
}

fn varying(variable: &StageVariable) -> Option<Value> {
    let Port::Varying { link, location, .. } = &variable.port else { return None };
    Some(json!({"location": location, "type_name": variable.type_name, "name": variable.name, "user_semantic": link}))
}

fn render_target(output: &StageVariable) -> Option<Value> {
    let Port::Colour { index, .. } = output.port else { return None };
    Some(json!({"member_index": output.position, "location": index, "type_name": output.type_name}))
}

/// Where among the parameters, or the members of the result, a system value is.
fn positions(variables: &[StageVariable], value: SystemValue) -> Vec<u32> {
    variables.iter().filter(|variable| variable.port == Port::System(value)).map(|variable| variable.position).collect()
}
