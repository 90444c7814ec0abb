//! Writes a case as a folder.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::error::{At, Error};
use crate::files::{hex, write_whole};
use crate::{Buffer, Case, Expect, FloatType, Grid, ModuleSource, SourceKind, Texture};

/// Data up to this size stands in `case.json` itself.
const INLINE_BYTES: usize = 64;

impl Case {
    /// Writes `case.json` and its data files into a folder, and returns the path of `case.json`.
    ///
    /// With a [`ModuleSource::Text`] the folder is self-contained. `case.json` is written last, so a folder
    /// that has one is complete.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, Error> {
        let path = folder.join(Self::FILE_NAME);
        write_whole(&path, self.document(&Folder(folder))?.as_bytes())?;
        Ok(path)
    }

    fn document(&self, folder: &Folder<'_>) -> Result<String, Error> {
        let launch = &self.launch;
        let grid = match launch.grid {
            Grid::Threads(threads) => ("threads", json!(threads)),
            Grid::Threadgroups(groups) => ("threadgroups", json!(groups)),
        };
        let expect = self.expect.iter().enumerate().map(|(n, expect)| folder.expect(n, expect));
        let samplers = indexed(&self.samplers, |_, it| {
            Ok(json!({
                "address": it.address, "min": it.min, "mag": it.mag, "mip": it.mip, "normalized": it.normalized,
            }))
        });
        let source = self.source.as_ref().map(|it| {
            without_nulls(json!({
                "kind": word(SourceKind::WORDS, it.kind), "note": it.note, "device": it.device, "os": it.os,
                "module_sha256": it.module_sha256,
            }))
        });
        let replay = without_nulls(json!({
            "tier": self.replay.tier, "profile": self.replay.profile, "simd_width": self.replay.simd_width,
            "specialize": self.replay.specialize.then_some(true),
        }));
        let keys = [
            ("format", json!(Self::FORMAT)),
            ("module", json!(folder.module(&self.module)?)),
            ("entry", json!(self.entry)),
            grid,
            ("threads_per_threadgroup", json!(launch.threads_per_threadgroup)),
            ("constants", indexed(&launch.constants, |n, bytes| folder.data(&format!("constant{n}"), bytes))?),
            ("buffers", indexed(&launch.buffers, |n, buffer| folder.buffer(n, buffer))?),
            ("threadgroup_memory", json!(launch.threadgroup_memory)),
            ("textures", indexed(&self.textures, |n, texture| folder.texture(n, texture))?),
            ("samplers", samplers?),
            ("expect", Value::Array(expect.collect::<Result<_, _>>()?)),
            ("source", json!(source)),
            ("replay", replay),
        ];
        let lines: Vec<String> = keys.iter().filter_map(|(key, value)| layout(key, value)).collect();
        Ok(format!("{{\n{}\n}}\n", lines.join(",\n")))
    }
}

/// A top-level key with a line for each member of its value; nothing if that is empty.
fn layout(key: &str, value: &Value) -> Option<String> {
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

/// The folder that takes the data files.
struct Folder<'a>(&'a Path);

impl Folder<'_> {
    fn module(&self, module: &ModuleSource) -> Result<String, Error> {
        match module {
            ModuleSource::Corpus(name) => Ok(format!("corpus:{name}")),
            ModuleSource::Text(text) => {
                write_whole(&self.0.join("module.ll"), text.as_bytes())?;
                Ok("module.ll".to_owned())
            }
            ModuleSource::File(file) => {
                let (file, folder) = (path::absolute(file).at(file)?, path::absolute(self.0.join(".")).at(self.0)?);
                Ok(file.strip_prefix(folder).unwrap_or(&file).to_string_lossy().into_owned())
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
        let name = format!("{stem}.bin");
        write_whole(&self.0.join(&name), bytes)?;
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

    fn expect(&self, position: usize, expect: &Expect) -> Result<Value, Error> {
        let tolerance = expect
            .tolerance
            .map(|it| json!({"type": word(FloatType::WORDS, it.element), "rel": it.rel, "abs": it.abs}));
        let data = self.data(&format!("expect{position}"), &expect.data)?;
        Ok(without_nulls(
            json!({"buffer": expect.buffer, "offset": expect.offset, "data": data, "tolerance": tolerance}),
        ))
    }

    fn texture(&self, index: u32, texture: &Texture) -> Result<Value, Error> {
        let levels = texture.levels.iter().enumerate();
        let levels = levels.map(|(level, bytes)| self.data(&format!("texture{index}-{level}"), bytes));
        let levels = levels.collect::<Result<Vec<_>, _>>()?;
        Ok(json!({"kind": texture.kind, "format": texture.format, "size": texture.size, "levels": levels}))
    }
}
