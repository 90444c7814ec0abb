//! Runs a trial on an Apple GPU.

use airdiff_case::{Backend, Case, Draw, Row, Verdict};
use airdiff_interp::{Knowledge, Program};
use airdiff_metal::{Error, Function, Gpu, Recording};
use airlift_abi::{Stage, SystemValue};
use airlift_air::entry::{Role, StageRole, component_of};

use super::capture::Capturing;
use super::{Judgement, Trial, timed};
use crate::{Failure, Subject};

const PER_PRIMITIVE: [SystemValue; 3] =
    [SystemValue::RenderTargetArrayIndex, SystemValue::ViewportArrayIndex, SystemValue::PrimitiveId];

impl Trial<'_> {
    /// The case with what the GPU computes as its `expect`. Only a launch that the interpreter finds defined is
    /// recorded, and only the bytes of it that are, since Metal promises nothing about the others.
    pub fn record(&self, gpu: &dyn Gpu) -> Result<Case, Failure> {
        let outcome = self.outcome().map_err(|failure| Failure::new(Verdict::Inconclusive, failure.reason))?;
        outcome.evidence().verdict().map_err(|doubt| Failure::new(Verdict::Inconclusive, doubt))?;
        let hash = self.subject.file_sha256().map_err(|error| Failure::new(Verdict::Refused, error))?;
        let defined = |buffer, offset| {
            outcome
                .buffer(buffer)
                .is_some_and(|it| it.is_tight(offset) && !matches!(it.knowledge(offset), Knowledge::Unknown(_)))
        };
        self.recording(gpu)?.golden(self.case, &hash, defined).map_err(failure)
    }

    /// Runs the launch on Metal. If the case has no `expect`, this also gives the golden to judge the others by.
    pub fn on_metal(&self, gpu: &dyn Gpu) -> (Row, Option<Case>) {
        let (result, micros) = timed(|| {
            if self.case.expect.is_empty() {
                return Ok((Judgement::plain(Verdict::Match), Some(self.record(gpu)?)));
            }
            let recording = self.recording(gpu)?;
            let worst = recording.runs().iter().map(|run| self.judge(run)).max_by_key(|it| match it.verdict {
                Verdict::Mismatch => 3,
                Verdict::Close => 1,
                Verdict::Match => 0,
                _ => 2,
            });
            Ok((worst.unwrap_or(Judgement::plain(Verdict::Inconclusive)), None))
        });
        let (judgement, golden) = result.unwrap_or_else(|failure: Failure| (failure.into(), None));
        let mut row = self.row(Backend::Metal, judgement);
        (row.device, row.run_micros) = (Some(gpu.identity().device.clone()), Some(micros));
        row.reference = golden.is_some();
        (row, golden)
    }

    /// A trial of the same launch that expects the bytes of a golden.
    pub(crate) fn against<'b>(&'b self, golden: &'b Case) -> Trial<'b> {
        Trial::new(self.subject, golden, self.settings)
    }

    fn recording(&self, gpu: &dyn Gpu) -> Result<Recording, Failure> {
        let (Subject { module, entry, .. }, launch) = (self.subject, &self.case.launch);
        let refuse = |what: &str| Err(Failure::new(Verdict::Refused, format_args!("the Metal runner takes no {what}")));
        if self.settings.simd_width.is_some_and(|lanes| lanes != 32) {
            return refuse("narrow simdgroups");
        }
        let mut function = Function { name: &module.functions[entry.function].name, ..Function::default() };
        let program = Program::new(module, entry).map_err(|error| Failure::new(Verdict::Refused, error))?;
        for (argument, index) in entry.inputs.iter().chain(&entry.outputs).zip(program.indices(&launch.constants)) {
            let (Role::Stage(role), Some(index)) = (&argument.role, index) else { continue };
            match (role, entry.stage) {
                (StageRole::Attribute(_), _) => function.attributes.push((index, component_of(&argument.type_name))),
                (StageRole::Varying { link, .. }, Stage::Fragment) => {
                    function.varyings.push((link.clone(), argument.type_name.clone()))
                }
                (StageRole::Colour { source: 1, .. }, _) => function.dual_source = true,
                (StageRole::System(value, _), Stage::Fragment) if PER_PRIMITIVE.contains(value) => {
                    return refuse("fragment function that asks for its layer, viewport or primitive");
                }
                _ => {}
            }
        }
        if let Some(Draw::Vertices(draw)) = launch.draw.as_ref().filter(|_| !entry.outputs.is_empty()) {
            let Some(capturing) = Capturing::new(module, entry, launch, draw) else {
                return refuse("vertex function with so many buffers");
            };
            let text = capturing.module.to_string();
            let recording = Recording::make(gpu, &Function { module: text.as_bytes(), ..function }, &capturing.launch);
            return Ok(recording.map_err(failure)?.map(|result| capturing.rename(result)));
        }
        let bytes = self.subject.bytes().map_err(|error| Failure::new(Verdict::Refused, error))?;
        Recording::make(gpu, &Function { module: &bytes, ..function }, launch).map_err(failure)
    }
}

fn failure(error: Error) -> Failure {
    let verdict = match error {
        Error::Fault(_) => Verdict::Crash,
        Error::Timeout(_) => Verdict::Timeout,
        _ => Verdict::Refused,
    };
    Failure::new(verdict, error)
}
