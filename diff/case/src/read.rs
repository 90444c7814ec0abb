//! Reads `case.json`.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{At, Error, Problem};
use crate::files::read_text;
use crate::json::{self, Node};
use crate::{
    Buffer, BufferPointer, Case, Expect, FloatType, Grid, Launch, ModuleSource, Replay, Sampler, Source, SourceKind,
    Texture, Tolerance, data,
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
    "expect",
    "source",
    "replay",
];

type Buffers = BTreeMap<u32, Buffer>;

impl Case {
    /// Reads a case file and the data files that it names, but not its module.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let document = json::parse(&read_text(path)?, Self::FORMAT).at(path)?;
        case(&Node::root(&document), path.parent().unwrap_or(Path::new(""))).at(path)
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
    let expect = root.optional("expect", |list| list.list(|node| expect(node, folder, &launch.buffers)))?;
    Ok(Case {
        module,
        entry: root.require("entry")?.text()?,
        launch,
        textures: root.indexed("textures", |node| texture(node, folder))?,
        samplers: root.indexed("samplers", sampler)?,
        expect: expect.unwrap_or_default(),
        source: root.optional("source", source)?,
        replay: root.optional("replay", replay)?.unwrap_or_default(),
    })
}

fn launch(root: &Node<'_>, folder: &Path) -> Result<Launch, Problem> {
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
    let mut buffers = root.indexed("buffers", |node| buffer(node, folder))?;
    // Pointers come second, since they may lead to any buffer.
    for (index, node) in root.indexed("buffers", |node| Ok(node.get("pointers")))? {
        let Some(list) = node else { continue };
        let pointers = list.list(|node| pointer(node, index, &buffers))?;
        buffers.entry(index).or_default().pointers = pointers;
    }
    Ok(Launch {
        grid,
        threads_per_threadgroup,
        constants: root.indexed("constants", |node| data::read(node, folder, &[]))?,
        buffers,
        threadgroup_memory: root.indexed("threadgroup_memory", Node::integer)?,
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

/// The `buffer` and `offset` keys, checked to name `length` bytes that exist.
fn place(node: &Node<'_>, buffers: &Buffers, length: usize) -> Result<(u32, u64), Problem> {
    let index = node.require("buffer")?.integer()?;
    let offset: u64 = node.optional("offset", Node::integer)?.unwrap_or(0);
    let buffer = buffers.get(&index).ok_or_else(|| node.invalid(format_args!("there is no buffer {index}")))?;
    let (end, size) = (offset.saturating_add(length as u64), buffer.bytes.len() as u64);
    if end > size {
        return Err(node.invalid(format_args!("it reaches byte {end} of buffer {index}, which has {size}")));
    }
    Ok((index, offset))
}

fn pointer(node: &Node<'_>, owner: u32, buffers: &Buffers) -> Result<BufferPointer, Problem> {
    node.allow(&["at", "buffer", "offset"])?;
    let (buffer, offset) = place(node, buffers, 0)?;
    let at: u64 = node.require("at")?.integer()?;
    if buffers.get(&owner).is_none_or(|owner| at.saturating_add(8) > owner.bytes.len() as u64) {
        return Err(node.invalid(format_args!("the eight bytes at {at} lie beyond the end of buffer {owner}")));
    }
    Ok(BufferPointer { at, buffer, offset })
}

fn expect(node: &Node<'_>, folder: &Path, buffers: &Buffers) -> Result<Expect, Problem> {
    node.allow(&["buffer", "offset", "data", "tolerance"])?;
    let data = data::read(&node.require("data")?, folder, &[])?;
    let (buffer, offset) = place(node, buffers, data.len())?;
    let tolerance = node.optional("tolerance", tolerance)?;
    if tolerance.is_some_and(|tolerance| !data.len().is_multiple_of(tolerance.element.size())) {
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
        element: node.require("type")?.word(FloatType::WORDS)?,
        rel: node.optional("rel", part)?.unwrap_or(0.0),
        abs: node.optional("abs", part)?.unwrap_or(0.0),
    })
}

fn texture(node: &Node<'_>, folder: &Path) -> Result<Texture, Problem> {
    node.allow(&["kind", "format", "size", "levels"])?;
    Ok(Texture {
        kind: node.require("kind")?.text()?,
        format: node.require("format")?.text()?,
        size: extent(&node.require("size")?)?,
        levels: node.require("levels")?.list(|level| data::read(level, folder, &[]))?,
    })
}

fn sampler(node: &Node<'_>) -> Result<Sampler, Problem> {
    node.allow(&["address", "min", "mag", "mip", "normalized"])?;
    let text = |key, default: &str| Ok::<_, Problem>(node.optional(key, Node::text)?.unwrap_or(default.to_owned()));
    Ok(Sampler {
        address: text("address", "clamp_to_edge")?,
        min: text("min", "nearest")?,
        mag: text("mag", "nearest")?,
        mip: text("mip", "none")?,
        normalized: node.optional("normalized", Node::boolean)?.unwrap_or(true),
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
