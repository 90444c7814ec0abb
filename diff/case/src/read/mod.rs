//! Reads `case.json`.

pub(crate) mod graphics;

use std::path::Path;

use crate::error::{At, Error, Problem};
use crate::files::read_text;
use crate::json::{self, Node};
use crate::{
    Binding, Buffer, BufferPointer, Case, Draw, Expect, FloatFormat, Grid, Launch, ModuleSource, Replay, Source,
    SourceKind, Surface, Tolerance, check_memory, data,
};

pub(crate) const KEYS: &[&str] = &[
    "format",
    "module",
    "entry",
    "threads",
    "threadgroups",
    "threads_per_threadgroup",
    "constants",
    "buffers",
    "threadgroup_memory",
    "textures",
    "samplers",
    "vertices",
    "fragments",
    "expect",
    "source",
    "replay",
];

pub(crate) const FLOATS: &[(&str, FloatFormat)] =
    &[("f32", FloatFormat::Float), ("f16", FloatFormat::Half), ("bf16", FloatFormat::BFloat)];

impl Case {
    /// Reads a case file and the data files that it names, but not its module.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let document = json::parse(&read_text(path)?, Self::FORMAT).at(path)?;
        let (root, folder) = (Node::root(&document), path.parent().unwrap_or(Path::new("")));
        if let Err(error) = check_memory(Self::COPIES.saturating_mul(data::claimed(&document, folder))) {
            let entry = root.require("entry").and_then(|node| node.text()).at(path)?;
            return Err(Problem::TooLarge { entry, error }).at(path);
        }
        case(&root, folder).at(path)
    }
}

fn case(root: &Node<'_>, folder: &Path) -> Result<Case, Problem> {
    root.allow(KEYS)?;
    let module = root.require("module")?.text()?;
    let module = match module.strip_prefix("corpus:") {
        Some(name) => ModuleSource::Corpus(name.to_owned()),
        None => ModuleSource::File(folder.join(module)),
    };
    let launch = launch(root, folder)?;
    let expect = root.optional("expect", |list| list.list(|node| expect(node, folder, &launch)))?;
    Ok(Case {
        module,
        entry: root.require("entry")?.text()?,
        launch,
        expect: expect.unwrap_or_default(),
        source: root.optional("source", source)?,
        replay: root.optional("replay", replay)?.unwrap_or_default(),
    })
}

fn grid(root: &Node<'_>) -> Result<Launch, Problem> {
    let grid = match (root.optional("threads", extent)?, root.optional("threadgroups", extent)?) {
        (Some(threads), None) => Grid::Threads(threads),
        (None, Some(groups)) => Grid::Threadgroups(groups),
        _ => return Err(root.invalid("give exactly one of `threads` and `threadgroups`")),
    };
    let size = root.require("threads_per_threadgroup")?;
    let threads_per_threadgroup = extent(&size)?;
    if threads_per_threadgroup.contains(&0) {
        return Err(size.invalid("a threadgroup has at least one thread on each axis"));
    }
    Ok(Launch::new(grid, threads_per_threadgroup))
}

fn launch(root: &Node<'_>, folder: &Path) -> Result<Launch, Problem> {
    let mut launch = graphics::draw(root, folder)?.map_or_else(|| grid(root), |draw| Ok(Launch::drawing(draw)))?;
    let nodes = root.indexed("buffers", |node| Ok(node.clone()))?;
    if nodes.range(Surface::FIRST..).next().is_some() {
        return Err(root.require("buffers")?.invalid(format_args!("indices end below {}", Surface::FIRST)));
    }
    let (aliases, owners): (Vec<_>, Vec<_>) = nodes.into_iter().partition(|(_, node)| node.get("alias").is_some());
    for (index, node) in &owners {
        launch.buffers.insert(*index, buffer(node, folder)?);
    }
    // Aliases and pointers come after all buffers, since they may lead to any.
    for (index, node) in &aliases {
        launch.aliases.insert(*index, alias(node, &launch)?);
    }
    for (index, node) in &owners {
        let pointers = node.optional("pointers", |list| list.list(|node| pointer(node, *index, &launch)))?;
        launch.buffers.entry(*index).or_default().pointers = pointers.unwrap_or_default();
    }
    Ok(Launch {
        constants: root.indexed("constants", |node| data::read(node, folder, &[]))?,
        threadgroup_memory: root.indexed("threadgroup_memory", Node::integer)?,
        textures: root.indexed("textures", |node| graphics::texture(node, folder))?,
        samplers: root.indexed("samplers", graphics::sampler)?,
        ..launch
    })
}

fn extent(node: &Node<'_>) -> Result<[u32; 3], Problem> {
    node.list(Node::integer)?.try_into().map_err(|_| node.invalid("expected three numbers, [x, y, z]"))
}

