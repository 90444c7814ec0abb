//! How a result differs from the older one.

use airdiff_case::Row;

use crate::Known;

/// How a result differs from the older one. Each older finding is still failing, fixed, changed or not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// It is a finding, and was none.
    NewFinding,
    /// It is a finding and was none, but the list of known findings has it.
    NewButKnown,
    /// It was a finding, and has the same verdict.
    StillFailing,
    /// It was a finding, and now agrees under the same settings.
    Fixed,
    /// It was a finding, and now fails in another way, is refused or inconclusive, or agrees under other settings.
    Changed,
    /// It was a finding, and the newer run has no result for it.
    NotRun,
    /// It agreed, and is now refused, inconclusive or not run.
    NoLongerChecked,
    /// Its verdict changed in some other way.
    OtherVerdict,
    /// It has the same verdict, or there was no older result and this is no finding.
    Nothing,
}

impl Change {
    /// Those that are listed, in the order of the lists.
    pub const LISTED: [Self; 8] = [
        Self::NewFinding,
        Self::NoLongerChecked,
        Self::Fixed,
        Self::StillFailing,
        Self::Changed,
        Self::NotRun,
        Self::NewButKnown,
        Self::OtherVerdict,
    ];

    /// `is_alike` says whether the two results had the same settings.
    pub(super) fn between(old: Option<&Row>, new: &Row, is_alike: bool, known: &Known) -> Self {
        match old {
            Some(old) if old.verdict.is_finding() => {
                if old.verdict == new.verdict {
                    Self::StillFailing
                } else if new.verdict.agrees() && is_alike {
                    Self::Fixed
                } else {
                    Self::Changed
                }
            }
            _ if known.note_for(new).is_some() => Self::NewButKnown,
            _ if new.verdict.is_finding() => Self::NewFinding,
            Some(old) if old.verdict.agrees() && !new.verdict.agrees() => Self::NoLongerChecked,
            Some(old) if old.verdict != new.verdict => Self::OtherVerdict,
            Some(_) | None => Self::Nothing,
        }
    }

    /// What the pages call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NewFinding => "new",
            Self::NewButKnown => "new but known",
            Self::StillFailing => "still failing",
            Self::Fixed => "fixed",
            Self::Changed => "changed",
            Self::NotRun => "not run",
            Self::NoLongerChecked => "no longer checked",
            Self::OtherVerdict => "other verdict",
            Self::Nothing => "",
        }
    }

    /// Its name as a key in JSON.
    pub fn key(self) -> String {
        self.name().replace(' ', "_")
    }
}
