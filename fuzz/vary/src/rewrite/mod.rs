//! The rewrites that are our own.
//!
//! Each takes a few places at random. `sites` lists the places, and a `cursor` adds code at one. What it adds often
//! depends on the `inputs`, in ways that are `opaque` to a compiler.

mod addresses;
mod calls;
mod cursor;
mod flow;
mod inputs;
mod memory;
mod opaque;
mod run;
mod scope;
mod sites;
mod step;

use airdiff_gen::FuzzRng;
use airlift_air::entry::Entry;
use airlift_air::ir::{Module, Value};

use self::cursor::Cursor;
use self::sites::Kind;
use self::step::Step;
use crate::reach;

/// A rewrite takes at most one place for each so many instructions, and no more than [`MAX_PLACES`]. Each place adds
/// dozens of instructions, which a driver has to compile.
const INSTRUCTIONS_PER_PLACE: usize = 8;
const MAX_PLACES: usize = 16;

/// A way to change a function that keeps its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rewrite {
    /// A value is copied from one local variable to another, in pieces of any size.
    Pieces,
    /// An integer or a pointer is cut up by shifts and stored, or loaded in parts and joined by shifts.
    Shifts,
    /// A value passes through a variable that also holds numbers, and pointers into other address spaces.
    Union,
    /// A value is copied by `memcpy`, or by a `memmove` that overlaps.
    Copy,
    /// A value is passed in the padding of a `byval` struct.
    Byval,
    /// A value is put in a table of `memset` zeros, at an index that depends on an input.
    Table,
    /// A pointer is moved far outside its object, and back.
    Far,
    /// An address is rebuilt, as an integer, from its difference to another object's.
    Difference,
    /// The same, as an offset from that other object or from null.
    Relative,
    /// A branch that is never taken leads to code that would do harm.
    Dead,
    /// Some instructions are put in a loop that never repeats.
    Once,
    /// Some instructions are copied into both arms of a branch on an input.
    Twin,
    /// Some instructions become a helper function.
    Outline,
    /// The whole body of a function becomes a helper.
    Wrap,
    /// A helper is inlined into one of its callers.
    Inline,
}

impl Rewrite {
    /// Every rewrite.
    pub const ALL: [Self; 15] = [
        Self::Pieces,
        Self::Shifts,
        Self::Union,
        Self::Copy,
        Self::Byval,
        Self::Table,
        Self::Far,
        Self::Difference,
        Self::Relative,
        Self::Dead,
        Self::Once,
        Self::Twin,
        Self::Outline,
        Self::Wrap,
        Self::Inline,
    ];

    /// Its name among a variant's steps.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether each pointer is still derived from its own object, as LLVM's passes assume.
    pub(crate) fn keeps_provenance(self) -> bool {
        self != Self::Relative
    }

    /// Rewrites some places of an entry point and its helpers, and returns how many.
    pub(crate) fn apply(self, module: &mut Module, entry: &Entry, rng: &FuzzRng<'_>) -> usize {
        let functions = reach::editable(module, entry.function);
        let size: usize = functions.iter().map(|&id| module.functions[id].size()).sum();
        let places = 1 + rng.index(size.div_ceil(INSTRUCTIONS_PER_PLACE).clamp(1, MAX_PLACES));
        let mut step = Step::new(module, entry, functions, rng);
        match self {
            Self::Pieces => operands(&mut step, places, Kind::Divisible, memory::pieces),
            Self::Shifts => operands(&mut step, places, Kind::Word, memory::shifts),
            Self::Union => operands(&mut step, places, Kind::Storable, memory::union),
            Self::Copy => operands(&mut step, places, Kind::Storable, memory::copy),
            Self::Byval => operands(&mut step, places, Kind::Storable, memory::byval),
            Self::Table => operands(&mut step, places, Kind::Storable, memory::table),
            Self::Far => operands(&mut step, places, Kind::Address, addresses::far),
            Self::Difference => operands(&mut step, places, Kind::Address, addresses::difference),
            Self::Relative => operands(&mut step, places, Kind::Address, addresses::relative),
            Self::Dead => operands(&mut step, places, Kind::Any, flow::dead_branch),
            Self::Once => runs(&mut step, places, sites::can_repeat, flow::once),
            Self::Twin => runs(&mut step, places, sites::can_diverge, flow::twin),
            Self::Outline => runs(&mut step, places, sites::can_move, calls::outline),
            Self::Wrap => calls::wrap(&mut step),
            Self::Inline => (0..places).take_while(|_| calls::inline(&mut step)).count(),
        }
    }
}

/// Replaces operands of some kind, each by the equal value that `detour` computes.
fn operands(
    step: &mut Step<'_, '_>,
    places: usize,
    kind: Kind,
    detour: fn(&mut Cursor<'_, '_, '_>, Value) -> Value,
) -> usize {
    for done in 0..places {
        let Some((site, position)) = sites::operand(step, kind) else { return done };
        let mut cursor = Cursor::open(step, site);
        let user = cursor.rest[0];
        let value = cursor.function.insts[user].args[position];
        cursor.function.insts[user].args[position] = detour(&mut cursor, value);
        cursor.close();
    }
    places
}

/// Hands runs of suitable instructions to `edit`, which is told how many of those after the cursor are its own.
fn runs(step: &mut Step<'_, '_>, places: usize, suits: sites::Test, edit: fn(&mut Cursor<'_, '_, '_>, usize)) -> usize {
    for done in 0..places {
        let Some((site, length)) = sites::run(step, suits) else { return done };
        let mut cursor = Cursor::open(step, site);
        edit(&mut cursor, length);
        cursor.close();
    }
    places
}