fn buffer(node: &Node<'_>, folder: &Path) -> Result<Buffer, Problem> {
    let bytes = data::read(node, folder, &["offset", "pointers"])?;
    let offset = node.optional("offset", Node::integer)?.unwrap_or(0);
    if offset > bytes.len() as u64 {
        return Err(node.invalid(format_args!("offset {offset} lies beyond its {} bytes", bytes.len())));
    }
    Ok(Buffer { bytes, offset, pointers: Vec::new() })
}

fn alias(node: &Node<'_>, launch: &Launch) -> Result<Binding, Problem> {
    node.allow(&["alias", "offset"])?;
    let owner = node.require("alias")?.integer()?;
    if !launch.buffers.contains_key(&owner) {
        return Err(node.invalid(format_args!("there is no buffer {owner} with data of its own")));
    }
    let (buffer, offset) = place(node, Surface::Buffer(owner), launch, 0)?;
    Ok(Binding { buffer, offset })
}

/// A surface and the `offset` key, checked to name `length` bytes that exist.
fn place(node: &Node<'_>, surface: Surface, launch: &Launch, length: usize) -> Result<(u32, u64), Problem> {
    let offset: u64 = node.optional("offset", Node::integer)?.unwrap_or(0);
    let surface = match surface {
        Surface::Buffer(index) => Surface::Buffer(launch.aliases.get(&index).map_or(index, |alias| alias.buffer)),
        other => other,
    };
    let size = match (surface, &launch.draw) {
        // Only the module knows the size of an output.
        (Surface::Output(_), Some(Draw::Vertices(_))) => Some(u64::MAX),
        _ => launch.initial(surface).map(|bytes| bytes.len() as u64),
    };
    let size = size.ok_or_else(|| node.invalid(format_args!("there is no {surface}")))?;
    let end = offset.saturating_add(length as u64);
    if end > size {
        return Err(node.invalid(format_args!("it reaches byte {end} of {surface}, which has {size}")));
    }
    Ok((surface.number(), offset))
}

fn pointer(node: &Node<'_>, owner: u32, launch: &Launch) -> Result<BufferPointer, Problem> {
    node.allow(&["at", "buffer", "offset"])?;
    let (buffer, offset) = place(node, Surface::Buffer(node.require("buffer")?.integer()?), launch, 0)?;
    let at: u64 = node.require("at")?.integer()?;
    if launch.buffers.get(&owner).is_none_or(|owner| at.saturating_add(8) > owner.bytes.len() as u64) {
        return Err(node.invalid(format_args!("the eight bytes at {at} lie beyond the end of buffer {owner}")));
    }
    Ok(BufferPointer { at, buffer, offset })
}

fn expect(node: &Node<'_>, folder: &Path, launch: &Launch) -> Result<Expect, Problem> {
    node.allow(&[&graphics::SURFACE_KEYS[..], &["offset", "data", "tolerance"]].concat())?;
    let data = data::read(&node.require("data")?, folder, &[])?;
    let (buffer, offset) = place(node, graphics::surface(node)?, launch, data.len())?;
    let tolerance = node.optional("tolerance", tolerance)?;
    if tolerance.is_some_and(|tolerance| !data.len().is_multiple_of(tolerance.element.bytes())) {
        return Err(node.invalid(format_args!("{} bytes are not a whole number of elements", data.len())));
    }
    Ok(Expect { buffer, offset, data, tolerance })
}

fn tolerance(node: &Node<'_>) -> Result<Tolerance, Problem> {
    node.allow(&["type", "rel", "abs"])?;
    let part = |node: &Node<'_>| {
        let value = Some(node.float()?).filter(|value| value.is_finite() && *value >= 0.0);
        value.ok_or_else(|| node.invalid("expected a finite number that is not negative"))
    };
    Ok(Tolerance {
        element: node.require("type")?.word(crate::read::FLOATS)?,
        rel: node.optional("rel", part)?.unwrap_or(0.0),
        abs: node.optional("abs", part)?.unwrap_or(0.0),
    })
}

fn source(node: &Node<'_>) -> Result<Source, Problem> {
    node.allow(&["kind", "note", "device", "os", "module_sha256"])?;
    let kind = node.require("kind")?.word(SourceKind::WORDS)?;
    let provenance = |key| match kind {
        SourceKind::Apple => node.require(key)?.text().map(Some),
        SourceKind::Model => node.optional(key, Node::text),
    };
    Ok(Source {
        kind,
        note: node.optional("note", Node::text)?,
        device: provenance("device")?,
        os: provenance("os")?,
        module_sha256: provenance("module_sha256")?,
    })
}

fn replay(node: &Node<'_>) -> Result<Replay, Problem> {
    node.allow(&["tier", "profile", "specialize", "simd_width"])?;
    Ok(Replay {
        tier: node.optional("tier", Node::text)?,
        profile: node.optional("profile", Node::text)?,
        specialize: node.optional("specialize", Node::boolean)?.unwrap_or(false),
        simd_width: node.optional("simd_width", Node::integer)?,
    })
}
