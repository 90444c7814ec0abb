//! Plants faults in emitted SPIR-V, to measure how much an agreement means.
//!
//! A mutant is judged exactly as a translation is. Some mutants compute the same as the original.
//! `airdiff-proof` shows that for a part of them, and the rest count as misses.

mod editor;
mod faults;
mod reach;

use airdiff_case::{Case, Verdict};
use airdiff_proof::{Premises, Prover};
use airdiff_vulkan::Runner;
use airlift_abi::TierChoice;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rspirv::binary::Disassemble;

use self::editor::{Editor, Site};
pub use self::faults::{FAULTS, Fault};

use crate::{Settings, Subject, Translated, Trial};

/// How many sites are drawn for one mutant, since a fault may make the module invalid.
const ATTEMPTS: u64 = 8;

/// What became of one planted fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mutant {
    /// The position of its kind in [`FAULTS`].
    pub kind: usize,
    /// The instruction as it was, in SPIR-V assembly.
    pub instruction: String,
    /// The first `mismatch` or `timeout` among the launches. Without either, it is the first verdict that is no
    /// agreement, or else `match`.
    pub verdict: Verdict,
    /// Whether it is proved to compute the same as the original in every launch. It is run all the same.
    pub harmless: bool,
}

/// A translation that agrees with the oracle on some launches, and the places for faults in code that those run.
pub struct Original<'a> {
    runner: &'a dyn Runner,
    launches: Vec<AgreeingLaunch<'a>>,
    editor: Editor,
    prover: Prover,
    candidates: Vec<Candidate>,
}

/// A launch on which the original agrees.
struct AgreeingLaunch<'a> {
    trial: Trial<'a>,
    translated: Translated,
}

/// A fault that could be planted.
struct Candidate {
    /// The position of its kind in [`FAULTS`].
    kind: usize,
    site: Site,
}

impl<'a> Original<'a> {
    /// Keeps the cases that agree and that share the module of the first. `None` if there is none.
    pub fn new(
        runner: &'a dyn Runner,
        subject: &'a Subject,
        cases: &'a [Case],
        settings: &'a Settings,
    ) -> Option<Self> {
        let mut launches = Vec::<AgreeingLaunch<'a>>::new();
        for case in cases {
            let trial = Trial::new(subject, case, settings);
            if let Ok(translated) = trial.translate(runner.description(), TierChoice::default())
                && launches.first().is_none_or(|first| first.translated.shader.spirv == translated.shader.spirv)
                && trial.run(runner, &translated).verdict.agrees()
            {
                launches.push(AgreeingLaunch { trial, translated });
            }
        }
        let editor = Editor::new(&launches.first()?.translated.shader.spirv)?;

        // No oracle can catch a fault in code that never runs, so such a fault would measure nothing.
        let blocks_run =
            |launch: &AgreeingLaunch<'_>| reach::blocks_run(runner, &launch.translated, launch.trial.launch());
        let reached: Vec<_> = launches.iter().filter_map(blocks_run).collect();
        let definitions = editor.definitions();
        let mut candidates = Vec::new();
        for (kind, fault) in FAULTS.iter().enumerate() {
            for site in fault.sites(&editor, &definitions) {
                if reached.iter().any(|blocks| blocks[site.block]) {
                    candidates.push(Candidate { kind, site });
                }
            }
        }
        let reflection = &launches.first()?.translated.shader.reflection;
        let premises = Premises::new(&subject.entry, reflection, &runner.description().profile.limits);
        let prover = Prover::new(&editor.module, premises);
        Some(Self { runner, launches, editor, prover, candidates })
    }

    /// Plants one fault, of the given kind or of any, at a site that `seed` draws. `None` if there is no
    /// place for it.
    pub fn mutate(&self, kind: Option<usize>, seed: u64) -> Option<Mutant> {
        let is_wanted = |candidate: &&Candidate| kind.is_none_or(|kind| kind == candidate.kind);
        let candidates: Vec<&Candidate> = self.candidates.iter().filter(is_wanted).collect();
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        for _ in 0..ATTEMPTS {
            let &&Candidate { kind, site } = candidates.choose(&mut generator)?;
            let fault = &FAULTS[kind];
            let Some(spirv) = fault.plant(self.editor.clone(), site) else { continue };
            let inst = &self.editor.blocks().nth(site.block)?[site.position];
            let harmless = self.prover.is_harmless(inst, fault.edit(inst));
            return Some(Mutant { kind, instruction: inst.disassemble(), verdict: self.run(&spirv), harmless });
        }
        None
    }

    /// The verdict of a mutant over all launches.
    fn run(&self, spirv: &[u32]) -> Verdict {
        let mut worst = Verdict::Match;
        for AgreeingLaunch { trial, translated } in &self.launches {
            let mut mutant = translated.clone();
            mutant.shader.spirv = spirv.into();
            match trial.run(self.runner, &mutant).verdict {
                Verdict::Mismatch => return Verdict::Mismatch,
                // The other launches would wait as long.
                Verdict::Timeout => return Verdict::Timeout,
                verdict if worst.agrees() && !verdict.agrees() => worst = verdict,
                _ => {}
            }
        }
        worst
    }
}
