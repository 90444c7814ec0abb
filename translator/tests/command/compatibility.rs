//! What scripts written for metal2vulkan 0.1.0 rely on.

use std::fs;

use serde_json::json;

use crate::folder::Folder;
use crate::kernels::{kernel, untranslatable};
use crate::metallib::metallib;

const FRAGMENT: &str = r#"
define <4 x float> @shade(<4 x float> %at, <2 x float> %uv, <4 x half> %tint, ptr addrspace(2) %light, ptr addrspace(1) %image) {
  %colour = fpext <4 x half> %tint to <4 x float>
  ret <4 x float> %colour
}
!air.fragment = !{!0}
!0 = !{ptr @shade, !{!1}, !{!2, !3, !4, !5, !7}}
!1 = !{!"air.render_target", i32 1, i32 0, !"air.arg_type_name", !"float4"}
!2 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective"}
!3 = !{i32 1, !"air.fragment_input", !"user(z)", !"air.arg_type_name", !"float2", !"air.arg_name", !"uv"}
!4 = !{i32 2, !"air.fragment_input", !"user(a)", !"air.arg_type_name", !"half4", !"air.arg_name", !"tint"}
!5 = !{i32 3, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read", !"air.struct_type_info", !6, !"air.arg_type_size", i32 56, !"air.arg_type_name", !"Light"}
!6 = !{i32 0, i32 32, i32 0, !"float4x2", !"turn", i32 32, i32 12, i32 2, !"packed_float3", !"ends"}
!7 = !{i32 4, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d_array<uint, sample>"}
"#;

#[test]
fn success_prints_pass_and_writes_beside_the_input() {
    let folder = Folder::with("a.b.ll", kernel("k"));
    let out = folder.succeeds(&["a.b.ll", "--stage", "compute", "--simd-cluster32", "--emit-meta", "meta.json"]);
    assert!(out.contains("PASS"), "{out}");
    assert_eq!(folder.names(""), ["a.b.ll", "a.b.vk.spv", "meta.json"]);
    let mut meta = folder.json("meta.json").remove(0);
    // The first is airlift's own, and the second is one long constant.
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
fn of_several_functions_in_one_module_the_first_is_taken() {
    let second = "define void @second() {\n  ret void\n}\n!9 = !{ptr @second, !{}, !{}}\n";
    let folder = Folder::with("k.ll", kernel("first").replace("!{!0}", "!{!0, !9}") + second);
    for (selection, expected) in [(&[][..], "first"), (&["--entry", "second"], "second")] {
        folder.succeeds(&[&["k.ll", "--emit-meta", "meta.json"], selection].concat());
        assert_eq!(folder.json("meta.json")[0]["entry_point"], expected);
    }
    // A fragment function goes before a kernel, wherever it stands.
    let kernel = "define void @k() {\n  ret void\n}\n!air.kernel = !{!{ptr @k, !{}, !{}}}\n";
    fs::write(folder.path("k.ll"), kernel.to_owned() + FRAGMENT).unwrap();
    folder.succeeds(&["k.ll", "--emit-meta", "meta.json"]);
    assert_eq!(folder.json("meta.json")[0]["entry_point"], "shade");
}

#[test]
fn a_fragment_function_is_described_and_passthrough_feeds_it() {
    let folder = Folder::with("f.ll", FRAGMENT);
    folder.succeeds(&["f.ll", "f.spv", "--emit-meta", "f.json"]);
    folder.succeeds(&["f.ll", "v.spv", "--emit-meta", "v.json", "--stage", "passthrough"]);
    let fragment = folder.json("f.json").remove(0);
    let vertex = folder.json("v.json").remove(0);
    // Locations follow the linking names, so that two stages agree whatever order they declare them in.
    let varyings = json!([
        {"location": 1, "type_name": "float2", "name": "uv", "user_semantic": "user(z)"},
        {"location": 0, "type_name": "half4", "name": "tint", "user_semantic": "user(a)"},
    ]);
    assert_eq!(fragment["varyings"], varyings);
    assert_eq!(vertex["varyings"], varyings);
    assert_eq!(fragment["stage"], "Fragment");
    assert_eq!(vertex["stage"], "Vertex");
    assert_eq!(fragment["render_targets"], json!([{"member_index": 0, "location": 1, "type_name": "float4"}]));
    let layout = json!({"Struct": [
        {"offset": 0, "ty": {"Matrix": {"scalar": "Float", "cols": 4, "rows": 2}}},
        {"offset": 32, "ty": {"Array": {"elem": {"PackedVec": {"scalar": "Float", "lanes": 3}}, "len": 2}}},
    ]});
    assert_eq!(fragment["bindings"][0]["type_layout"], layout);
    let shape = json!({
        "dimension": "D2", "arrayed": true, "multisampled": false, "component": "Uint", "writable": false,
        "array_ref": false, "storage_format": null,
    });
    assert_eq!(fragment["bindings"][1]["texture_shape"], shape);
    assert_eq!(fragment["bindings"][1]["descriptor"], json!({"set": 0, "binding": 35}));
}

#[test]
fn a_texture_has_its_shape_however_its_type_is_spelled() {
    for (type_name, dimension, component) in [
        ("texture2d<unsigned int, sample>", "D2", "Uint"),
        ("texture2d<ulong, sample>", "D2", "Uint"),
        ("array<texture3d<int, sample>, 1>", "D3", "Sint"),
    ] {
        let folder = Folder::with("f.ll", FRAGMENT.replace("texture2d_array<uint, sample>", type_name));
        folder.succeeds(&["f.ll", "--emit-meta", "f.json"]);
        let meta = folder.json("f.json").remove(0);
        let shape = &meta["bindings"][1]["texture_shape"];
        assert_eq!(shape["dimension"], dimension, "{type_name}");
        assert_eq!(shape["component"], component, "{type_name}");
    }
}

#[test]
fn a_computed_index_is_never_that_of_another_argument() {
    let module = r#"
@three = addrspace(2) global i32 3
@seven = addrspace(2) global i32 7
define void @k(ptr addrspace(1) %first, ptr addrspace(1) %second) {
  store i32 1, ptr addrspace(1) %first
  store i32 2, ptr addrspace(1) %second
  ret void
}
!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", ptr addrspace(2) @three, i32 1, !"air.arg_name", !"a"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", ptr addrspace(2) @seven, i32 1, !"air.arg_name", !"b"}
"#;
    let second_index = |module: &str| {
        let folder = Folder::with("k.ll", module);
        folder.succeeds(&["k.ll", "--emit-meta", "k.json"]);
        folder.json("k.json")[0]["bindings"][1]["metal_index"].clone()
    };
    assert_eq!(second_index(module), 7);
    assert!(second_index(&module.replace(r#"!"b""#, r#"!"a""#)).is_null());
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

    // The bundle has to work without the library.
    fs::remove_file(folder.path("lib")).unwrap();
    let bundle = format!("repros/{}", folder.names("repros")[0]);
    assert_eq!(folder.names(&bundle), ["failure.txt", "input.ll", "repro-command.txt", "repro.sh"]);
    let programs = std::path::Path::new(crate::folder::PROGRAM).parent().unwrap();
    let mut script = std::process::Command::new(folder.path(&bundle).join("repro.sh"));
    script.env("PATH", format!("{}:/usr/bin:/bin", programs.display()));
    assert_eq!(folder.run(&mut script).reason(), reason.replacen("lib", "input.ll", 1));
}
