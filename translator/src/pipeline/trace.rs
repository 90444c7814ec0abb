//! The record of one translation: what each pass made.

use std::time::Duration;

use airlift_air::ir::Module;

use super::prediction::Prediction;
use crate::lir::Program;
use crate::pass::Pass;

/// A program in the low IR.
#[derive(Clone, Debug)]
pub struct LowProgram(pub(crate) Program);

/// What a pass makes.
#[derive(Clone, Debug)]
pub enum Output {
    /// The module, which the reference interpreter can run.
    Air(Module),
    /// The candidates of each access.
    Pointers(Prediction),
    /// A program that can be [evaluated](LowProgram::evaluate).
    Low(LowProgram),
    /// The words of the module.
    Spirv(Vec<u32>),
}

/// One run of a pass.
#[derive(Clone, Debug)]
pub struct Step {
    /// The pass.
    pub pass: Pass,
    /// `None` if it is a pass on AIR that changed nothing.
    pub output: Option<Output>,
    /// How long it took, without being recorded or verified.
    pub time: Duration,
}

/// The steps of a translation, as far as it came. They are kept even if it fails or panics.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    steps: Vec<Step>,
    last_begun: Option<Pass>,
}

impl Trace {
    pub(super) fn begin(&mut self, pass: Pass) {
        self.last_begun = Some(pass);
    }

    pub(super) fn end(&mut self, step: Step) {
        self.steps.push(step);
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The pass that was begun last. If the translation failed, it did so in that pass or right after it.
    pub fn last_begun(&self) -> Option<Pass> {
        self.last_begun
    }

    /// The program after a pass, if that has run.
    ///
    /// Some passes run several times. Then it is the last run that changed anything, or else the first.
    pub fn after(&self, pass: Pass) -> Option<&Output> {
        let first = self.steps.iter().position(|step| step.pass == pass)?;
        let last_change = self.steps.iter().rposition(|step| step.pass == pass && step.output.is_some());
        self.steps[..=last_change.unwrap_or(first)].iter().rev().find_map(|step| step.output.as_ref())
    }
}
