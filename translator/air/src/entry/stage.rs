//! The roles that only vertex and fragment functions have.

use airlift_abi::{Interpolation, SystemValue};

use super::decode::Node;
use super::{Entry, Location, Role, Stage};
use crate::error::{Error, Result, ensure};
use crate::ir::{Module, Type, TypeId, Types};

/// An input or output of a vertex or fragment function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StageRole {
    /// The vertex attribute with this index.
    Attribute(Location),
    /// A value that passes between the stages.
    Varying {
        /// The name that links them, such as `user(uv)`.
        link: String,
        /// How a fragment function interpolates it.
        interpolation: Interpolation,
    },
    /// A colour attachment, to write or to fetch.
    Colour {
        /// Which attachment.
        index: Location,
        /// 1 for the second source of dual-source blending.
        source: u32,
    },
    /// A value that the system gives or takes.
    System(SystemValue, Promise),
}

/// A qualifier of a system value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Promise {
    /// None.
    Nothing,
    /// The position is the same in every pipeline that computes it alike.
    Invariant,
    /// The depth is no less than the fragment's own.
    Greater,
    /// The depth is no greater than the fragment's own.
    Less,
}

const SYSTEM_VALUES: &[(&str, SystemValue)] = &[
    ("air.vertex_id", SystemValue::VertexId),
    ("air.instance_id", SystemValue::InstanceId),
    ("air.base_vertex", SystemValue::BaseVertex),
    ("air.base_instance", SystemValue::BaseInstance),
    ("air.position", SystemValue::Position),
    ("air.point_size", SystemValue::PointSize),
    ("air.clip_distance", SystemValue::ClipDistance),
    ("air.render_target_array_index", SystemValue::RenderTargetArrayIndex),
    ("air.viewport_array_index", SystemValue::ViewportArrayIndex),
    ("air.front_facing", SystemValue::FrontFacing),
    ("air.point_coord", SystemValue::PointCoord),
    ("air.primitive_id", SystemValue::PrimitiveId),
    ("air.sample_id", SystemValue::SampleId),
    ("air.sample_mask_in", SystemValue::SampleMask),
    ("air.sample_mask", SystemValue::SampleMask),
    ("air.depth", SystemValue::Depth),
    ("air.stencil", SystemValue::Stencil),
];

/// The role with this name, if it is one of a stage. `node` starts with the name.
pub(super) fn role(name: &str, node: Node<'_>) -> Result<Option<StageRole>> {
    let has = |key| node.after(key).is_some();
    let location = |node: Option<Node<'_>>| {
        let is_integer =
            |node: Node<'_>, global| matches!(node.module.types[node.module.globals[global].ty], Type::Int(_));
        let computed = |node: Node<'_>| node.global(0).filter(|&it| is_integer(node, it)).map(Location::Computed);
        let found = node.and_then(|node| node.number(0).map(Location::Fixed).or_else(|| computed(node)));
        found.ok_or_else(|| Error::invalid(format_args!("{name} has no index")))
    };
    Ok(Some(match name {
        "air.vertex_input" => StageRole::Attribute(location(node.after("air.location_index"))?),
        "air.vertex_output" | "air.fragment_input" => {
            let link = node.string(1).filter(|link| !link.starts_with("air."));
            let link = link.or_else(|| node.after("air.arg_name")?.string(0)).filter(|link| link.len() <= 4096);
            let interpolation = match (has("air.centroid"), has("air.sample"), has("air.no_perspective")) {
                _ if has("air.flat") => Interpolation::Flat,
                (true, _, false) => Interpolation::CentroidPerspective,
                (true, _, true) => Interpolation::CentroidNoPerspective,
                (_, true, false) => Interpolation::SamplePerspective,
                (_, true, true) => Interpolation::SampleNoPerspective,
                (.., false) => Interpolation::CenterPerspective,
                (.., true) => Interpolation::CenterNoPerspective,
            };
            let link = link.ok_or_else(|| Error::invalid("a varying has no usable name"))?.to_owned();
            StageRole::Varying { link, interpolation }
        }
        "air.render_target" => {
            StageRole::Colour { index: location(node.after(name))?, source: node.number(2).unwrap_or(0) }
        }
        _ => {
            let Some(&(_, value)) = SYSTEM_VALUES.iter().find(|(key, _)| *key == name) else { return Ok(None) };
            let promises =
                [("air.invariant", Promise::Invariant), ("air.greater", Promise::Greater), ("air.less", Promise::Less)];
            StageRole::System(value, promises.into_iter().find(|(key, _)| has(key)).map_or(Promise::Nothing, |it| it.1))
        }
    }))
}

