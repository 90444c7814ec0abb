//! `--bundle`, and what a host does with one.

use std::fs;

use airlift::abi::{Bundle, BundleError, LinkError, Port, Reflection, link};

use crate::{Folder, kernel, untranslatable};

/// A vertex function that writes floats with some names, and a fragment function that reads one of `ty`.
fn stages(written: &[&str], read: &str, (ty, type_name): (&str, &str)) -> String {
    let outputs = written
        .iter()
        .map(|name| format!(r#", !{{!"air.vertex_output", !"user({name})", !"air.arg_type_name", !"float"}}"#));
    let (result, outputs) =
        (format!("<{{ <4 x float>{} }}>", ", float".repeat(written.len())), outputs.collect::<String>());
    format!(
        r#"define {result} @v() {{ ret {result} zeroinitializer }}
define {ty} @f({ty} %x) {{ ret {ty} %x }}
!air.vertex = !{{!0}}
!air.fragment = !{{!1}}
!0 = !{{ptr @v, !{{!{{!"air.position"}}{outputs}}}, !{{}}}}
!1 = !{{ptr @f, !{{!{{!"air.render_target", i32 0, i32 0}}}}, !{{!2}}}}
!2 = !{{i32 0, !"air.fragment_input", !"user({read})", !"air.flat", !"air.arg_type_name", !"{type_name}"}}
"#
    )
}

fn bundled(source: &str) -> (Folder, Bundle) {
    let folder = Folder::with("in.ll", source);
    assert!(folder.succeeds(&["in.ll", "--bundle", "out", "--profile", "lavapipe"]).contains("PASS"));
    let bundle = Bundle::open(folder.path("out")).unwrap();
    (folder, bundle)
}

#[test]
fn a_bundle_holds_what_a_single_translation_gives() {
    let source = kernel("../odd name");
    let (folder, bundle) = bundled(&source);
    folder.succeeds(&["in.ll", "one.spv", "--profile", "lavapipe"]);
    let (spirv, reflection) = bundle.load("../odd name").unwrap();
    assert_eq!(spirv.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(), folder.read("one.spv"));
    assert_eq!((reflection.buffers[0].index, bundle.profile().unwrap().name), (5, "lavapipe".to_owned()));
    assert_eq!(folder.names("out").len(), 4);
    bundle.check().and(bundle.check_source(source.as_bytes())).unwrap();
    assert!(matches!(bundle.check_source(b"another"), Err(BundleError::Source)));
    assert!(matches!(bundle.load("absent"), Err(BundleError::NoFunction(_))));
}

#[test]
fn a_changed_manifest_is_refused() {
    let (folder, _) = bundled(&kernel("k"));
    let manifest = String::from_utf8(folder.read("out/manifest.json")).unwrap();
    let load = |from: &str, to: &str| {
        fs::write(folder.path("out/manifest.json"), manifest.replacen(from, to, 1)).unwrap();
        Bundle::open(folder.path("out")).and_then(|bundle| bundle.load("k")).unwrap_err()
    };
    assert!(matches!(load("\"source_sha256\": \"", "\"source_sha256\": \"0"), BundleError::Seal(_)));
    assert!(matches!(load("\"format\": 1", "\"format\": 2"), BundleError::NewerFormat(2)));
    assert!(matches!(load("k.spv", "../in.ll"), BundleError::FileName(_)));
    assert!(matches!(load("k.spv", "profile.json"), BundleError::Altered(_)));
}

#[test]
fn a_function_that_fails_leaves_no_bundle() {
    let folder = Folder::with("in.ll", untranslatable("k"));
    assert!(folder.fails(&["in.ll", "--bundle", "out"]).contains("air.unheard_of"));
    assert!(!folder.path("out").exists());
}

#[test]
fn varyings_link_by_name() {
    let linked = |written: &[&str], read, ty| {
        let (_folder, bundle) = bundled(&stages(written, read, ty));
        let ((_, vertex), (spirv, fragment)) = (bundle.load("v").unwrap(), bundle.load("f").unwrap());
        link(&vertex, &fragment, &spirv)
            .map(|linked| (vertex, spirv.into_iter().zip(linked).filter(|(a, b)| a != b).collect()))
    };
    let float = ("float", "float");
    let (vertex, changed): (Reflection, Vec<_>) = linked(&["c", "locn0", "a"], "c", float).unwrap();
    assert!(matches!(vertex.outputs[1].port, Port::Varying { location: 2, .. }));
    assert_eq!(changed, [(0, 2)]);
    assert_eq!(linked(&["a"], "b", float).unwrap_err(), LinkError::Missing("user(b)".to_owned()));
    assert!(matches!(linked(&["a"], "a", ("i32", "uint")), Err(LinkError::Type { .. })));
}

#[test]
fn what_a_stage_cannot_do_is_refused() {
    let source = stages(&[], "a", ("float", "float"));
    let reason =
        |from: &str, to: &str| Folder::with("in.ll", source.replacen(from, to, 1)).fails(&["in.ll", "--entry", "f"]);
    let summed =
        "{ %y = call float @air.simd_sum.f32(float %x)\n ret float %y }\ndeclare float @air.simd_sum.f32(float)";
    assert!(reason("{ ret float %x }", summed).contains("`air.simd_sum.f32` in a fragment function"));
    assert!(reason("air.fragment_input", "air.vertex_id").contains("the metadata key `air.flat`"));
    assert!(reason("air.render_target\", i32 0", "air.render_target\", i32 8").contains("colour index 8"));
}
