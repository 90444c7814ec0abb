//! The names of Metal's opaque objects, such as textures, and which operands of an intrinsic are such objects.
//!
//! This goes by names alone, so it also serves the features that airlift does not translate.

use airlift_abi::TextureKind;

use crate::entry::TextureType;
use crate::print::Pointee;

/// The objects whose name is also their role as an argument, and ends the names of their intrinsics.
const OBJECTS: &[&str] = &[
    "command_buffer",
    "compute_pipeline_state",
    "depth_stencil_state",
    "function_handle",
    "instance_acceleration_structure",
    "intersection_function_table",
    "intersection_query",
    "intersection_result",
    "mesh",
    "mesh_grid_properties",
    "primitive_acceleration_structure",
    "render_pipeline_state",
    "tensor",
    "vertex_value",
    "visible_function_table",
];

pub(super) fn named(name: &str) -> Pointee {
    Pointee::Object(name.into())
}

pub(super) fn sampler() -> Pointee {
    named("sampler")
}

pub(super) fn texture(ty: TextureType) -> Pointee {
    let noun = if ty.depth { "depth" } else { "texture" };
    let shape = match TextureKind::NAMES.iter().find(|&&(_, kind)| kind == ty.kind) {
        Some((_, TextureKind::Buffer)) | None => "buffer_1d",
        Some((shape, _)) => shape,
    };
    named(&format!("{noun}_{shape}"))
}

/// The object that an argument with a role such as `air.mesh` points to.
pub(super) fn of_role(role: &str) -> Option<Pointee> {
    role.strip_prefix("air.").filter(|name| OBJECTS.contains(name)).map(named)
}

/// The objects in the signature of an intrinsic.
#[derive(Default)]
pub(super) struct Operands {
    pub result: Option<Pointee>,
    /// What its first pointer parameters point to, in order.
    pub pointers: Vec<Pointee>,
}

/// The objects of the intrinsic `air.HEAD.OPTIONS`. `has_sampler` says whether its second operand could be a sampler.
pub(super) fn of_intrinsic(name: &str, has_sampler: bool) -> Operands {
    let head = name.split('.').nth(1).unwrap_or_default();
    let scene = if name.contains("instancing") { "instance" } else { "primitive" };
    let scene = named(&format!("{scene}_acceleration_structure"));
    if head == "intersect" || head == "intersect_direct_access" {
        return Operands { result: None, pointers: vec![scene, named("intersection_function_table")] };
    }
    let Some(subject) = subject(head) else { return Operands::default() };
    if head.starts_with("get_null_") || head.starts_with("allocate_") {
        return Operands { result: Some(subject), pointers: Vec::new() };
    }
    let second = match head {
        "reset_intersection_query" => Some(scene),
        "set_pipeline_state_compute_command" => Some(named("compute_pipeline_state")),
        "set_pipeline_state_render_command" => Some(named("render_pipeline_state")),
        "set_depth_stencil_state_render_command" => Some(named("depth_stencil_state")),
        _ if ["slice_", "copy_", "is_equal_"].iter().any(|verb| head.starts_with(verb)) => Some(subject.clone()),
        _ if has_sampler && texture_in(head).is_some() => Some(sampler()),
        _ => None,
    };
    // One object may give another, as in `get_primitive_acceleration_structure_instance_acceleration_structure`.
    let gives = |object: &str| {
        let rest = head.strip_prefix("get_").and_then(|rest| rest.strip_prefix(object)?.strip_prefix('_'));
        rest.is_some_and(|rest| OBJECTS.contains(&rest))
    };
    let result = OBJECTS.iter().copied().find(|object| gives(object)).map(named);
    Operands { result, pointers: [subject].into_iter().chain(second).collect() }
}

/// The object that an intrinsic works on.
fn subject(head: &str) -> Option<Pointee> {
    let name = if head.ends_with("_command") {
        "command_buffer"
    } else if head.ends_with("_mesh_properties") {
        "mesh_grid_properties"
    } else if head.starts_with("interpolate_") {
        "interpolant"
    } else {
        OBJECTS.iter().copied().find(|object| head.ends_with(object)).or_else(|| texture_in(head))?
    };
    Some(named(name))
}

/// The `depth_2d_array` of `sample_compare_depth_2d_array_grad`.
fn texture_in(head: &str) -> Option<&str> {
    let head = head.strip_suffix("_grad").unwrap_or(head);
    // `get_depth_texture_3d` has both nouns.
    let start = head.rfind("texture_").or_else(|| head.rfind("depth_"))?;
    let (_, shape) = head[start..].split_once('_')?;
    let is_shape = shape == "buffer_1d" || TextureKind::NAMES.iter().any(|&(name, _)| name == shape);
    is_shape.then_some(&head[start..])
}
