//! From the arguments to options, and from a function to what the command writes for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{fs, io};

use airlift::abi::Profile;
use airlift::{Function, Options, Shader};
use airlift_air::suggest;

use crate::arguments::{Arguments, StageOption};
use crate::error::{Error, Refusal, Result};
use crate::meta::{Declared, Meta};
use crate::passthrough;

pub struct Translator<'a> {
    arguments: &'a Arguments,
    options: Options,
}

pub struct Translated {
    pub shader: Shader,
    /// What `--emit-meta` writes, if it is given.
    pub meta: Option<Meta>,
}

impl<'a> Translator<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self> {
        let mut options = Options::default();
        if let Some(argument) = &arguments.profile {
            options.profile = profile(argument, arguments.profile_name.as_deref())?;
        }
        if arguments.simd_cluster32 {
            let limits = &mut options.profile.limits;
            limits.max_subgroup_size = limits.max_subgroup_size.max(64);
            limits.min_subgroup_size = limits.max_subgroup_size;
        }
        options.tier = arguments.tier.unwrap_or_default();
        options.threadgroup_size = arguments.local;
        options.validate &= !arguments.no_validate;
        Ok(Self { arguments, options })
    }

    pub fn profile(&self) -> &Profile {
        &self.options.profile
    }

    /// What a line with `PASS` says of the output.
    pub fn assurance(&self) -> String {
        let checked = if self.options.validate { "valid" } else { "not validated," };
        format!("{checked} for {}: PASS", self.options.profile.name)
    }

    /// A panic is a bug in airlift. It fails this function, and leaves the others to go on.
    pub fn translate(&self, function: Function<'_>) -> std::result::Result<Translated, Refusal> {
        catch_unwind(AssertUnwindSafe(|| self.unguarded(function))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Refusal::Panic(message.unwrap_or("a panic").to_owned()))
        })
    }

    fn unguarded(&self, function: Function<'_>) -> std::result::Result<Translated, Refusal> {
        let (mut module, mut entry) = function.load()?;
        if self.arguments.stage == StageOption::Passthrough {
            (module, entry) = passthrough::feeding(&module, &entry)?;
        }
        let mut options = self.options.clone();
        for given in &self.arguments.constants {
            if let Some(declared) = entry.constants.iter().find(|declared| declared.index == given.index) {
                options.constants.insert(given.index, given.bytes(&module, declared)?);
            }
        }
        let declared = self.arguments.emit_meta.is_some().then(|| Declared::new(&module, &entry));
        let shader = airlift::translate_module(module, &entry, &options)?;
        let meta = declared.map(|declared| Meta::new(declared, &entry, &shader.reflection));
        Ok(Translated { shader, meta })
    }
}

fn profile(argument: &Path, name: Option<&str>) -> Result<Profile> {
    let word = argument.to_string_lossy();
    if let Some(profile) = Profile::named(&word) {
        return Ok(profile);
    }
    let json = fs::read_to_string(argument).map_err(|source| {
        if source.kind() != io::ErrorKind::NotFound {
            return Error::Read { path: argument.into(), source };
        }
        let nearest = suggest::nearest(&word, Profile::BUILT_IN.iter().copied());
        let hint = nearest.map(|near| format!(" (did you mean `{near}`?)")).unwrap_or_default();
        Error::UnknownProfile { name: word.to_string(), hint }
    })?;
    Profile::from_khronos_json(&json, name).map_err(|source| Error::Profile { path: argument.into(), source })
}
