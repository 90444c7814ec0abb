//! The repro bundle: a folder with what failed, why, and a script that fails in the same way.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use airlift::Function;
use airlift::abi::Profile;
use airlift_air::limits::MODULE_BYTES;

use crate::arguments::Arguments;
use crate::error::{Error, Result};

/// Writes a bundle and says where. Of a library it takes only the module of `function`.
pub fn write(arguments: &Arguments, function: Option<Function<'_>>, error: &Error) -> Result<PathBuf> {
    let base = env::var_os("METAL2VULKAN_REPRO_DIR").filter(|base| !base.is_empty());
    let base = base.map_or_else(|| env::temp_dir().join("airlift-repros"), PathBuf::from);
    let write = || {
        fs::create_dir_all(&base)?;
        let bundle = tempfile::Builder::new().prefix("metal2vulkan-repro-").tempdir_in(&base)?;
        fill(bundle.path(), arguments, function, error)?;
        Ok(bundle.keep())
    };
    write().map_err(|source| Error::Write { path: base.clone(), source })
}

fn fill(bundle: &Path, arguments: &Arguments, function: Option<Function<'_>>, error: &Error) -> io::Result<()> {
    let mut words = vec!["airlift".to_owned()];
    if let Some((function, module)) = function.and_then(|function| Some((function, function.bytes().ok()?))) {
        let name = if module.contains(&0) { "input.air" } else { "input.ll" };
        fs::write(bundle.join(name), module)?;
        words.extend([name.to_owned(), "out.spv".to_owned()]);
        // A library may list a function under another name than its module has for it.
        let symbol = function.load().ok().map(|(module, entry)| module.functions[entry.function].name.clone());
        words.extend(symbol.or(arguments.entry.clone()).map(|name| format!("--entry={name}")));
    } else {
        let name = if arguments.input().extension().is_some_and(|it| it == "ll") { "input.ll" } else { "input.air" };
        words.extend([take_along(arguments.input(), bundle, name)?, "out.spv".to_owned()]);
        words.extend(arguments.entry.as_ref().map(|name| format!("--entry={name}")));
        words.extend(arguments.pattern.as_ref().map(|pattern| format!("--match={pattern}")));
    }
    words.extend(options(arguments, bundle)?);

    let command = words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
    let original = env::args_os().map(|word| quoted(&word.to_string_lossy())).collect::<Vec<_>>().join(" ");
    let version = env!("CARGO_PKG_VERSION");
    fs::write(bundle.join("failure.txt"), format!("why: {error}\nversion: {version}\noriginal_command: {original}\n"))?;
    fs::write(bundle.join("repro-command.txt"), format!("{command}\n"))?;
    let script = bundle.join("repro.sh");
    fs::write(&script, format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\nexec {command}\n"))?;
    #[cfg(unix)]
    fs::set_permissions(&script, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// The arguments that decide how a function is translated.
fn options(arguments: &Arguments, bundle: &Path) -> io::Result<Vec<String>> {
    let mut words = vec![format!("--stage={}", arguments.stage.name())];
    if let Some(profile) = &arguments.profile {
        let built_in = profile.to_str().filter(|name| Profile::BUILT_IN.contains(name)).map(str::to_owned);
        let profile = built_in.map_or_else(|| take_along(profile, bundle, "profile.json"), Ok)?;
        words.push(format!("--profile={profile}"));
    }
    words.extend(arguments.profile_name.as_ref().map(|name| format!("--profile-name={name}")));
    words.extend(arguments.local.map(|[x, y, z]| format!("--local={x},{y},{z}")));
    words.extend(arguments.constants.iter().map(|constant| format!("--constant={constant}")));
    words.extend(arguments.tier.map(|tier| format!("--tier={tier}")));
    words.extend(arguments.simd_cluster32.then(|| "--simd-cluster32".to_owned()));
    words.extend(arguments.no_validate.then(|| "--no-validate".to_owned()));
    Ok(words)
}

/// Copies a file into the bundle unless it is large or unreadable, and says how the script reaches it.
fn take_along(path: &Path, bundle: &Path, name: &str) -> io::Result<String> {
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MODULE_BYTES.max);
    if is_small && fs::copy(path, bundle.join(name)).is_ok() {
        return Ok(name.to_owned());
    }
    Ok(std::path::absolute(path)?.to_string_lossy().into_owned())
}

/// One word for a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=.,/".contains(&byte));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
