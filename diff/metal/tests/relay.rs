//! The vertex function that feeds a fragment function.

use airdiff_case::Fragments;
use airdiff_metal::{Function, Varying};

fn function(varyings: &[(&str, &str)]) -> Function<'static> {
    let varyings = varyings.iter().map(|&(link, ty)| Varying { link: link.into(), type_name: ty.into() });
    Function { varyings: varyings.collect(), ..Function::default() }
}

#[test]
fn members_link_by_either_kind_of_name_and_y_points_up() {
    let mut draw = Fragments::covering([64, 64]);
    draw.varyings.insert("user(shade)".to_owned(), [7; 48].to_vec());
    let (source, bytes) = function(&[("generated(2uvDv2_f)", "float2"), ("user(shade)", "half")]).relay(&draw).unwrap();
    assert!(source.contains("    float2 uv;\n    half relayed2 [[user(shade)]];\n"), "{source}");
    assert!(source.contains("out.relayed2 = half(as_type<float4>(corner[2]).x);"), "{source}");
    let first = [[-1f32, 1.0, 0.5, 1.0].map(f32::to_le_bytes).as_flattened(), &[0; 16], &[7; 16]].concat();
    assert_eq!(bytes.len(), 3 * first.len());
    assert_eq!(bytes[..first.len()], first);
}

#[test]
fn a_name_never_becomes_code() {
    for varying in [
        ("user(a)]]; //)", "float"),
        ("generated(3a;bf)", "float"),
        ("user(a)", "float x"),
        ("generated(9af)", "float"),
    ] {
        assert!(function(&[varying]).relay(&Fragments::covering([1, 1])).is_err(), "{varying:?}");
    }
}
