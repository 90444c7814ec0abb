//! Runs a launch several times, and keeps the bytes that every run agrees on.

use std::collections::BTreeMap;

use airdiff_case::{Case, Expect, Launch, Source, SourceKind};

use crate::{Error, Function, Gpu, Identity};

const RUNS: usize = 3;

/// What a GPU computed in three runs of one launch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    identity: Identity,
    runs: Vec<BTreeMap<u32, Vec<u8>>>,
}

impl Recording {
    /// Runs the launch three times.
    pub fn make(gpu: &dyn Gpu, function: &Function<'_>, launch: &Launch) -> Result<Self, Error> {
        let runs = (0..RUNS).map(|_| gpu.run(function, launch)).collect::<Result<_, _>>()?;
        Ok(Self { identity: gpu.identity().clone(), runs })
    }

    /// Changes the result of each run.
    pub fn map(mut self, mut change: impl FnMut(&mut BTreeMap<u32, Vec<u8>>)) -> Self {
        for run in &mut self.runs {
            change(run);
        }
        self
    }

    /// The buffers after each run.
    pub fn runs(&self) -> &[BTreeMap<u32, Vec<u8>>] {
        &self.runs
    }

    /// The case with these bytes as its `expect`. Bytes that differ between runs are left out, and so are those
    /// for which `defined(buffer, offset)` is false: Metal promises nothing about either.
    pub fn golden(
        &self,
        case: &Case,
        module_sha256: &str,
        defined: impl Fn(u32, usize) -> bool,
    ) -> Result<Case, Error> {
        let Identity { device, is_stand_in, .. } = self.identity.clone();
        if !is_stand_in && !device.starts_with("Apple ") {
            return Err(Error::NotApple(device));
        }
        let mut golden = case.clone();
        golden.expect.clear();
        let mut differing = 0;
        for (&buffer, bytes) in self.runs.first().into_iter().flatten() {
            for (offset, byte) in bytes.iter().enumerate().filter(|&(offset, _)| defined(buffer, offset)) {
                let agrees =
                    |run: &BTreeMap<u32, Vec<u8>>| run.get(&buffer).and_then(|it| it.get(offset)) == Some(byte);
                if !self.runs.iter().all(agrees) {
                    differing += 1;
                    continue;
                }
                // Neighbouring bytes share one `expect`.
                match golden.expect.last_mut() {
                    Some(last) if last.buffer == buffer && last.range().end == offset => last.data.push(*byte),
                    _ => golden.expect.push(Expect::exactly(buffer, offset as u64, vec![*byte])),
                }
            }
        }
        let mut source = Source::default();
        source.kind = if is_stand_in { SourceKind::StandIn } else { SourceKind::Apple };
        source.note =
            Some(format!("Recorded in {RUNS} runs; {differing} bytes differed between them and are left out."));
        source.device = Some(device);
        source.os = Some(self.identity.os());
        source.module_sha256 = Some(module_sha256.to_owned());
        golden.source = Some(source);
        Ok(golden)
    }
}
