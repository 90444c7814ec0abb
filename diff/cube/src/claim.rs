//! Tells the files of an earlier run from others of the same names.

use airlift_abi::Bundle;
use airlift_files::{Refusal, Signature, claim};

use crate::capture::LABEL_KEYWORD;
use crate::run::DIFFERENCE;
use crate::{FUNCTIONS, Run, Side};

const RUN: Signature<'_> = Signature::Keys(&["token", "translator", "frames", "size", "device"]);
const FINISHED: Signature<'_> = Signature::Keys(&["token", "frames", "device"]);
const REPORT: Signature<'_> = Signature::Text("<th>Translated AIR</th><th>Reference GLSL</th>");

impl Run {
    /// Claims every file of the run.
    pub(crate) fn claim(&self) -> Result<(), Refusal> {
        claim(&self.folder.join(Self::FILE_NAME), RUN)?;
        Bundle::claim(&self.bundle(), FUNCTIONS)?;
        for side in Side::ALL {
            self.claim_side(side)?;
        }
        self.claim_judgement()
    }

    /// Claims what the player writes.
    pub(crate) fn claim_side(&self, side: Side) -> Result<(), Refusal> {
        claim(&self.finished(side), FINISHED)?;
        self.claim_pictures(&side.to_string())
    }

    /// Claims the differences and the report.
    pub(crate) fn claim_judgement(&self) -> Result<(), Refusal> {
        claim(&self.report(), REPORT)?;
        self.claim_pictures(DIFFERENCE)
    }

    fn claim_pictures(&self, subfolder: &str) -> Result<(), Refusal> {
        // The label of a capture starts with the name of its subfolder. PNG stores it uncompressed, after the type of
        // its chunk and its keyword.
        let label = format!("tEXt{LABEL_KEYWORD}\0{subfolder} ");
        for frame in self.captured() {
            claim(&self.picture(subfolder, frame), Signature::Text(&label))?;
        }
        Ok(())
    }
}
