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
    let parent = match env::var_os("METAL2VULKAN_REPRO_DIR") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => env::temp_dir().join("airlift-repros"),
    };
    let cannot_write = |source| Error::Write { path: parent.clone(), source };
    fs::create_dir_all(&parent).map_err(cannot_write)?;
    // Until `keep`, a failure removes the unfinished bundle.
    let bundle = tempfile::Builder::new().prefix("metal2vulkan-repro-").tempdir_in(&parent).map_err(cannot_write)?;
    fill(bundle.path(), arguments, function, error).map_err(cannot_write)?;
    Ok(bundle.keep())
}

fn fill(bundle: &Path, arguments: &Arguments, function: Option<Function<'_>>, error: &Error) -> io::Result<()> {
    let mut words = vec!["airlift".to_owned()];
    words.extend(input_words(bundle, arguments, function)?);
    words.extend(translation_words(bundle, arguments)?);
    let command = shell_command(words);

    let original = shell_command(env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let version = env!("CARGO_PKG_VERSION");
    fs::write(bundle.join("failure.txt"), format!("why: {error}\nversion: {version}\noriginal_command: {original}\n"))?;
    fs::write(bundle.join("repro-command.txt"), format!("{command}\n"))?;
    let script = bundle.join("repro.sh");
    fs::write(&script, format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\nexec {command}\n"))?;
    #[cfg(unix)]
    fs::set_permissions(&script, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// Saves the input in the bundle. Returns the arguments for IN, OUT and the choice of function.
fn input_words(bundle: &Path, arguments: &Arguments, function: Option<Function<'_>>) -> io::Result<Vec<String>> {
    if let Some(function) = function
        && let Ok(module) = function.bytes()
    {
        // The name only tells the user what it is, since airlift goes by the contents.
        let is_bitcode = module.contains(&0);
        let name = if is_bitcode { "input.air" } else { "input.ll" };
        fs::write(bundle.join(name), module)?;
        // A library may list a function under another name than its module has for it.
        let symbol = match function.load() {
            Ok((module, entry)) => Some(module.functions[entry.function].name.clone()),
            Err(_) => arguments.entry.clone(),
        };
        let mut words = vec![name.to_owned(), "out.spv".to_owned()];
        words.extend(symbol.map(|name| format!("--entry={name}")));
        return Ok(words);
    }

    // The failure came before a module was found, so it takes the whole input to repeat it.
    let is_text = arguments.input().extension().is_some_and(|extension| extension == "ll");
    let name = if is_text { "input.ll" } else { "input.air" };
    let mut words = vec![copy_if_small(arguments.input(), bundle, name)?, "out.spv".to_owned()];
    words.extend(arguments.entry.as_ref().map(|name| format!("--entry={name}")));
    words.extend(arguments.pattern.as_ref().map(|pattern| format!("--match={pattern}")));
    Ok(words)
}

/// The arguments that decide how a function is translated. A profile's file is saved in the bundle.
fn translation_words(bundle: &Path, arguments: &Arguments) -> io::Result<Vec<String>> {
    let mut words = vec![format!("--stage={}", arguments.stage.name())];
    if let Some(profile) = &arguments.profile {
        let profile = match profile.to_str() {
            Some(name) if Profile::BUILT_IN.contains(&name) => name.to_owned(),
            _ => copy_if_small(profile, bundle, "profile.json")?,
        };
        words.push(format!("--profile={profile}"));
    }
    words.extend(arguments.profile_name.as_ref().map(|name| format!("--profile-name={name}")));
    words.extend(arguments.local.map(|[x, y, z]| format!("--local={x},{y},{z}")));
    words.extend(arguments.constants.iter().map(|constant| format!("--constant={constant}")));
    words.extend(arguments.tier.map(|tier| format!("--tier={tier}")));
    if arguments.simd_cluster32 {
        words.push("--simd-cluster32".to_owned());
    }
    if arguments.no_validate {
        words.push("--no-validate".to_owned());
    }
    Ok(words)
}

/// Copies a file into the bundle unless it is large or unreadable, and says how the script reaches it.
fn copy_if_small(path: &Path, bundle: &Path, name: &str) -> io::Result<String> {
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MODULE_BYTES.max);
    if is_small && fs::copy(path, bundle.join(name)).is_ok() {
        return Ok(name.to_owned());
    }
    Ok(std::path::absolute(path)?.to_string_lossy().into_owned())
}

fn shell_command(words: impl IntoIterator<Item = String>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| quoted(&word)).collect();
    words.join(" ")
}

/// One word for a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=.,/".contains(&byte));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
