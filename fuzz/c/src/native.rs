//! The `main` that runs a kernel's source natively, and what its output means.

use airdiff_case::Expect;

use crate::Error;
use crate::language::Space;
use crate::source::Source;

const PRELUDE: &str = include_str!("../runtime/prelude.h");
const SUPPORT: &str = include_str!("../runtime/native.h");
/// The most blocks that a program may run. lavapipe stops a thread after 65,535 loop iterations.
const FUEL: u32 = 20_000;
/// The exit status of a program that runs more.
pub(crate) const OUT_OF_FUEL: i32 = 3;

/// The whole file. With `NATIVE` defined, it runs the threads one after another and prints each buffer's bytes.
pub(crate) fn with_main(source: &Source, entry: &str) -> String {
    let mut lines = vec![
        format!("#define ENTRY {entry}\n{PRELUDE}\n{}\n#ifdef NATIVE", source.text),
        format!("#define FUEL {FUEL}\n#define OUT_OF_FUEL {OUT_OF_FUEL}\n{SUPPORT}"),
    ];
    let mut addresses = Vec::new();
    let mut arguments = String::new();
    let mut output = Vec::new();
    for (index, argument) in source.buffers.iter().enumerate() {
        let bytes: Vec<String> = argument.buffer.bytes.iter().map(u8::to_string).collect();
        lines.push(format!("static u8 buffer{index}[] __attribute__((aligned(256))) = {{{}}};", bytes.join(",")));
        for pointer in &argument.buffer.pointers {
            let target = format!("buffer{} + {}", pointer.buffer, pointer.offset);
            addresses
                .push(format!("    {{ u8 *p = {target}; __builtin_memcpy(buffer{index} + {}, &p, 8); }}", pointer.at));
        }
        arguments += &format!("buffer{index}, ");
        output.push(format!("    write(1, buffer{index}, sizeof buffer{index});"));
    }
    let parameters = "void *, ".repeat(source.buffers.len());
    lines.push("int main(void) {".to_owned());
    lines.extend(addresses);
    lines.push(format!("    for (u32 id = 0; id < {}; id++)", source.threads));
    lines.push(format!("        ((void (*)({parameters}u32))ENTRY)({arguments}id);"));
    lines.extend(output);
    lines.push("}\n#endif\n".to_owned());
    lines.join("\n")
}

/// What the output of the native run says that the buffers must hold.
pub(crate) fn results(source: &Source, mut output: &[u8]) -> Result<Vec<Expect>, Error> {
    let mut expect = Vec::new();
    for (index, argument) in (0..).zip(&source.buffers) {
        let bytes = output.split_off(..argument.buffer.bytes.len());
        let bytes = bytes.ok_or_else(|| Error::Undefined("its output is cut short".to_owned()))?;
        if argument.space == Space::Device {
            let ranges = argument.checked.iter().cloned();
            expect.extend(ranges.map(|range| Expect::exactly(index, range.start as u64, bytes[range].to_vec())));
        }
    }
    Ok(expect)
}
