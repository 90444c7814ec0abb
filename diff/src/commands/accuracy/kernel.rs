//! Runs one function over many operands, through the same translation as any other kernel.

use airdiff::{Loader, Settings, Trial};
use airdiff_case::{Buffer, Case, Grid, Launch, ModuleSource};
use airdiff_vulkan::Runner;
use airlift_abi::TierChoice;
use airlift_air::FloatFormat;
use anyhow::Context;

use super::functions::{Function, Operands, Operation};
use super::inputs::Tuple;

const THREADGROUP: usize = 256;
/// The Metal indices of the buffers. Each value has a word of its own.
const OPERANDS: u32 = 0;
const RESULTS: u32 = 1;
/// What the results hold before the kernel writes them.
const UNWRITTEN: u8 = 0x55;

/// The bits of the function's result for each tuple.
pub fn evaluate(
    function: &Function,
    format: FloatFormat,
    tuples: &[Tuple],
    runner: &dyn Runner,
    settings: &Settings,
) -> anyhow::Result<Vec<u32>> {
    let groups = tuples.len().div_ceil(THREADGROUP);
    let threads = groups * THREADGROUP;
    let arity = function.arity();
    let mut operands: Vec<u8> = tuples.iter().flat_map(|tuple| &tuple[..arity]).flat_map(|x| x.to_le_bytes()).collect();
    // The kernel does not check its index, so the last threadgroup gets zeros to work on.
    operands.resize(size_of::<u32>() * arity * threads, 0);
    let mut launch = Launch::new(Grid::Threadgroups([groups as u32, 1, 1]), [THREADGROUP as u32, 1, 1]);
    launch.buffers.insert(OPERANDS, Buffer { bytes: operands, ..Buffer::default() });
    launch.buffers.insert(RESULTS, Buffer { bytes: vec![UNWRITTEN; size_of::<u32>() * threads], ..Buffer::default() });

    let case = Case::new(ModuleSource::Text(module(function, format)), "evaluate", launch);
    let subject = Loader::default().subject(&case)?;
    let translated = Trial::new(&subject, &case, settings).translate(runner.description(), TierChoice::default())?;
    let output = runner.run(&translated.job(&case.launch))?;
    let bytes = output.buffers.get(&RESULTS).map(Vec::as_slice).unwrap_or_default();
    let (words, _) = bytes.as_chunks();
    let words = words.get(..tuples.len()).context("the device returned too few results")?;
    Ok(words.iter().copied().map(u32::from_le_bytes).collect())
}

/// The text of a kernel whose every thread loads one tuple, applies the function and stores the result.
fn module(function: &Function, format: FloatFormat) -> String {
    let ty = format.name();
    let arity = function.arity();
    let mut loads = String::new();
    let mut types = Vec::new();
    let mut arguments = Vec::new();
    for at in 0..arity {
        let operand_type = if at == 1 && function.operands == Operands::Scaled { "i32" } else { ty };
        let address = format!("getelementptr inbounds [{arity} x i32], ptr addrspace(1) %operands, i32 %id, i32 {at}");
        loads += &format!("%p{at} = {address}\n  %x{at} = load {operand_type}, ptr addrspace(1) %p{at}, align 4\n  ");
        types.push(operand_type);
        arguments.push(format!("{operand_type} %x{at}"));
    }
    let mut declaration = String::new();
    let operation = match function.operation {
        Operation::Instruction(opcode) => format!("{opcode} {ty} %x0, %x1"),
        Operation::Reciprocal => format!("fdiv {ty} 1.0, %x0"),
        Operation::Call => {
            let callee = format!("{ty} @air.{}.f{}", function.name, format.bits());
            declaration = format!("declare {callee}({})", types.join(", "));
            format!("call {callee}({})", arguments.join(", "))
        }
    };
    let buffer = |index: u32, access: &str| {
        let location = format!(r#"!"air.location_index", i32 {index}, i32 1"#);
        format!(r#"!{{i32 {index}, !"air.buffer", {location}, !"air.{access}", !"air.address_space", i32 1}}"#)
    };
    let operands = buffer(OPERANDS, "read");
    let results = buffer(RESULTS, "read_write");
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