/// The scalar type and length of a scalar, a vector or an array of scalars.
pub fn stage_elements(types: &Types, ty: TypeId) -> (TypeId, u32) {
    match types[ty] {
        Type::Array(element, count) => (element, count.try_into().unwrap_or(u32::MAX)),
        _ => types.elements(ty),
    }
}

impl Entry {
    /// The type of each output.
    pub fn output_types(&self, module: &Module) -> Vec<TypeId> {
        match (&module.types[module.functions[self.function].result], module.functions[self.function].result) {
            (Type::Void, _) => Vec::new(),
            (Type::Struct { fields, .. }, _) => fields.to_vec(),
            (_, ty) => vec![ty],
        }
    }

    /// Checks that each stage role suits the stage, its direction and its type.
    pub(super) fn check_stage(self, module: &Module) -> Result<Self> {
        if !matches!(self.stage, Stage::Kernel | Stage::Vertex | Stage::Fragment) {
            return Ok(self);
        }
        let params = module.functions[self.function].params.iter().map(|param| (param.ty, false));
        let results = self.output_types(module).into_iter().map(|ty| (ty, true));
        for (argument, (ty, output)) in self.inputs.iter().chain(&self.outputs).zip(params.chain(results)) {
            let Role::Stage(role) = &argument.role else { continue };
            let (side, stage) = (if output { "output" } else { "input" }, self.stage.keyword());
            ensure!(
                fits(role, self.stage, output, stage_elements(&module.types, ty)),
                "the {side} {:?} has a role or type that no {stage} function has",
                argument.name
            );
        }
        Ok(self)
    }
}

fn fits(role: &StageRole, stage: Stage, output: bool, (element, count): (TypeId, u32)) -> bool {
    use SystemValue as Is;
    let float = |wanted| element == TypeId::FLOAT && count == wanted;
    let integer = matches!(element, TypeId::I8 | TypeId::I16 | TypeId::I32);
    let data = (integer || matches!(element, TypeId::I1 | TypeId::HALF | TypeId::FLOAT)) && (1..=4).contains(&count);
    let (vertex, fragment) = (stage == Stage::Vertex, stage == Stage::Fragment);
    let between = if output { vertex } else { fragment };
    match role {
        StageRole::Attribute(_) => vertex && !output && data,
        StageRole::Varying { .. } => between && data,
        StageRole::Colour { source, .. } => fragment && data && *source <= u32::from(output),
        StageRole::System(value, _) => match value {
            Is::Position => between && float(4),
            Is::PointSize => vertex && output && float(1),
            Is::ClipDistance => vertex && output && element == TypeId::FLOAT && (1..=8).contains(&count),
            Is::PointCoord => fragment && !output && float(2),
            Is::Depth => fragment && output && float(1),
            Is::FrontFacing => fragment && !output && (integer || element == TypeId::I1) && count == 1,
            _ if !integer || count != 1 => false,
            Is::RenderTargetArrayIndex | Is::ViewportArrayIndex => between,
            Is::PrimitiveId | Is::SampleId => fragment && !output,
            Is::SampleMask => fragment,
            Is::Stencil => fragment && output,
            _ => vertex && !output,
        },
    }
}
