//! Deals the variants of a sweep out to its functions, and keeps the functions that are in use.
//!
//! Each variant is an item. With F functions, item i is a variant of function i mod F, in round i / F.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use airdiff_vary::{Opt, Plan};

use crate::backends::Checked;
use crate::random::{nth_seed, spread};
use crate::{Backends, Error, Original, sample};

/// A function that is ready to be varied, and where it is from.
#[derive(Debug)]
pub(super) struct Prepared {
    /// The function, or else the rows that say why it cannot be used.
    pub original: Result<Original, Vec<Checked>>,
    pub corpus: String,
    pub case: Option<PathBuf>,
}

impl Prepared {
    /// The function's name and the reason, if it has no result to hold a variant to. A bad case and a crash are not
    /// meant: those have to be reported.
    fn without_result(&self) -> Option<(&str, &str)> {
        let (name, verdict, reason) = match &self.original {
            Ok(original) => original.why_no_launch().map(|why| (original.name(), why.verdict, why.reason.as_str()))?,
            Err(results) => {
                let row = &results.first()?.row;
                (row.entry.as_str(), row.verdict, row.reason.as_deref()?)
            }
        };
        (self.case.is_none() && !verdict.is_finding()).then_some((name, reason))
    }
}

/// The function that a share of the variants is made of.
#[derive(Debug)]
struct Chosen {
    prepared: Prepared,
    /// What their rows say first, if that function stands in for another.
    note: Option<String>,
}

/// The first thread that needs a function prepares it, and any other waits for that.
type Slot = Arc<OnceLock<Chosen>>;

/// How many other functions are tried in place of one that has no result.
const STAND_INS: usize = 3;

/// The variants of a sweep.
#[derive(Debug)]
pub(super) struct Variants {
    count: u64,
    seed: u64,
    /// How many functions are selected.
    selected: u64,
    /// The positions of the functions that have variants, among those that are selected.
    functions: Functions,
    opt: Opt,
    /// The originals that were asked for last, each with its position.
    recent: Mutex<VecDeque<(u64, Slot)>>,
}

#[derive(Debug)]
enum Functions {
    /// Each of so many.
    All(u64),
    /// There are fewer variants than functions, so these have one each.
    Drawn(Vec<usize>),
}

impl Variants {
    /// `count` variants of `selected` functions, of which there is at least one.
    pub fn new(count: u64, selected: u64, seed: u64) -> Result<Self, Error> {
        let functions = if count < selected {
            Functions::Drawn(sample(selected as usize, count as usize, seed))
        } else {
            Functions::All(selected)
        };
        Ok(Self { count, seed, selected, functions, opt: Opt::find()?, recent: Mutex::default() })
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn opt_version(&self) -> &str {
        self.opt.version()
    }

    fn functions(&self) -> u64 {
        match &self.functions {
            Functions::All(count) => *count,
            Functions::Drawn(positions) => positions.len() as u64,
        }
    }

    /// The position of an item's function among those that are selected.
    fn function_of(&self, item: u64) -> u64 {
        let nth = item % self.functions();
        match &self.functions {
            Functions::All(_) => nth,
            Functions::Drawn(positions) => positions[nth as usize] as u64,
        }
    }

    /// Every item once. The functions come in a spread order, as many at a time as there are threads, so that each
    /// thread has one to prepare, and few have to be kept.
    pub fn order(&self) -> impl Iterator<Item = u64> + use<> {
        let count = self.count;
        let functions = self.functions();
        let threads = rayon::current_num_threads();
        let mut spread = spread(functions);
        let groups = std::iter::repeat_with(move || Vec::from_iter(spread.by_ref().take(threads)));
        groups.take_while(|group| !group.is_empty()).flat_map(move |group| {
            let rounds = 0..count.div_ceil(functions);
            let items = rounds.flat_map(move |round| group.clone().into_iter().map(move |nth| round * functions + nth));
            items.filter(move |&item| item < count)
        })
    }

    /// The rows of an item. `prepare` is given the position of a function, unless that is still at hand.
    pub fn check(&self, item: u64, backends: &Backends, prepare: impl Fn(u64) -> Prepared) -> Vec<Checked> {
        // Generated kernels have the seeds that are drawn from the sweep's own.
        let input = nth_seed(!self.seed, item).to_le_bytes();
        let function = self.function_of(item);
        let slot = self.slot(function);
        let Chosen { prepared, note } = slot.get_or_init(|| self.choose(function, prepare));
        let Prepared { original, corpus, case } = prepared;
        let mut results = match original {
            Ok(original) => original.check_variant(Plan::Mixed(&self.opt), &input, item / self.functions(), backends),
            Err(results) => results.clone(),
        };
        for Checked { row, .. } in &mut results {
            if original.is_err() {
                row.entry = Original::variant_name(&row.entry, &input);
            }
            row.steps.splice(..0, note.clone());
            row.corpus.clone_from(corpus);
            row.case = case.as_ref().map(|path| path.display().to_string());
        }
        results
    }

    /// A variant of a function without a result could never be checked, so another function is varied in its place.
    fn choose(&self, function: u64, prepare: impl Fn(u64) -> Prepared) -> Chosen {
        let prepared = prepare(function);
        if let Some((name, reason)) = prepared.without_result() {
            // Its neighbours in a library are likely to lack the same.
            let others = spread(self.selected).skip(1).take(STAND_INS).map(|step| (function + step) % self.selected);
            if let Some(other) =
                others.map(prepare).find(|other| other.original.is_ok() && other.without_result().is_none())
            {
                return Chosen { prepared: other, note: Some(format!("standing in for {name}: {reason}")) };
            }
        }
        Chosen { prepared, note: None }
    }

    fn slot(&self, function: u64) -> Slot {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, slot)) = recent.iter().find(|(position, _)| *position == function) {
            return slot.clone();
        }
        let slot = Slot::default();
        recent.push_front((function, slot.clone()));
        // One group of functions may still be in use when the next begins.
        recent.truncate(2 * rayon::current_num_threads());
        slot
    }
}
