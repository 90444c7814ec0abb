//! What reports read off a row: how it is labelled, and which other rows it belongs with.

use std::collections::BTreeMap;
use std::path::Path;

use airdiff_case::{Row, Verdict};

use crate::text::gist;

/// What the rows of one function have in common. Each case counts as a function of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FunctionKey<'a> {
    corpus: &'a str,
    case: Option<&'a str>,
    entry: &'a str,
}

impl<'a> FunctionKey<'a> {
    pub(crate) fn of(row: &'a Row) -> Self {
        Self { corpus: &row.corpus, case: row.case.as_deref(), entry: &row.entry }
    }
}

/// What the rows of one launch have in common, whichever backend and tier ran it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LaunchKey<'a> {
    function: FunctionKey<'a>,
    launch: u32,
}

impl<'a> LaunchKey<'a> {
    pub(crate) fn of(row: &'a Row) -> Self {
        Self { function: FunctionKey::of(row), launch: row.launch }
    }
}

/// What a row's message has in common with those of other findings of the same fault.
pub fn common_message(row: &Row) -> String {
    match &row.reason {
        // The reason for a mismatch only says which bytes are wrong, and that differs from case to case.
        Some(reason) if row.verdict != Verdict::Mismatch => gist(reason),
        _ => String::new(),
    }
}

/// A tier without the names of the axes.
pub(crate) fn short_tier(tier: &BTreeMap<String, String>) -> String {
    tier.values().map(String::as_str).collect::<Vec<_>>().join(" · ")
}

/// What ran a row: its device, or else its backend.
pub(crate) fn runner(row: &Row) -> &str {
    row.device.as_deref().unwrap_or(row.backend.name())
}

/// What ran a row, without the details in brackets, which differ from machine to machine.
pub(crate) fn short_runner(row: &Row) -> &str {
    runner(row).split_once(" (").map_or(runner(row), |(name, _)| name)
}

/// Where a row's function is from.
pub(crate) fn corpus(row: &Row) -> &str {
    if row.corpus.is_empty() { "cases" } else { &row.corpus }
}

/// The folder of a row's finding.
pub(crate) fn finding_folder(row: &Row) -> Option<&Path> {
    Path::new(row.finding.as_ref()?).parent()
}
