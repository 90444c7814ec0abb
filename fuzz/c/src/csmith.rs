//! Gets a program from Csmith.

use crate::language::Language;
use crate::random::Random;
use crate::source::{Argument, Source, TARGETS};
use crate::{Error, Toolchain};

const HEADER: &str = include_str!("../runtime/csmith.h");
/// How many 64-bit words the globals are folded into.
const WORDS: usize = 32;
/// Each is on in half of the programs.
const SWITCHES: [&str; 7] = ["bitfields", "packed-struct", "unions", "volatiles", "inline-function", "divs", "jumps"];

pub(crate) fn generate(toolchain: &Toolchain, random: &Random) -> Result<Source, Error> {
    // Csmith's default sizes give kernels that a driver takes minutes to compile.
    let limits = [
        ("seed", random.range(0..1 << 31)),
        ("max-funcs", random.range(1..=3)),
        ("max-block-depth", random.range(2..=3)),
        ("max-block-size", random.range(3..=4)),
        ("max-expr-complexity", random.range(3..=6)),
        ("max-array-dim", 2),
        ("max-array-len-per-dim", 4),
        ("max-struct-fields", 5),
    ];
    let mut options = Vec::from(["--concise", "--no-argc", "--no-hash-value-printf"].map(String::from));
    options.extend(limits.iter().flat_map(|(name, value)| [format!("--{name}"), value.to_string()]));
    options.extend(SWITCHES.map(|name| if random.one_in(2) { format!("--{name}") } else { format!("--no-{name}") }));

    let program = toolchain.csmith(&options)?.replace("#include \"csmith.h\"", "");
    // A kernel returns nothing. `main` comes last, and ends with the only statement that gives its result.
    let (before, after) = program.rsplit_once("return 0;").unwrap_or((&program, ""));
    let before = before.replace("int main", "void main");
    Ok(Source {
        text: format!("#define WORDS {WORDS}\n{HEADER}{before}{after}#undef main\n"),
        language: Language::C,
        buffers: vec![Argument::of_numbers(vec![0; 8 * WORDS])],
        threads: 1,
        // On the other target, a bit-field without a name changes the alignment of its struct.
        targets: &TARGETS[..1],
        options: Vec::new(),
        features: vec!["csmith"],
    })
}
