//! The environment of a process that opens a device.

use std::env;
use std::process::Command;

/// Where dyld looks for a library that is named without a folder.
const FALLBACK_PATH: &str = "DYLD_FALLBACK_LIBRARY_PATH";
/// Homebrew's libraries, and then the two folders that the variable replaces.
const MACOS_LIBRARIES: &str = "/opt/homebrew/lib:/usr/local/lib:/usr/lib";

/// Sets the variables that the drivers and the validation layer need.
pub fn prepare_environment(command: &mut Command) {
    // For a MoltenVK that is older than layer settings.
    command.env("MVK_CONFIG_FAST_MATH_ENABLED", "0");
    // Mesa's cache ignores LP_NATIVE_VECTOR_WIDTH, so lavapipe would run code made for another width.
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    // Homebrew's manifest names the layer without its folder. A script cannot set this for us, since macOS takes the
    // variable away from its own programs, such as `env` and `bash`.
    if cfg!(target_os = "macos") {
        let mut folders = env::var_os(FALLBACK_PATH).unwrap_or_default();
        if !folders.is_empty() {
            folders.push(":");
        }
        folders.push(MACOS_LIBRARIES);
        command.env(FALLBACK_PATH, folders);
    }
}
