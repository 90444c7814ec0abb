//! Which accesses happen before which, when threadgroups interleave and synchronise through atomics.
//!
//! A vector clock for each thread would be as long as the grid. Instead, a release adds an entry to the *log* of
//! its atomic word, and an acquire learns only how far that log had come:
//!
//! ```text
//! time  thread
//!  1    A   store part
//!  2    A   fence               A has released {A before 2}
//!  3    A   add ticket          the log of `ticket` gains, at 3: A before 2
//!  4    B   add ticket          B has observed {log of `ticket` up to 4}
//!  5    B   fence               B has acquired that
//!  6    B   load part           the log says that A before 2 is over, so this is no race
//! ```
//!
//! A barrier shares among its threads what each has released, observed and acquired. So one thread can take the
//! ticket for a whole threadgroup.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::need::{ALL_MEMORY, Need};

/// The bits of the index of a thread in its threadgroup.
pub(super) const THREAD_BITS: u32 = 10;

/// What a fence, or an atomic operation, orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ordering {
    pub acquires: bool,
    pub releases: bool,
    /// Whether its scope is the device, rather than the threadgroup.
    pub spans_device: bool,
}

/// A thread of the grid: the number of its threadgroup, then its index in that.
pub(super) type Thread = u64;

/// The place of an atomic operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    pub object: usize,
    pub offset: usize,
    /// In threadgroup memory, the number of the threadgroup; otherwise 0.
    pub threadgroup: u64,
}

/// What an atomic operation does with its word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AtomicAccess {
    pub reads: bool,
    pub writes: bool,
}

/// A set of accesses, of which a view knows those before some time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Source {
    Thread(Thread),
    /// Only the atomic ones. The operation that publishes a release comes after its fence.
    Atomics(Thread),
    /// A group is named by its first thread.
    Simdgroup(Thread),
    Threadgroup(Thread),
    /// Whatever was published to the log with this index.
    Log(usize),
}

/// For each source, the time before which its accesses are known to be over.
type View = BTreeMap<Source, u64>;

fn raise(view: &mut View, source: Source, time: u64) {
    let known = view.entry(source).or_default();
    *known = time.max(*known);
}

fn join(view: &mut View, other: &View) {
    for (&source, &time) in other {
        raise(view, source, time);
    }
}

/// At the time `published`, the accesses of a source before the time `before` were released.
#[derive(Clone, Copy, Debug)]
struct Entry {
    published: u64,
    before: u64,
}

#[derive(Debug, Default)]
struct Log {
    /// Both times ascend in the entries of each source.
    entries: FxHashMap<Source, Vec<Entry>>,
    /// The other logs that its publishers knew.
    inherited: View,
}

impl Log {
    fn publish(&mut self, view: &View, now: u64) {
        for (&source, &before) in view {
            if let Source::Log(_) = source {
                raise(&mut self.inherited, source, before);
                continue;
            }
            let entries = self.entries.entry(source).or_default();
            if entries.last().is_none_or(|last| last.before < before) {
                entries.push(Entry { published: now, before });
            }
        }
    }

    /// The time before which the accesses of a source are over, for a thread that knows the log up to `known`.
    fn covers(&self, source: Source, known: u64) -> u64 {
        let Some(entries) = self.entries.get(&source) else { return 0 };
        let visible = &entries[..entries.partition_point(|entry| entry.published <= known)];
        visible.last().map_or(0, |entry| entry.before)
    }
}

/// What one thread knows.
#[derive(Clone, Debug, Default)]
struct Views {
    /// What its next atomic write publishes.
    released: View,
    /// What its next acquiring fence acquires.
    observed: View,
    /// What happens before its accesses.
    acquired: View,
}

/// What a log belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Owner {
    Word(Word),
    Barrier(Source),
}

/// The synchronisation of one kind of memory at one scope.
#[derive(Debug)]
struct Domain {
    need: Need,
    /// A domain that spans the device ignores fences whose scope is a threadgroup. The other kind orders only the
    /// threads of one threadgroup.
    spans_device: bool,
    threads: FxHashMap<Thread, Views>,
    logs: Vec<Log>,
    owners: FxHashMap<Owner, usize>,
    /// How many entries of views its atomic operations have read.
    work: u64,
}

