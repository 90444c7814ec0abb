//! Writes a case as a folder.

mod graphics;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::error::{At, Error, Problem};
use crate::files::{hex, read_text, sha256, write_whole};
use crate::json;
use crate::read::KEYS;
use crate::{Buffer, Case, Expect, Grid, ModuleSource, SourceKind};

/// Data up to this size stands in `case.json` itself.
const INLINE_BYTES: usize = 64;
/// The file of a [`ModuleSource::Text`].
pub(crate) const MODULE: &str = "module.ll";

impl Case {
    /// Writes `case.json` and its data files into a folder, and returns the path of `case.json`.
    ///
    /// With a [`ModuleSource::Text`] the folder is self-contained. `case.json` is written last, so a folder
    /// that has one is complete.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, Error> {
        self.write_with(folder, &write_whole)
    }

    /// Likewise, with `store` to write each file.
    pub(crate) fn write_with(&self, folder: &Path, store: Store<'_>) -> Result<PathBuf, Error> {
        let path = folder.join(Self::FILE_NAME);
        store(&path, self.document(&Folder(Some((folder, store))))?.as_bytes())?;
        Ok(path)
    }

    /// Replaces `expect` and `source` in a case file with this case's. Its other keys and its data files stay.
    pub fn write_expectation(&self, path: &Path) -> Result<(), Error> {
        let Value::Object(mut old) = json::parse(&read_text(path)?, Self::FORMAT).at(path)? else {
            return Err(Problem::MissingKey("format".to_owned())).at(path);
        };
        let folder = Folder(path.parent().map(|folder| (folder, &write_whole as Store<'_>)));
        // A file that is named after its contents can replace nothing that another key or case needs.
        let expect = self.expect.iter().map(|it| folder.expect(&format!("golden-{:.16}", sha256(&it.data)), it));
        old.insert("expect".to_owned(), expect.collect::<Result<_, _>>()?);
        old.insert("source".to_owned(), self.source_value());
        let mut keys: Vec<(&str, Value)> = old.iter().map(|(key, value)| (key.as_str(), value.clone())).collect();
        keys.sort_by_key(|(key, _)| KEYS.iter().position(|known| known == key));
        write_whole(path, lay_out(&keys).as_bytes())
    }

    /// A SHA-256 of everything in the case but its module, however its data is spelled and wherever it lies.
    pub fn fingerprint(&self) -> String {
        // Only writing a file can fail.
        sha256(self.document(&Folder(None)).unwrap_or_default().as_bytes())
    }

    fn document(&self, folder: &Folder<'_>) -> Result<String, Error> {
        let launch = &self.launch;
        let grid = match (&launch.draw, launch.grid) {
            (Some(draw), _) => folder.draw(draw)?,
            (_, Grid::Threads(threads)) => ("threads", json!(threads)),
            (_, Grid::Threadgroups(groups)) => ("threadgroups", json!(groups)),
        };
        let expect = self.expect.iter().enumerate().map(|(n, expect)| folder.expect(&format!("expect{n}"), expect));
        let replay = without_nulls(json!({
            "tier": self.replay.tier, "profile": self.replay.profile, "simd_width": self.replay.simd_width,
            "specialize": self.replay.specialize.then_some(true),
        }));
        let mut buffers = indexed(&launch.buffers, |n, buffer| folder.buffer(n, buffer))?;
        for (index, alias) in &launch.aliases {
            buffers[index.to_string()] = json!({"alias": alias.buffer, "offset": alias.offset});
        }
        let keys = [
            ("format", json!(Self::FORMAT)),
            ("module", json!(folder.module(&self.module)?)),
            ("entry", json!(self.entry)),
            grid,
            ("threads_per_threadgroup", json!(launch.draw.is_none().then_some(launch.threads_per_threadgroup))),
            ("constants", indexed(&launch.constants, |n, bytes| folder.data(&format!("constant{n}"), bytes))?),
            ("buffers", buffers),
            ("threadgroup_memory", json!(launch.threadgroup_memory)),
            ("textures", indexed(&launch.textures, |n, texture| folder.texture(n, texture))?),
            ("samplers", indexed(&launch.samplers, |_, state| Ok(graphics::sampler(state)))?),
            ("expect", Value::Array(expect.collect::<Result<_, _>>()?)),
            ("source", self.source_value()),
            ("replay", replay),
        ];
        Ok(lay_out(&keys))
    }

    fn source_value(&self) -> Value {
        self.source.as_ref().map_or(Value::Null, |it| {
            without_nulls(json!({
                "kind": word(SourceKind::WORDS, it.kind), "note": it.note, "device": it.device, "os": it.os,
                "module_sha256": it.module_sha256,
            }))
        })
    }
}

/// Whether the text of a case file is laid out as it is here, which no editor or JSON library does.
pub(crate) fn has_own_layout(text: &str) -> bool {
    // Parsing loses the order of the keys, and may change the last digit of a float.
    let outline = |text: &str| {
        let is_skipped = |c: char| c.is_ascii_digit() || c == ',';
        text.lines().map(|line| line.replace(is_skipped, "")).collect::<BTreeSet<_>>()
    };
    let Ok(Value::Object(object)) = serde_json::from_str(text) else { return false };
    let keys: Vec<_> = object.iter().map(|(key, value)| (key.as_str(), value.clone())).collect();
    ["format", "module", "entry"].iter().all(|&key| object.contains_key(key))
        && outline(&lay_out(&keys)) == outline(text)
}

fn lay_out(keys: &[(&str, Value)]) -> String {
    let lines: Vec<String> = keys.iter().filter_map(|(key, value)| lay_out_key(key, value)).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

/// A top-level key with a line for each member of its value; nothing if that is empty.
fn lay_out_key(key: &str, value: &Value) -> Option<String> {
    let (brackets, members): (_, Vec<String>) = match value {
        Value::Null => return None,
        Value::Object(object) => {
            let mut members: Vec<_> = object.iter().collect();
            members.sort_by_key(|(key, _)| key.parse::<u32>().ok());
            (['{', '}'], members.iter().map(|(key, value)| format!("\"{key}\": {value}")).collect())
        }
        Value::Array(items) if !items.iter().any(Value::is_number) => {
            (['[', ']'], items.iter().map(Value::to_string).collect())
        }
        _ => return Some(format!("  \"{key}\": {value}")),
    };
    let [open, close] = brackets;
    (!members.is_empty()).then(|| format!("  \"{key}\": {open}\n    {}\n  {close}", members.join(",\n    ")))
}

fn indexed<T>(map: &BTreeMap<u32, T>, write: impl Fn(u32, &T) -> Result<Value, Error>) -> Result<Value, Error> {
    let entries = map.iter().map(|(&index, value)| Ok((index.to_string(), write(index, value)?)));
    entries.collect::<Result<Map<_, _>, _>>().map(Value::Object)
}

fn without_nulls(mut value: Value) -> Value {
    if let Value::Object(object) = &mut value {
        object.retain(|_, member| !member.is_null());
    }
    value
}

fn word<T: PartialEq>(words: &[(&'static str, T)], value: T) -> Option<&'static str> {
    words.iter().find(|(_, other)| *other == value).map(|(word, _)| *word)
}

/// The folder that takes the data files. Without one, a hash stands for each.
struct Folder<'a>(Option<(&'a Path, Store<'a>)>);

type Store<'a> = &'a dyn Fn(&Path, &[u8]) -> Result<(), Error>;

impl Folder<'_> {
    fn module(&self, module: &ModuleSource) -> Result<String, Error> {
        let Some((folder, store)) = self.0 else { return Ok(String::new()) };
        match module {
            ModuleSource::Corpus(name) => Ok(format!("corpus:{name}")),
            ModuleSource::Text(text) => {
                store(&folder.join(MODULE), text.as_bytes())?;
                Ok(MODULE.to_owned())
            }
            ModuleSource::File(file) => {
                fs::create_dir_all(folder).at(folder)?;
                let (file, folder) = (fs::canonicalize(file).at(file)?, fs::canonicalize(folder).at(folder)?);
                // A module in or beside the folder moves with it.
                let beside = || Some(Path::new("..").join(file.strip_prefix(folder.parent()?).ok()?));
                let relative = file.strip_prefix(&folder).ok().map(Path::to_owned).or_else(beside);
                Ok(relative.as_ref().unwrap_or(&file).to_string_lossy().into_owned())
            }
        }
    }

    fn data(&self, stem: &str, bytes: &[u8]) -> Result<Value, Error> {
        if bytes.iter().all(|&byte| byte == 0) {
            return Ok(json!({ "zeros": bytes.len() }));
        }
        if bytes.len() <= INLINE_BYTES {
            return Ok(json!({ "hex": hex(bytes) }));
        }
        let Some((folder, store)) = self.0 else { return Ok(json!({ "sha256": sha256(bytes) })) };
        let name = format!("{stem}.bin");
        store(&folder.join(&name), bytes)?;
        Ok(json!({ "file": name }))
    }

    fn buffer(&self, index: u32, buffer: &Buffer) -> Result<Value, Error> {
        let mut value = self.data(&format!("buffer{index}"), &buffer.bytes)?;
        if buffer.offset != 0 {
            value["offset"] = json!(buffer.offset);
        }
        if !buffer.pointers.is_empty() {
            let pointers = buffer.pointers.iter();
            value["pointers"] =
                pointers.map(|it| json!({"at": it.at, "buffer": it.buffer, "offset": it.offset})).collect();
        }
        Ok(value)
    }

    fn expect(&self, stem: &str, expect: &Expect) -> Result<Value, Error> {
        let tolerance = expect
            .tolerance
            .map(|it| json!({"type": word(crate::read::FLOATS, it.element), "rel": it.rel, "abs": it.abs}));
        let data = self.data(stem, &expect.data)?;
        let (key, surface) = graphics::surface(expect.buffer);
        Ok(without_nulls(json!({key: surface, "offset": expect.offset, "data": data, "tolerance": tolerance})))
    }
}
