//! Plants faults in emitted SPIR-V, to measure how much an agreement means.
//!
//! A mutant is judged exactly as a translation is. Some mutants compute the same as the original, and
//! nothing tells those from the ones that a weak launch or a wide bound lets pass, so each counts as a miss.

mod editor;
mod faults;
mod reach;

use airdiff_case::{Case, Verdict};
use airdiff_vulkan::Runner;
use airlift_abi::TierChoice;

use self::editor::{Editor, Site};
pub use self::faults::{FAULTS, Fault};
use crate::sample::mix;
use crate::{Settings, Subject, Translated, Trial};

/// How many sites are drawn for one mutant, since a fault may make the module invalid.
const ATTEMPTS: u64 = 8;

/// A translation that agrees with the oracle on some launches, and the places for faults in code that those run.
pub struct Original<'a> {
    runner: &'a dyn Runner,
    launches: Vec<(Trial<'a>, Translated)>,
    editor: Editor,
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
        let (mut launches, mut reached) = (Vec::<(Trial<'a>, Translated)>::new(), Vec::new());
        for case in cases {
            let trial = Trial::new(subject, case, settings);
            if let Ok(translated) = trial.translate(runner.description(), TierChoice::default())
                && launches.first().is_none_or(|first| first.1.shader.spirv == translated.shader.spirv)
                && trial.run(runner, &translated).verdict.agrees()
                && let Some(blocks) = reach::blocks_run(runner, &translated, &case.launch)
            {
                reached.push(blocks);
                launches.push((trial, translated));
            }
        }
        let editor = Editor::new(&launches.first()?.1.shader.spirv)?;
        let definitions = editor.definitions();
        let of_kind =
            |(kind, fault): (usize, &Fault)| fault.sites(&editor, &definitions).into_iter().map(move |it| (kind, it));
        let mut sites: Vec<_> = FAULTS.iter().enumerate().flat_map(of_kind).collect();
        sites.retain(|(_, site)| reached.iter().any(|blocks| blocks[site.block]));
        Some(Self { runner, launches, editor, sites })
    }

    /// Plants one fault, of the given kind or of any, at a site that `seed` draws. Returns its kind, and the
    /// verdict of the first launch that does not agree. `None` if there is no place for it.
    pub fn mutate(&self, kind: Option<usize>, seed: u64) -> Option<(usize, Verdict)> {
        let sites: Vec<_> = self.sites.iter().filter(|site| kind.is_none_or(|kind| kind == site.0)).collect();
        let (kind, spirv) = (0..ATTEMPTS).find_map(|attempt| {
            let &(kind, site) = sites[mix(seed, attempt).checked_rem(sites.len() as u64)? as usize];
            Some((kind, FAULTS[kind].plant(self.editor.clone(), site)?))
        })?;
        let mut verdicts = self.launches.iter().map(|(trial, translated)| {
            let mut mutant = translated.clone();
            mutant.shader.spirv.clone_from(&spirv);
            trial.run(self.runner, &mutant).verdict
        });
        Some((kind, verdicts.find(|verdict| !verdict.agrees()).unwrap_or(Verdict::Match)))
    }
}
