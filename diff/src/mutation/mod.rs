//! Plants faults in emitted SPIR-V, to measure how much an agreement means.
//!
//! A mutant is judged exactly as a translation is. Some mutants compute the same as the original.
//! `proof` shows that for a part of them, and the rest count as misses.

mod editor;
mod faults;
mod proof;
mod reach;

use airdiff_case::{Case, Verdict};
use airdiff_vulkan::Runner;
use airlift_abi::TierChoice;
use rspirv::binary::Disassemble;

use self::editor::{Editor, Site};
pub use self::faults::{FAULTS, Fault};
use self::proof::Prover;
use crate::sample::mix;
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
    /// The first `mismatch` or `timeout` among the launches; otherwise the first verdict that is no agreement, or `match`.
    pub verdict: Verdict,
    /// Whether it is proved to compute the same as the original in every launch. It is run all the same.
    pub harmless: bool,
}

/// A translation that agrees with the oracle on some launches, and the places for faults in code that those run.
pub struct Original<'a> {
    runner: &'a dyn Runner,
    launches: Vec<(Trial<'a>, Translated)>,
    editor: Editor,
    prover: Prover,
    /// Each with the position of its kind in [`FAULTS`].
    sites: Vec<(usize, Site)>,
}

impl<'a> Original<'a> {
    /// Keeps the cases that agree and that share the module of the first. `None` if there is none.
    pub fn new(
        runner: &'a dyn Runner,
        subject: &'a Subject,
        cases: &'a [Case],
        settings: &'a Settings,
    ) -> Option<Self> {
        let mut launches = Vec::<(Trial<'a>, Translated)>::new();
        for case in cases {
            let trial = Trial::new(subject, case, settings);
            if let Ok(translated) = trial.translate(runner.description(), TierChoice::default())
                && launches.first().is_none_or(|first| first.1.shader.spirv == translated.shader.spirv)
                && trial.run(runner, &translated).verdict.agrees()
            {
                launches.push((trial, translated));
            }
        }
        let blocks_run = |(trial, translated): &(Trial<'_>, _)| reach::blocks_run(runner, translated, trial.launch());
        let reached: Vec<_> = launches.iter().filter_map(blocks_run).collect();
        let editor = Editor::new(&launches.first()?.1.shader.spirv)?;
        let definitions = editor.definitions();
        let of_kind =
            |(kind, fault): (usize, &Fault)| fault.sites(&editor, &definitions).into_iter().map(move |it| (kind, it));
        let mut sites: Vec<_> = FAULTS.iter().enumerate().flat_map(of_kind).collect();
        sites.retain(|(_, site)| reached.iter().any(|blocks| blocks[site.block]));
        let prover = Prover::new(&editor.module, &subject.entry, &runner.description().profile.limits);
        Some(Self { runner, launches, editor, prover, sites })
    }

    /// Plants one fault, of the given kind or of any, at a site that `seed` draws. `None` if there is no
    /// place for it.
    pub fn mutate(&self, kind: Option<usize>, seed: u64) -> Option<Mutant> {
        let sites: Vec<_> = self.sites.iter().filter(|site| kind.is_none_or(|kind| kind == site.0)).collect();
        let ((kind, site), spirv) = (0..ATTEMPTS).find_map(|attempt| {
            let &(kind, site) = sites[mix(seed, attempt).checked_rem(sites.len() as u64)? as usize];
            Some(((kind, site), FAULTS[kind].plant(self.editor.clone(), site)?))
        })?;
        let (inst, verdict) = (&self.editor.blocks().nth(site.block)?[site.position], self.run(&spirv));
        let harmless = self.prover.is_harmless(inst, FAULTS[kind].edit(inst));
        Some(Mutant { kind, instruction: inst.disassemble(), verdict, harmless })
    }

    fn run(&self, spirv: &[u32]) -> Verdict {
        let mut worst = Verdict::Match;
        for (trial, translated) in &self.launches {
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
