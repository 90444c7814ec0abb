//! Tells what triage and reduction wrote from other files of the same names.

use std::path::{Path, PathBuf};

use airdiff_case::Case;
use airdiff_reports::Triage;
use airlift_files::{Refusal, Signature, claim, claim_if};

const TRIAGE: Signature<'_> = Signature::Keys(&["format", "reruns", "cause", "trials", "operations"]);
const LISTING: Signature<'_> = Signature::Start(b"; SPIR-V\n; Version: 1.5\n; Generator: rspirv\n");
/// The header of another translator's module may be any, so its listing gets a line in front.
pub(super) const FOREIGN_LISTING_START: &str = "; What the translator under test makes of this reduced case.\n";
const FOREIGN_LISTING: Signature<'_> = Signature::Start(FOREIGN_LISTING_START.as_bytes());
/// A reduced module is always the printer's text.
const MODULE: Signature<'_> = Signature::Start(b"target datalayout = \"e-p:64:64:64-");

/// Claims `triage.json` in a folder.
pub fn claim_triage(folder: &Path) -> Result<(), Refusal> {
    claim(&folder.join(Triage::FILE_NAME), TRIAGE)
}

/// Claims the files that [`Finding::reduce`](super::Finding::reduce) writes into a folder.
pub fn claim_reduced(folder: &Path) -> Result<(), Refusal> {
    Case::claim(folder, Case::is_written_in(folder) && is_reduced(folder))?;
    claim(&folder.join(Case::MODULE_FILE_NAME), MODULE)?;
    claim_if(&folder.join(Triage::SPIRV), || has_listing(folder))
}

/// Claims what [`triage_run`](super::triage_run) writes in a finding's folder. It reduces no finding twice.
pub fn claim_finding(folder: &Path) -> Result<(), Refusal> {
    claim_triage(folder)?;
    if has_reduction_in_triage(folder) {
        return Ok(());
    }
    claim_reduced(&folder.join(Triage::REDUCED))
}

/// Whether the case in a folder came from a reduction. Findings, goldens and kept cases are written in the same way.
fn is_reduced(folder: &Path) -> bool {
    if has_listing(folder) {
        return true;
    }
    // A function that does not translate has no listing. Its triage is one level up, or else, from `--out`, beside it.
    // A run removes the triage of a finding that it writes again, so there the place alone has to tell.
    let is_in_finding = folder.parent().is_some_and(is_finding);
    let is_below_triage = folder.ends_with(Triage::REDUCED)
        && (is_in_finding || TRIAGE.matches(&folder.with_file_name(Triage::FILE_NAME)));
    let is_beside_triage = has_reduction_in_triage(folder) && !folder.join(Triage::REDUCED).exists();
    is_below_triage || is_beside_triage
}

/// The reduction of the case in a folder, if it has one.
pub fn reduced_case(folder: &Path) -> Option<PathBuf> {
    // In a finding that a run has written again, the reduction may still be that of the earlier one.
    let is_current = !is_finding(folder) || has_reduction_in_triage(folder);
    Some(folder.join(Triage::REDUCED).join(Case::FILE_NAME)).filter(|path| is_current && path.is_file())
}

fn is_finding(folder: &Path) -> bool {
    folder.parent().is_some_and(|findings| findings.ends_with("findings"))
}

fn has_listing(folder: &Path) -> bool {
    [LISTING, FOREIGN_LISTING].iter().any(|signature| signature.matches(&folder.join(Triage::SPIRV)))
}

fn has_reduction_in_triage(folder: &Path) -> bool {
    matches!(Triage::read(folder), Ok(Some(Triage { reduction: Some(_), .. })))
}
