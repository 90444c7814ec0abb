//! metal2vulkan's keys for the inputs and outputs of vertex and fragment functions.

use airlift::abi::{Port, Reflection, Stage, StageVariable, SystemValue};
use serde_json::{Value, json};

pub fn add_keys(meta: &mut Value, reflection: &Reflection) {
    let Reflection { inputs, outputs, .. } = reflection;
    let attribute = |it: &StageVariable| match it.port {
        Port::Attribute(location) => Some(json!({"location": location, "type_name": it.type_name, "name": it.name})),
        _ => None,
    };
    let varying = |it: &StageVariable| match &it.port {
        Port::Varying { link, location, .. } => {
            Some(json!({"location": location, "type_name": it.type_name, "name": it.name, "user_semantic": link}))
        }
        _ => None,
    };
    let target = |it: &StageVariable| match it.port {
        Port::Colour { index, .. } => {
            Some(json!({"member_index": it.position, "location": index, "type_name": it.type_name}))
        }
        _ => None,
    };
    let positions = |variables: &[StageVariable], value| -> Vec<u32> {
        variables.iter().filter(|it| it.port == Port::System(value)).map(|it| it.position).collect()
    };
    meta["vertex_attributes"] = inputs.iter().filter_map(attribute).collect();
    meta["varyings"] = inputs.iter().chain(outputs).filter_map(varying).collect();
    meta["render_targets"] = outputs.iter().filter_map(target).collect();
    meta["depth_members"] = positions(outputs, SystemValue::Depth).into();
    meta["stencil_members"] = positions(outputs, SystemValue::Stencil).into();
    let builtins = json!({
        "uses_vertex_index": !positions(inputs, SystemValue::VertexId).is_empty(),
        "uses_instance_index": !positions(inputs, SystemValue::InstanceId).is_empty(),
        "writes_position": !positions(outputs, SystemValue::Position).is_empty(),
    });
    meta["vertex_builtins"] = (reflection.stage == Stage::Vertex).then_some(builtins).into();
}
