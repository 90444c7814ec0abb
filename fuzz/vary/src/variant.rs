//! Chooses the steps of a variant, and takes them.

use airdiff_gen::FuzzRng;
use airlift_air::entry::Entry;
use airlift_air::ir::Module;
use arbitrary::Unstructured;

use crate::error::Error;
use crate::opt::{self, Opt, Pipeline};
use crate::reach;
use crate::rewrite::Rewrite;

/// The most rewrites in a row.
const MAX_REWRITES: u32 = 3;

/// Which steps a variant may have.
#[derive(Clone, Copy, Debug)]
pub enum Plan<'a> {
    /// Pipelines of `opt`, rewrites, and mixtures of both.
    Mixed(&'a Opt),
    /// Any rewrites.
    Rewrites,
    /// This rewrite.
    Only(Rewrite),
}

/// A function that computes what another does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// The module, as it reads back from its text.
    pub module: Module,
    /// The function.
    pub entry: Entry,
}

impl Variant {
    /// Makes a variant that is called `name`, and adds each step to `steps` as it starts, so that a failure has them too.
    ///
    /// The first eight bytes of `input` are a seed, and each further byte overrides one decision.
    pub fn new(
        module: &Module,
        entry: &Entry,
        name: &str,
        plan: Plan<'_>,
        input: &[u8],
        steps: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let rng = FuzzRng::new(Unstructured::new(input));
        let mut variant = Self { module: module.clone(), entry: entry.clone() };
        variant.module.functions[entry.function].name = name.to_owned();
        match plan {
            Plan::Mixed(opt) if opt::keeps_meaning_of(module) && !reach::has_recursion(module, entry.function) => {
                variant.mix(opt, &rng, steps)?
            }
            Plan::Mixed(_) | Plan::Rewrites => variant.rewrite(&Rewrite::ALL, &rng, steps)?,
            Plan::Only(rewrite) => variant.apply(rewrite, &rng, steps)?,
        }
        // What is tested must be what a finding holds.
        Self::read(variant.module.to_string(), name)
    }

    fn mix(&mut self, opt: &Opt, rng: &FuzzRng<'_>, steps: &mut Vec<String>) -> Result<(), Error> {
        if rng.one_in(3) {
            return self.rewrite(&Rewrite::ALL, rng, steps);
        }
        if rng.one_in(2) {
            let for_llvm: Vec<Rewrite> = Rewrite::ALL.into_iter().filter(|it| it.keeps_provenance()).collect();
            self.rewrite(&for_llvm, rng, steps)?;
        }
        let pipeline = Pipeline::random(&self.module, self.entry.function, rng);
        steps.push(pipeline.to_string());
        let text = opt.run(&opt::input(&self.module, &self.entry), &pipeline)?;
        let mut optimised = Self::read(text, &self.module.functions[self.entry.function].name)?;
        opt::restore(&mut optimised.module, optimised.entry.function, &self.module.functions[self.entry.function]);
        *self = optimised;
        if rng.one_in(3) {
            self.rewrite(&Rewrite::ALL, rng, steps)?;
        }
        Ok(())
    }

    fn rewrite(&mut self, menu: &[Rewrite], rng: &FuzzRng<'_>, steps: &mut Vec<String>) -> Result<(), Error> {
        let before = steps.len();
        for _ in 0..rng.range(1..=MAX_REWRITES) {
            self.apply(rng.pick(menu), rng, steps)?;
        }
        // None of them has found a place. This one has a place in every function.
        if steps.len() == before {
            self.apply(Rewrite::Wrap, rng, steps)?;
        }
        Ok(())
    }

    fn apply(&mut self, rewrite: Rewrite, rng: &FuzzRng<'_>, steps: &mut Vec<String>) -> Result<(), Error> {
        let places = rewrite.apply(&mut self.module, &self.entry, rng);
        if places > 0 {
            steps.push(format!("{}*{places}", rewrite.name()));
        }
        airlift_air::verify::module(&self.module)
            .map_err(|error| Error::Unreadable { error, text: self.module.to_string() })
    }

    fn read(text: String, name: &str) -> Result<Self, Error> {
        let read = || {
            let module = airlift_air::read(text.as_bytes())?;
            let entry = Entry::decode(&module, Some(name))?;
            Ok(Self { module, entry })
        };
        read().map_err(|error| Error::Unreadable { error, text })
    }
}