impl Domain {
    fn new(need: Need, spans_device: bool) -> Self {
        Self {
            need,
            spans_device,
            threads: FxHashMap::default(),
            logs: Vec::new(),
            owners: FxHashMap::default(),
            work: 0,
        }
    }

    fn log_of(&mut self, owner: Owner) -> usize {
        *self.owners.entry(owner).or_insert_with(|| {
            self.logs.push(Log::default());
            self.logs.len() - 1
        })
    }

    /// What a thread learns when it reads a log now.
    fn view_of(&self, log: usize, now: u64) -> View {
        let mut view = self.logs[log].inherited.clone();
        view.insert(Source::Log(log), now);
        view
    }

    fn update(&mut self, thread: Thread, word: Word, AtomicAccess { reads, writes }: AtomicAccess, now: u64) {
        let owner = Owner::Word(word);
        if !reads {
            // A store ends the release sequence, which a read-modify-write continues.
            self.owners.remove(&owner);
        }
        if writes && self.threads.get(&thread).is_some_and(|views| !views.released.is_empty()) {
            let log = self.log_of(owner);
            self.logs[log].publish(&self.threads[&thread].released, now);
            self.logs[log].publish(&View::from([(Source::Atomics(thread), now)]), now);
        }
        if reads && let Some(&log) = self.owners.get(&owner) {
            let view = self.view_of(log, now);
            self.work += view.len() as u64;
            join(&mut self.threads.entry(thread).or_default().observed, &view);
        }
    }

    /// Gives each thread that passes a barrier what all of them know.
    fn share(&mut self, group: Source, threads: Range<Thread>, now: u64) {
        let members: Vec<Views> = threads.clone().filter_map(|thread| self.threads.remove(&thread)).collect();
        if members.is_empty() {
            return;
        }
        let mut shared = Views::default();
        for views in &members {
            join(&mut shared.observed, &views.observed);
            join(&mut shared.acquired, &views.acquired);
        }
        // Their releases go into a log, so that the view that each of them keeps stays short.
        if members.iter().any(|views| !views.released.is_empty()) {
            let log = self.log_of(Owner::Barrier(group));
            for views in &members {
                self.logs[log].publish(&views.released, now);
            }
            shared.released = self.view_of(log, now);
        }
        self.threads.extend(threads.map(|thread| (thread, shared.clone())));
    }

    fn has_acquired(&self, thread: Thread, sources: &[Source], time: u64) -> bool {
        let Some(views) = self.threads.get(&thread) else { return false };
        // A thread acquires only through atomic words and barriers, so all that it knows of others is in logs.
        views.acquired.iter().any(|(&known, &until)| match known {
            Source::Log(log) => sources.iter().any(|&source| time < self.logs[log].covers(source, until)),
            _ => false,
        })
    }
}

/// The order among the accesses of one interleaved run.
#[derive(Debug)]
pub(crate) struct Causality {
    pub(super) now: u64,
    /// The number of the threadgroup that runs.
    pub threadgroup: u64,
    /// Names the step that runs; never 0.
    pub step: u64,
    simd_width: u64,
    /// The time of the last barrier of each simdgroup and threadgroup, for each [`Need`].
    barriers: FxHashMap<(Source, Need), u64>,
    /// Empty until something is released.
    domains: Vec<Domain>,
}

impl Causality {
    pub fn new(simd_width: u32) -> Self {
        Self {
            now: 1,
            threadgroup: 0,
            step: 1,
            simd_width: simd_width.into(),
            barriers: FxHashMap::default(),
            domains: Vec::new(),
        }
    }

    /// The time that following releases has taken, in units of fuel. Each handover of a lock makes the views longer.
    pub fn work(&self) -> u64 {
        self.domains.iter().map(|domain| domain.work).sum()
    }

    /// The thread with this index in the threadgroup that runs.
    pub(super) fn thread(&self, index: u64) -> Thread {
        self.threadgroup << THREAD_BITS | index
    }

