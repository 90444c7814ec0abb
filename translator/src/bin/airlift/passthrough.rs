//! `--stage passthrough`: a vertex function that feeds a fragment function over the whole screen.
//!
//! Three vertices make one triangle that covers the screen. A varying of floats gets the start of
//! (u, v, 0, 1), where u and v run from 0 to 1 across the screen; one of integers gets zeros. It is
//! written as AIR, so its locations and its reflection are those of any other vertex function.

use airlift_air::entry::{Entry, Role, StageRole, stage_elements};
use airlift_air::ir::{Module, TypeId};

const BODY: &str = "
  %column = and i32 %vertex, 1
  %row = lshr i32 %vertex, 1
  %a = uitofp i32 %column to float
  %b = uitofp i32 %row to float
  %ab.x = insertelement <4 x float> <float 0.0, float 0.0, float 0.0, float 0.5>, float %a, i32 0
  %ab = insertelement <4 x float> %ab.x, float %b, i32 1
  %f4 = fadd <4 x float> %ab, %ab
  %f3 = shufflevector <4 x float> %f4, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %f2 = shufflevector <4 x float> %f4, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %f1 = extractelement <4 x float> %f4, i32 0
  %stretched = fmul <4 x float> %f4, <float 2.0, float -2.0, float 0.0, float 1.0>
  %position = fadd <4 x float> %stretched, <float -1.0, float 1.0, float 0.0, float 0.0>
";

/// The module and entry point of the vertex function for a fragment function.
pub fn feeding(module: &Module, fragment: &Entry) -> Result<(Module, Entry), airlift::Error> {
    let mut outputs = vec![("<4 x float>".to_owned(), "%position".to_owned(), r#"!{!"air.position"}"#.to_owned())];
    for (input, param) in fragment.inputs.iter().zip(&module.functions[fragment.function].params) {
        let Role::Stage(StageRole::Varying { link, .. }) = &input.role else { continue };
        // Varyings are 32 bits wide whatever their type in Metal.
        let (element, count) = stage_elements(&module.types, param.ty);
        let (scalar, value) = match element {
            TypeId::HALF | TypeId::FLOAT => ("float", format!("%f{count}")),
            _ => ("i32", "zeroinitializer".to_owned()),
        };
        let ty = if count == 1 { scalar.to_owned() } else { format!("<{count} x {scalar}>") };
        let [link, type_name, name] = [link, &input.type_name, &input.name].map(|text| escaped(text));
        let node = format!(
            r#"!{{!"air.vertex_output", !"{link}", !"air.arg_type_name", !"{type_name}", !"air.arg_name", !"{name}"}}"#
        );
        outputs.push((ty, value, node));
    }
    let result = format!("<{{ {} }}>", outputs.iter().map(|output| &*output.0).collect::<Vec<_>>().join(", "));
    let mut text = format!("define {result} @passthrough(i32 %vertex) {{{BODY}");
    let mut so_far = "undef".to_owned();
    for (index, (ty, value, _)) in outputs.iter().enumerate() {
        text += &format!("  %r{index} = insertvalue {result} {so_far}, {ty} {value}, {index}\n");
        so_far = format!("%r{index}");
    }
    let nodes = outputs.iter().map(|output| &*output.2).collect::<Vec<_>>().join(", ");
    text += &format!("  ret {result} {so_far}\n}}\n!air.vertex = !{{!0}}\n");
    text += &format!(r#"!0 = !{{ptr @passthrough, !{{{nodes}}}, !{{!{{i32 0, !"air.vertex_id"}}}}}}"#);
    let module = airlift_air::read(text.as_bytes())?;
    let entry = Entry::decode(&module, None)?;
    Ok((module, entry))
}

fn escaped(text: &str) -> String {
    text.bytes().map(|byte| format!("\\{byte:02X}")).collect()
}
