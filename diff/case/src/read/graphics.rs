//! Reads the keys of `case.json` that describe textures, samplers and draws.

use std::collections::BTreeMap;
use std::path::Path;

use airlift_abi::{AddressMode, Border, Compare, Filter, SamplerState, TextureKind};

use crate::error::Problem;
use crate::json::Node;
use crate::{Draw, Fragments, PixelFormat, Surface, Target, Texture, Vertices, data};

pub(crate) const MIP_FILTERS: &[(&str, Option<Filter>)] =
    &[("none", None), ("nearest", Some(Filter::Nearest)), ("linear", Some(Filter::Linear))];

fn array<T, const N: usize>(node: &Node<'_>, read: fn(&Node<'_>) -> Result<T, Problem>) -> Result<[T; N], Problem> {
    node.list(read)?.try_into().map_err(|_| node.invalid(format_args!("expected a list of {N}")))
}

fn float(node: &Node<'_>) -> Result<f32, Problem> {
    Ok(node.float()? as f32)
}

fn format(node: &Node<'_>) -> Result<PixelFormat, Problem> {
    let names: Vec<_> = PixelFormat::all().map(|format| (format.to_string(), format)).collect();
    node.require("format")?.word(&names.iter().map(|(name, format)| (name.as_str(), *format)).collect::<Vec<_>>())
}

pub(crate) fn texture(node: &Node<'_>, folder: &Path) -> Result<Texture, Problem> {
    node.allow(&["kind", "format", "size", "levels"])?;
    let texture = Texture {
        kind: node.require("kind")?.word(TextureKind::NAMES)?,
        format: format(node)?,
        size: array(&node.require("size")?, |node| node.integer())?,
        levels: node.require("levels")?.list(|level| data::read(level, folder, &[]))?,
    };
    texture.flaw().map_or(Ok(texture), |flaw| Err(node.invalid(flaw)))
}

pub(crate) fn sampler(node: &Node<'_>) -> Result<SamplerState, Problem> {
    node.allow(&["address", "min", "mag", "mip", "normalized", "compare", "border", "lod"])?;
    let mut state = SamplerState::default();
    if let Some(address) = node.get("address") {
        let mode = |node: &Node<'_>| node.word(AddressMode::NAMES);
        state.address = if address.value.is_array() { array(&address, mode)? } else { [mode(&address)?; 3] };
    }
    state.min = node.optional("min", |it| it.word(Filter::NAMES))?.unwrap_or(state.min);
    state.mag = node.optional("mag", |it| it.word(Filter::NAMES))?.unwrap_or(state.mag);
    state.mip = node.optional("mip", |it| it.word(MIP_FILTERS))?.flatten();
    state.normalized = node.optional("normalized", Node::boolean)?.unwrap_or(true);
    state.compare = node.optional("compare", |it| it.word(Compare::NAMES))?.unwrap_or(state.compare);
    state.border = node.optional("border", |it| it.word(Border::NAMES))?.unwrap_or(state.border);
    if let Some(lod) = node.get("lod") {
        let [least, greatest] = array(&lod, float)?;
        if !(0.0 <= least && least <= greatest && greatest.is_finite()) {
            return Err(lod.invalid("expected the least and the greatest level, finite and not negative"));
        }
        state.lod_bits = [least, greatest].map(f32::to_bits);
    }
    Ok(state)
}

/// The `vertices` or `fragments` key of a case.
pub(crate) fn draw(root: &Node<'_>, folder: &Path) -> Result<Option<Draw>, Problem> {
    let (node, draw) = match (root.get("vertices"), root.get("fragments")) {
        (None, None) => return Ok(None),
        (Some(node), None) => (node.clone(), Draw::Vertices(vertices(&node, folder)?)),
        (None, Some(node)) => (node.clone(), Draw::Fragments(fragments(&node, folder)?)),
        _ => return Err(root.invalid("give only one of `vertices` and `fragments`")),
    };
    if let Some(grid) = ["threads", "threadgroups", "threads_per_threadgroup"].iter().find_map(|key| root.get(key)) {
        return Err(grid.invalid("a draw has no grid"));
    }
    draw.flaw().map_or(Ok(Some(draw)), |flaw| Err(node.invalid(flaw)))
}

fn vertices(node: &Node<'_>, folder: &Path) -> Result<Vertices, Problem> {
    node.allow(&["count", "instances", "base_vertex", "base_instance", "attributes"])?;
    Ok(Vertices {
        count: node.require("count")?.integer()?,
        instances: node.optional("instances", Node::integer)?.unwrap_or(1),
        base_vertex: node.optional("base_vertex", Node::integer)?.unwrap_or(0),
        base_instance: node.optional("base_instance", Node::integer)?.unwrap_or(0),
        attributes: node.indexed("attributes", |node| data::read(node, folder, &[]))?,
    })
}

fn fragments(node: &Node<'_>, folder: &Path) -> Result<Fragments, Problem> {
    let numbers = ["layer", "viewport", "primitive"];
    let flags = ["multisample", "depth", "stencil"];
    node.allow(&[&["size", "corners", "point_size", "varyings", "targets"][..], &numbers, &flags].concat())?;
    let mut draw = Fragments::covering(array(&node.require("size")?, |node| node.integer())?);
    for (key, number) in numbers.into_iter().zip([&mut draw.layer, &mut draw.viewport, &mut draw.primitive]) {
        *number = node.optional(key, Node::integer)?.unwrap_or(0);
    }
    for (key, flag) in flags.into_iter().zip([&mut draw.multisample, &mut draw.depth, &mut draw.stencil]) {
        *flag = node.optional(key, Node::boolean)?.unwrap_or(false);
    }
    draw.corners = node.optional("corners", |list| list.list(|corner| array(corner, float)))?.unwrap_or(draw.corners);
    draw.point_size = node.optional("point_size", float)?.unwrap_or(draw.point_size);
    draw.varyings = node.optional("varyings", |node| varyings(node, folder))?.unwrap_or_default();
    let target = |node: &Node<'_>| Ok(Target { bytes: data::read(node, folder, &["format"])?, format: format(node)? });
    draw.targets = node.indexed("targets", target)?;
    Ok(draw)
}

fn varyings(node: &Node<'_>, folder: &Path) -> Result<BTreeMap<String, Vec<u8>>, Problem> {
    let names = node.value.as_object().ok_or_else(|| node.invalid("expected an object"))?.keys();
    names.map(|name| Ok((name.clone(), data::read(&node.require(name)?, folder, &[])?))).collect()
}

/// The keys with which an item of `expect` names its surface.
pub(crate) const SURFACE_KEYS: [&str; 4] = ["buffer", "texture", "target", "output"];

pub(crate) fn surface(node: &Node<'_>) -> Result<Surface, Problem> {
    let index = |node: &Node<'_>| {
        let index = Some(node.integer()?).filter(|&index: &u32| index < 990);
        index.ok_or_else(|| node.invalid("the index is too large"))
    };
    match SURFACE_KEYS.map(|key| node.get(key)) {
        [_, None, None, None] => index(&node.require("buffer")?).map(Surface::Buffer),
        [None, Some(texture), None, None] => index(&texture).map(Surface::Texture),
        [None, None, Some(target), None] if target.value.is_string() => {
            target.word(&[("depth", Surface::Depth), ("stencil", Surface::Stencil)])
        }
        [None, None, Some(target), None] => index(&target).map(Surface::Target),
        [None, None, None, Some(output)] => index(&output).map(Surface::Output),
        _ => Err(node.invalid(format_args!("give exactly one of {}", SURFACE_KEYS.join(", ")))),
    }
}
