//! `--stage passthrough`: a vertex function that feeds a fragment function over the whole screen.
//!
//! Three vertices make one triangle that covers the screen. A varying of floats gets the start of
//! (u, v, 0, 1), where u and v run from 0 to 1 across the screen; one of integers gets zeros. It is
//! written as AIR, so its locations and its reflection are those of any other vertex function.

use airlift_air::entry::{Argument, Entry, Role, StageRole, stage_elements};
use airlift_air::ir::{Module, TypeId};

/// Computes `%position` from `%vertex`, and the first N elements of (u, v, 0, 1) as `%fN`.
/// The vertices 0, 1 and 2 have (u, v) at (0, 0), (2, 0) and (0, 2).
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

/// A member of the struct that the vertex function returns, in LLVM's syntax.
struct Output {
    ty: String,
    value: String,
    metadata: String,
}

/// The module and entry point of the vertex function that feeds a fragment function.
pub fn vertex_function(module: &Module, fragment: &Entry) -> Result<(Module, Entry), airlift::Error> {
    let position =
        Output { ty: "<4 x float>".into(), value: "%position".into(), metadata: r#"!{!"air.position"}"#.into() };
    let mut outputs = vec![position];
    for (input, param) in fragment.inputs.iter().zip(&module.functions[fragment.function].params) {
        if let Role::Stage(StageRole::Varying { link, .. }) = &input.role {
            outputs.push(varying(module, input, param.ty, link));
        }
    }
    let module = airlift_air::read(module_text(&outputs).as_bytes())?;
    let entry = Entry::decode(&module, None)?;
    Ok((module, entry))
}

/// The output that matches a varying input of the fragment function.
fn varying(module: &Module, input: &Argument, ty: TypeId, link: &str) -> Output {
    // Varyings are 32 bits wide whatever their type in Metal.
    let (element, count) = stage_elements(&module.types, ty);
    let (scalar, value) = match element {
        TypeId::HALF | TypeId::FLOAT => ("float", format!("%f{count}")),
        _ => ("i32", "zeroinitializer".to_owned()),
    };
    let ty = if count == 1 { scalar.to_owned() } else { format!("<{count} x {scalar}>") };
    let metadata = format!(
        r#"!{{!"air.vertex_output", !"{}", !"air.arg_type_name", !"{}", !"air.arg_name", !"{}"}}"#,
        escaped(link),
        escaped(&input.type_name),
        escaped(&input.name),
    );
    Output { ty, value, metadata }
}

fn module_text(outputs: &[Output]) -> String {
    let types: Vec<&str> = outputs.iter().map(|output| output.ty.as_str()).collect();
    let result_type = format!("<{{ {} }}>", types.join(", "));

    let mut text = format!("define {result_type} @passthrough(i32 %vertex) {{{BODY}");
    let mut result = "undef".to_owned();
    for (index, Output { ty, value, .. }) in outputs.iter().enumerate() {
        text += &format!("  %r{index} = insertvalue {result_type} {result}, {ty} {value}, {index}\n");
        result = format!("%r{index}");
    }
    text += &format!("  ret {result_type} {result}\n}}\n");

    let nodes: Vec<&str> = outputs.iter().map(|output| output.metadata.as_str()).collect();
    let nodes = nodes.join(", ");
    text += "!air.vertex = !{!0}\n";
    text += &format!(r#"!0 = !{{ptr @passthrough, !{{{nodes}}}, !{{!{{i32 0, !"air.vertex_id"}}}}}}"#);
    text
}

/// Escapes every byte, so that no name from the input can end the LLVM string that holds it.
fn escaped(text: &str) -> String {
    text.bytes().map(|byte| format!("\\{byte:02X}")).collect()
}
