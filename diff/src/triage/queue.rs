//! Chooses the next finding to reduce.
//!
//! Blame costs a few runs and reduction hundreds, and most findings repeat a few faults. So findings with one symptom
//! and cause share a bucket. A reduced finding *explains* each other one in its bucket that has all the operations
//! that it was left with. If one shrinks to an `ashr`, another with an `ashr` is probably the same fault, and waits
//! until those without have had their turn.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use airdiff_case::Row;
use airdiff_reports::Triage;

use super::symptom::Symptom;

/// A finding that has been blamed.
pub(super) struct Job<'a> {
    pub row: &'a Row,
    /// Its `case.json`.
    pub path: PathBuf,
    pub triage: Triage,
}

impl Job<'_> {
    fn bucket(&self) -> BucketKey {
        BucketKey { symptom: Symptom::of(self.row), cause: self.triage.cause.to_string() }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct BucketKey {
    symptom: Symptom,
    cause: String,
}

#[derive(Default)]
struct Bucket {
    /// The items of the run that have had their turn at being reduced.
    items: BTreeSet<u64>,
    /// The operations that each reduced finding was left with.
    remainders: Vec<BTreeSet<String>>,
}

/// The order of waiting jobs. The least goes first, and earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_explained: bool,
    turns_of_bucket: usize,
    instructions: Option<u64>,
    position: usize,
}

#[derive(Default)]
pub(super) struct Queue<'a> {
    waiting: Vec<Job<'a>>,
    buckets: HashMap<BucketKey, Bucket>,
}

impl<'a> Queue<'a> {
    pub fn push(&mut self, job: Job<'a>) {
        self.waiting.push(job);
    }

    /// Takes the job that is most likely to show a new fault soon.
    pub fn pop(&mut self) -> Option<Job<'a>> {
        let first = (0..self.waiting.len()).filter_map(|position| self.rank(position)).min()?;
        let job = self.waiting.remove(first.position);
        self.buckets.entry(job.bucket()).or_default().items.insert(job.row.item);
        Some(job)
    }

    /// Notes the operations that a job was reduced to.
    pub fn note_reduced(&mut self, job: &Job<'_>, remainder: BTreeSet<String>) {
        let bucket = self.buckets.entry(job.bucket()).or_default();
        bucket.items.insert(job.row.item);
        bucket.remainders.push(remainder);
    }

    /// Takes the other jobs of the same item and bucket.
    pub fn take_repeats_of(&mut self, job: &Job<'_>) -> Vec<Job<'a>> {
        let is_repeat = |other: &mut Job<'_>| other.row.item == job.row.item && other.bucket() == job.bucket();
        self.waiting.extract_if(.., is_repeat).collect()
    }

    /// `None` for a job whose item has had its turn in the bucket.
    fn rank(&self, position: usize) -> Option<Rank> {
        let job = &self.waiting[position];
        let mut rank = Rank { is_explained: false, turns_of_bucket: 0, instructions: job.row.instructions, position };
        if let Some(bucket) = self.buckets.get(&job.bucket()) {
            if bucket.items.contains(&job.row.item) {
                return None;
            }
            rank.is_explained = bucket.remainders.iter().any(|remainder| remainder.is_subset(&job.triage.operations));
            rank.turns_of_bucket = bucket.items.len();
        }
        Some(rank)
    }
}
