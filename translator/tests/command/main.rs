//! The `airlift` command, run as a user runs it.

mod batch;
mod bundle;
mod compatibility;
mod files;
mod limits;
mod metallib;
mod single;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

/// A kernel that stores function constant 3, a `uint2`, in buffer 5. Any byte of the name is allowed.
fn kernel(name: &str) -> String {
    let name: String = name.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    format!(
        r#"@pair.MTL_FC_INIT_3_Dv2_j = internal addrspace(2) externally_initialized constant <2 x i32> undef, section "air.fc_initializer"
define void @"{name}"(ptr addrspace(1) %out, i32 %id) {{
  %to = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %id
  %pair = load <2 x i32>, ptr addrspace(2) @pair.MTL_FC_INIT_3_Dv2_j
  store <2 x i32> %pair, ptr addrspace(1) %to
  ret void
}}
!air.kernel = !{{!0}}
!0 = !{{ptr @"{name}", !{{}}, !{{!1, !2}}}}
!1 = !{{i32 0, !"air.buffer", !"air.location_index", i32 5, i32 1, !"air.read_write", !"air.arg_type_size", i32 8, !"air.arg_type_name", !"uint2", !"air.arg_name", !"out"}}
!2 = !{{i32 1, !"air.thread_position_in_grid"}}
"#
    )
}

/// The same with a call that nothing can translate.
fn untranslatable(name: &str) -> String {
    kernel(name).replace("  ret void", "  call void @air.unheard_of()\n  ret void") + "declare void @air.unheard_of()\n"
}

/// An empty folder to run the command in.
struct Folder(tempfile::TempDir);

struct Ran {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Folder {
    fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path(name), contents).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> Vec<Value> {
        serde_json::Deserializer::from_slice(&self.read(name)).into_iter().map(Result::unwrap).collect()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn run(&self, command: &mut Command) -> Ran {
        let output = command.current_dir(&self.0).env("METAL2VULKAN_REPRO_DIR", self.path("repros")).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
    }

    /// What a run that must succeed prints.
    #[track_caller]
    fn succeeds(&self, arguments: &[&str]) -> String {
        let ran = self.run(Command::new(env!("CARGO_BIN_EXE_airlift")).args(arguments));
        assert_eq!(ran.status, Some(0), "{}", ran.errors);
        ran.out
    }

    /// The reason of a run that must fail.
    #[track_caller]
    fn fails(&self, arguments: &[&str]) -> String {
        self.run(Command::new(env!("CARGO_BIN_EXE_airlift")).args(arguments)).reason()
    }
}

impl Ran {
    #[track_caller]
    fn reason(&self) -> String {
        assert_eq!((self.status, self.out.as_str()), (Some(2), ""), "{}", self.errors);
        let last = self.errors.lines().last().unwrap();
        last.strip_prefix("airlift: FALLBACK (").unwrap().strip_suffix(')').unwrap().to_owned()
    }
}
