//! The roles that only vertex and fragment functions have.

use airlift_abi::{Interpolation, Stage, SystemValue};

use super::node::{Keys, Node};
use super::{Entry, Location, Role};
use crate::error::{Error, Result};
use crate::ir::{Module, Type, TypeId, Types};
use crate::print;

/// The longest name that links a varying.
const MAX_LINK_BYTES: usize = 4096;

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

/// The role with this name and these values, if it is one of a stage. `source_name` is the argument's.
pub(super) fn role(name: &str, values: Node<'_>, keys: &mut Keys<'_>, source_name: &str) -> Result<Option<StageRole>> {
    Ok(Some(match name {
        "air.vertex_input" => {
            without_link(values, 0, name)?;
            let place = keys.take("air.location_index", 3)?;
            let place = place.ok_or_else(|| Error::unsupported("an attribute without `air.location_index`"))?;
            if without_link(place, 2, "air.location_index")?.number(1).is_some_and(|count| count != 1) {
                return Err(Error::unsupported("an attribute that takes several indices"));
            }
            StageRole::Attribute(Location::of(place, "air.location_index")?)
        }
        "air.vertex_output" | "air.fragment_input" => {
            let link = match values.at_most(1, name)?.string(0) {
                Some(link) => {
                    if let Some(place) = keys.take("air.location_index", 2)? {
                        place.at_most(place.leading_constants(), "air.location_index")?;
                    }
                    link
                }
                None => values.at_most(0, name).and(Ok(source_name))?,
            };
            if !(1..=MAX_LINK_BYTES).contains(&link.len()) {
                return Err(Error::unsupported("a varying without a usable name"));
            }
            StageRole::Varying { link: link.to_owned(), interpolation: interpolation(keys)? }
        }
        "air.render_target" => {
            keys.bound("air.raster_order_group")?;
            let source = match without_link(values, 2, name)?.operands.len() {
                ..2 => 0,
                _ => values.number(1).ok_or_else(|| Error::unsupported("a blend source that is not a literal"))?,
            };
            StageRole::Colour { index: Location::of(values, name)?, source }
        }
        _ => {
            let Some(&(_, value)) = SYSTEM_VALUES.iter().find(|(key, _)| *key == name) else { return Ok(None) };
            without_link(values, 0, name)?;
            StageRole::System(value, qualifiers(value, keys)?)
        }
    }))
}

/// Up to `count` values. A linking name may follow them, which links nothing but a varying.
fn without_link<'a>(values: Node<'a>, count: usize, key: &str) -> Result<Node<'a>> {
    let last = values.operands.len().saturating_sub(1);
    let is_link = values.string(last).is_some_and(|text| text.starts_with("generated(") || text.starts_with("user("));
    let operands = if is_link { &values.operands[..last] } else { values.operands };
    Node { operands, ..values }.at_most(count, key)
}

fn interpolation(keys: &mut Keys<'_>) -> Result<Interpolation> {
    use Interpolation::*;
    let places = [
        ("air.center", [CenterPerspective, CenterNoPerspective]),
        ("air.centroid", [CentroidPerspective, CentroidNoPerspective]),
        ("air.sample", [SamplePerspective, SampleNoPerspective]),
    ];
    if keys.flag("air.flat")? {
        // `air.sample` stays, and is refused: it may ask for a run of the function for each sample.
        for key in ["air.center", "air.centroid", "air.perspective", "air.no_perspective"] {
            keys.flag(key)?;
        }
        return Ok(Flat);
    }
    let [perspective, linear] = keys.choice(&places)?.unwrap_or(places[0].1);
    Ok(keys.choice(&[("air.perspective", perspective), ("air.no_perspective", linear)])?.unwrap_or(perspective))
}

/// Takes the keys that a system value may have. [`ROLE_KEYS`](crate::ignored::ROLE_KEYS) says why most are ignored.
fn qualifiers(value: SystemValue, keys: &mut Keys<'_>) -> Result<Promise> {
    use SystemValue as Is;
    match value {
        Is::Position | Is::PointCoord => {
            keys.flag("air.center")?;
            keys.flag("air.no_perspective")?;
            keys.flag("air.perspective")?;
            if value == Is::Position && keys.flag("air.invariant")? {
                return Ok(Promise::Invariant);
            }
        }
        Is::Depth => {
            keys.flag("air.depth_qualifier")?;
            let promises =
                [("air.any", Promise::Nothing), ("air.greater", Promise::Greater), ("air.less", Promise::Less)];
            return Ok(keys.choice(&promises)?.unwrap_or(Promise::Nothing));
        }
        Is::ClipDistance => _ = keys.bound("air.clip_distance_array_size")?,
        Is::RenderTargetArrayIndex | Is::ViewportArrayIndex | Is::PrimitiveId | Is::SampleId | Is::FrontFacing => {
            keys.flag("air.flat")?;
        }
        _ => {}
    }
    Ok(Promise::Nothing)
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
    pub(super) fn check_stage(&self, module: &Module) -> Result<()> {
        let results = self.output_types(module);
        if results.len() != self.outputs.len() {
            let (members, outputs) = (results.len(), self.outputs.len());
            return Err(Error::unsupported(format_args!("a result of {members} members for {outputs} outputs")));
        }
        let params = module.functions[self.function].params.iter().map(|param| (param.ty, false));
        let results = results.into_iter().map(|ty| (ty, true));
        for (argument, (ty, output)) in self.inputs.iter().chain(&self.outputs).zip(params.chain(results)) {
            let Role::Stage(role) = &argument.role else { continue };
            if !fits(role, self.stage, output, stage_elements(&module.types, ty)) {
                let (side, stage) = (if output { "output" } else { "input" }, self.stage.keyword());
                let (name, ty) = (&argument.name, print::ty(module, ty));
                return Err(Error::unsupported(format_args!(
                    "the {side} `{name}` of a {stage} function, as {ty} in its role,"
                )));
            }
        }
        Ok(())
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
