//! What scripts written for metal2vulkan 0.1.0 rely on. The keys and values are those that it writes.

use std::fs;

use serde_json::json;

use crate::metallib::metallib;
use crate::{Folder, kernel, untranslatable};

#[test]
fn success_prints_pass_and_writes_beside_the_input() {
    let folder = Folder::with("a.b.ll", kernel("k"));
    let out = folder.succeeds(&["a.b.ll", "--stage", "compute", "--simd-cluster32", "--emit-meta", "meta.json"]);
    assert!(out.contains("PASS"), "{out}");
    assert_eq!(folder.names(""), ["a.b.ll", "a.b.vk.spv", "meta.json"]);
    let mut meta = folder.json("meta.json").remove(0);
    meta.as_object_mut().unwrap().retain(|key, _| key != "reflection" && key != "datalayout");
    let expected = json!({
        "reflection_version": 2, "stage": "Kernel", "entry_point": "k", "local_size": [64, 1, 1],
        "bindings": [{
            "kind": "Buffer", "metal_index": 5, "descriptor": {"set": 0, "binding": 5}, "param_index": 0,
            "address_space": 1, "declared_size": 8, "type_layout": null, "type_name": "uint2",
            "texture_shape": null, "embedded_source": null, "access": null,
        }],
        "function_constants": [{"index": 3, "name": "pair", "type_name": "<2 x i32>"}],
        "vertex_attributes": [], "varyings": [], "render_targets": [], "depth_members": [], "stencil_members": [],
        "vertex_builtins": null, "imageblock_layouts": [],
    });
    assert_eq!(meta, expected);
}

#[test]
#[cfg(unix)]
fn failure_leaves_no_output_and_a_bundle_that_fails_alike() {
    let name = "it's $(odd)";
    let folder = Folder::with("lib", metallib(&[("good", kernel("good")), (name, untranslatable(name))]));
    folder.succeeds(&["lib", "out.spv", "--entry", "good"]);
    let reason = folder.fails(&["lib", "out.spv", "--entry", name, "--constant", "3=1, 2"]);
    assert!(reason.starts_with("lib: it's $(odd): ") && reason.contains("air.unheard_of"), "{reason}");
    assert_eq!(folder.names(""), ["lib", "repros"]);

    fs::remove_file(folder.path("lib")).unwrap();
    let bundle = format!("repros/{}", folder.names("repros")[0]);
    assert_eq!(folder.names(&bundle), ["failure.txt", "input.ll", "repro-command.txt", "repro.sh"]);
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_airlift")).parent().unwrap();
    let mut script = std::process::Command::new(folder.path(&bundle).join("repro.sh"));
    script.env("PATH", format!("{}:/usr/bin:/bin", programs.display()));
    assert_eq!(folder.run(&mut script).reason(), reason.replacen("lib", "input.ll", 1));
}
