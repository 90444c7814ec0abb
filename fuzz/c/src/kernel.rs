//! Makes AIR of what clang emits. It only edits the text around the code, so our reader has no part in it.

use crate::language::Space;
use crate::source::Source;
use crate::toolchain::COMMON_OPTIONS;

/// The numbers of our metadata nodes start here, well above those of clang's.
const FIRST_NODE: usize = 1_000_000;

/// The module: the source as a comment, the code without its target, and Metal's metadata.
pub(crate) fn wrap(source: &Source, entry: &str, text: &str, options: &[&str], ir: &str) -> String {
    let command = [&["clang"], &source.language.options()[..], &COMMON_OPTIONS, options].concat().join(" ");
    let mut lines = vec![format!("; From this source, by `{command} -S -emit-llvm`:")];
    lines.extend(text.lines().map(|line| format!(";| {line}")));
    lines.push("target triple = \"air64_v26-apple-macosx14.0.0\"".to_owned());
    lines.extend(ir.lines().filter(|line| !line.starts_with("target ")).map(str::to_owned));

    let mut arguments = Vec::new();
    for (index, argument) in source.buffers.iter().enumerate() {
        let access = if argument.space == Space::Device { "air.read_write" } else { "air.read" };
        arguments.push(format!(
            "i32 {index}, !\"air.buffer\", !\"air.location_index\", i32 {index}, i32 1, !\"{access}\", \
             !\"air.address_space\", i32 {}, !\"air.arg_name\", !\"buffer{index}\"",
            argument.space as u32
        ));
    }
    arguments.push(format!("i32 {}, !\"air.thread_position_in_grid\"", source.buffers.len()));

    let node = |number: usize| format!("!{}", FIRST_NODE + number);
    let mut nodes = vec!["i32 2, i32 6, i32 0".to_owned(), format!("ptr @{entry}, {}, {}", node(2), node(3))];
    nodes.push(String::new());
    nodes.push(Vec::from_iter((4..4 + arguments.len()).map(node)).join(", "));
    nodes.extend(arguments);
    lines.push(format!("!air.version = !{{{}}}\n!air.kernel = !{{{}}}", node(0), node(1)));
    lines.extend(nodes.iter().enumerate().map(|(number, operands)| format!("{} = !{{{operands}}}", node(number))));
    lines.join("\n") + "\n"
}
