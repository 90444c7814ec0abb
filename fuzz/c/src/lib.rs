//! Makes kernels whose code and whose expected results owe nothing to the rest of this project.
//!
//! A program is random C or C++, from Csmith or from the [generator](generator) here. clang compiles it twice: to LLVM
//! IR, which becomes the kernel, and to a native program under the sanitizers, whose output is what the kernel must
//! compute.

mod csmith;
mod error;
mod generator;
mod kernel;
mod language;
mod native;
mod random;
mod shadow;
mod source;
mod toolchain;

use airdiff_case::{Case, ModuleSource};

pub use crate::error::Error;
use crate::random::Random;
use crate::source::Source;
pub use crate::toolchain::Toolchain;

/// One program in so many is Csmith's.
const CSMITH_SHARE: u32 = 6;
/// How many programs are tried for one that ends soon enough and is small enough.
const ATTEMPTS: u32 = 30;
/// The most instructions of a kernel. Beyond that, lavapipe may take a minute over one whose pointers lead anywhere.
const MAX_INSTRUCTIONS: usize = 1000;
const LEVELS: [&str; 6] = ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"];

/// A compiled program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// The kernel, its launch and the native results. The module starts with its source, as a comment.
    pub case: Case,
    /// What went into it, such as `c:csmith`, `c:-O2` or `c:far-pointers`.
    pub features: Vec<String>,
}

impl Toolchain {
    /// The program of a seed, whose kernel has this name. The name must be an identifier of C.
    pub fn program(&self, seed: u64, entry: &str) -> Result<Program, Error> {
        let random = Random::new(seed);
        let is_from_csmith = random.one_in(CSMITH_SHARE);
        for _ in 0..ATTEMPTS {
            let source = if is_from_csmith { csmith::generate(self, &random)? } else { generator::generate(&random) };
            match self.build(&source, entry, &random) {
                Err(Error::TooLong) => {}
                // In one of our own, that is a bug in the generator.
                Err(Error::Undefined(_)) if is_from_csmith => {}
                result => return result,
            }
        }
        Err(Error::TooLong)
    }

    fn build(&self, source: &Source, entry: &str, random: &Random) -> Result<Program, Error> {
        let text = native::with_main(source, entry);
        let level = *random.pick(&LEVELS);
        let mut options = vec![level, *random.pick(source.targets)];
        options.extend(&source.options);
        let ir = self.emit_ir(source, &text, &options)?;
        if ir.lines().filter(|line| line.starts_with(' ')).count() > MAX_INSTRUCTIONS {
            return Err(Error::TooLong);
        }
        let expect = native::results(source, &self.run_natively(source, &text)?)?;
        let module = kernel::wrap(source, entry, &text, &options, &ir);

        let mut case = Case::new(ModuleSource::Text(module), entry, source.launch());
        case.expect = expect;
        case.source.get_or_insert_default().note =
            Some("The module's source, run natively, gives these values.".into());
        let features = source.features.iter().copied().chain([source.language.name(), level]);
        Ok(Program { case, features: features.map(|name| format!("c:{name}")).collect() })
    }
}
