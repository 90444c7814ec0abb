//! Runs one function over many operands, through the same translation as any other kernel.

use airdiff::{Loader, Settings, Trial};
use airdiff_case::{Buffer, Case, Grid, Launch, ModuleSource};
use airdiff_vulkan::{Job, Runner};
use airlift_abi::TierChoice;
use anyhow::Context;

use super::format::Format;
use super::functions::{Function, Operands};
use super::inputs::Tuple;

const THREADGROUP: usize = 256;
/// The Metal indices of the buffers. Each value has a word of its own.
const OPERANDS: u32 = 0;
const RESULTS: u32 = 1;

/// The bits of the function's result for each tuple.
pub fn evaluate(
    function: &Function,
    format: Format,
    tuples: &[Tuple],
    runner: &dyn Runner,
    settings: &Settings,
) -> anyhow::Result<Vec<u32>> {
    let (groups, arity) = (tuples.len().div_ceil(THREADGROUP), function.arity());
    let mut operands: Vec<u8> = tuples.iter().flat_map(|tuple| &tuple[..arity]).flat_map(|x| x.to_le_bytes()).collect();
    operands.resize(4 * arity * THREADGROUP * groups, 0);
    let mut launch = Launch::new(Grid::Threadgroups([groups as u32, 1, 1]), [THREADGROUP as u32, 1, 1]);
    for (index, bytes) in [(OPERANDS, operands), (RESULTS, vec![0x55; 4 * THREADGROUP * groups])] {
        launch.buffers.insert(index, Buffer { bytes, ..Buffer::default() });
    }
    let case = Case::new(ModuleSource::Text(module(function, format)), "evaluate", launch);
    let subject = Loader::default().subject(&case)?;
    let made = Trial::new(&subject, &case, settings).translate(runner.description(), TierChoice::default())?;
    let output = runner.run(&Job::of(&made.shader.spirv, &made.shader.reflection, &made.plan, &case.launch))?;
    let results = output.buffers.get(&RESULTS).and_then(|bytes| bytes.as_chunks().0.get(..tuples.len()));
    Ok(results.context("the device returned too few results")?.iter().copied().map(u32::from_le_bytes).collect())
}

fn module(function: &Function, format: Format) -> String {
    let (ty, arity) = (format.name(), function.arity());
    let type_of = |at| if at == 1 && function.operands == Operands::Scaled { "i32" } else { ty };
    let list = |item: &dyn Fn(usize) -> String, separator| (0..arity).map(item).collect::<Vec<_>>().join(separator);
    let load = |at| {
        let address = format!("getelementptr inbounds [{arity} x i32], ptr addrspace(1) %operands, i32 %id, i32 {at}");
        format!("%p{at} = {address}\n  %x{at} = load {}, ptr addrspace(1) %p{at}, align 4", type_of(at))
    };
    let (operation, declaration) = match function.instruction {
        Some(text) => (format!("{} {}", text.replace('T', ty), list(&|at| format!("%x{at}"), ", ")), String::new()),
        None => {
            let callee = format!("{ty} @air.{}.f{}", function.name, format.bits());
            let call = format!("call {callee}({})", list(&|at| format!("{} %x{at}", type_of(at)), ", "));
            (call, format!("declare {callee}({})", list(&|at| type_of(at).to_owned(), ", ")))
        }
    };
    let buffer = |index: u32, access: &str| {
        let location = format!(r#"!"air.location_index", i32 {index}, i32 1"#);
        format!(r#"!{{i32 {index}, !"air.buffer", {location}, !"air.{access}", !"air.address_space", i32 1}}"#)
    };
    let (loads, operands, results) = (list(&load, "\n  "), buffer(OPERANDS, "read"), buffer(RESULTS, "read_write"));
    format!(
        r#"target triple = "air64_v26-apple-macosx14.0.0"
define void @evaluate(ptr addrspace(1) %operands, ptr addrspace(1) %results, i32 %id) {{
  {loads}
  %result = {operation}
  %to = getelementptr inbounds i32, ptr addrspace(1) %results, i32 %id
  store {ty} %result, ptr addrspace(1) %to, align 4
  ret void
}}
{declaration}
!air.kernel = !{{!0}}
!0 = !{{ptr @evaluate, !1, !2}}
!1 = !{{}}
!2 = !{{!3, !4, !5}}
!3 = {operands}
!4 = {results}
!5 = !{{i32 2, !"air.thread_position_in_grid"}}
"#
    )
}