    /// The simdgroup and the threadgroup of a thread.
    fn groups_of(&self, thread: Thread) -> [Source; 2] {
        let first_of_simdgroup = thread - thread % self.simd_width;
        let first_of_threadgroup = thread - thread % (1 << THREAD_BITS);
        [Source::Simdgroup(first_of_simdgroup), Source::Threadgroup(first_of_threadgroup)]
    }

    fn last_barrier(&self, group: Source, need: Need) -> u64 {
        self.barriers.get(&(group, need)).copied().unwrap_or(0)
    }

    pub fn pass_threadgroup_barrier(&mut self, count: u32, flags: u64) {
        let first = self.thread(0);
        self.pass(Source::Threadgroup(first), first..first + u64::from(count), flags);
    }

    pub fn pass_simdgroup_barrier(&mut self, first_thread: u32, flags: u64) {
        let first = self.thread(first_thread.into());
        self.pass(Source::Simdgroup(first), first..first + self.simd_width, flags);
    }

    fn pass(&mut self, group: Source, threads: Range<Thread>, flags: u64) {
        self.now += 1;
        for need in Need::ALL.into_iter().filter(|need| need.is_met_by_barrier(flags)) {
            self.barriers.insert((group, need), self.now);
        }
        for domain in &mut self.domains {
            domain.share(group, threads.clone(), self.now);
        }
    }

    /// A fence on the kinds of memory in `flags`, by the thread with this index.
    pub fn fence(&mut self, index: u64, flags: u64, ordering: Ordering) {
        if self.domains.is_empty() && ordering.releases {
            for need in Need::ALL {
                self.domains.push(Domain::new(need, false));
                self.domains.push(Domain::new(need, true));
            }
        }
        self.now += 1;
        let thread = self.thread(index);
        for at in 0..self.domains.len() {
            let Domain { need, spans_device, .. } = self.domains[at];
            if flags & need.flag() == 0 || (spans_device && !ordering.spans_device) {
                continue;
            }
            // A release covers the thread's own accesses, and those of its groups up to their last barriers.
            let mut past = View::from(self.groups_of(thread).map(|group| (group, self.last_barrier(group, need))));
            past.insert(Source::Thread(thread), self.now);
            let views = self.domains[at].threads.entry(thread).or_default();
            if ordering.acquires {
                join(&mut views.acquired, &std::mem::take(&mut views.observed));
            }
            if ordering.releases {
                join(&mut views.released, &past);
                join(&mut views.released, &views.acquired);
            }
        }
    }

    /// An atomic operation, which reads its word, writes it or both.
    pub fn update(&mut self, index: u64, word: Word, access: AtomicAccess, ordering: Ordering) {
        if ordering.releases {
            self.fence(index, ALL_MEMORY, Ordering { acquires: false, ..ordering });
        }
        self.now += 1;
        let thread = self.thread(index);
        for domain in &mut self.domains {
            domain.update(thread, word, access, self.now);
        }
        if ordering.acquires {
            self.fence(index, ALL_MEMORY, Ordering { releases: false, ..ordering });
        }
    }

    /// Whether a barrier that both threads passed lies between an access by `other` at `time` and now.
    pub(super) fn is_behind_barrier(&self, thread: Thread, other: Thread, time: u64, need: Need) -> bool {
        let mut groups = self.groups_of(thread).into_iter().zip(self.groups_of(other));
        groups.any(|(mine, theirs)| mine == theirs && time < self.last_barrier(mine, need))
    }

    /// Whether `thread` has acquired an access by `other` at `time`.
    pub(super) fn has_acquired(&self, thread: Thread, other: Thread, time: u64, need: Need, is_atomic: bool) -> bool {
        let [simdgroup, threadgroup] = self.groups_of(other);
        let sources: &[Source] = if is_atomic {
            &[Source::Atomics(other), Source::Thread(other), simdgroup, threadgroup]
        } else {
            &[Source::Thread(other), simdgroup, threadgroup]
        };
        let in_one_threadgroup = thread >> THREAD_BITS == other >> THREAD_BITS;
        let mut domains =
            self.domains.iter().filter(|domain| domain.need == need && (domain.spans_device || in_one_threadgroup));
        domains.any(|domain| domain.has_acquired(thread, sources, time))
    }
}
