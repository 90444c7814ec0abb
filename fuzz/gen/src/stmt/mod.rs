//! Statements: each writes a few instructions or a whole construct, and leaves its results in scope.

mod atomics;
mod constants;
mod copies;
mod float;
mod flow;
mod graph;
mod helpers;
mod integer;
mod matrix;
mod memory;
mod pointers;
mod simd;
mod vector;

pub(crate) use atomics::SharedCells;
pub(crate) use constants::FunctionConstant;
pub(crate) use helpers::Helper;

use airlift_air::ir::{Terminator, TypeId};

use crate::Feature::{self, *};
use crate::body::{Agreement, Kind};
use crate::builder::Generator;
use crate::interface::BufferArgument;

/// How deeply constructs nest.
const MAX_DEPTH: u32 = 5;
/// The most instructions that one construct is asked for, so that large modules have many.
const MAX_CONSTRUCT: u32 = 120;

#[derive(Clone, Copy)]
enum Statement<'a> {
    Simple(fn(&mut Generator<'a>)),
    /// One with other statements inside, which takes a budget of instructions.
    Nesting(fn(&mut Generator<'a>, u32)),
}

impl<'a> Generator<'a> {
    pub fn kernel_body(&mut self, budget: u32) {
        let hash = self.in_prologue(Self::varying);
        self.declare(hash, Kind::Private);
        let exit = self.has(EarlyReturns).then(|| self.label());
        self.body.exit.clone_from(&exit);
        self.scope(|this| this.statements(budget));
        if let Some(exit) = exit {
            self.jump(&exit);
            self.enter(&exit);
        }
        self.read_back();
        self.store_hash_and_return();
        if self.has(UnboundBuffers) {
            let (index, element) = (self.interface.next_index(), self.draw_stored());
            let space = airlift_air::ir::AddressSpace::DEVICE;
            self.add_buffer_argument(BufferArgument::new(index, space, element, self.rng.one_in(2)));
        }
    }

    fn store_hash_and_return(&mut self) {
        let slot = self.output_slot(TypeId::I32);
        self.store(self.body.variables[0].value, slot);
        self.terminate(Terminator::Return(None), &[]);
    }

    /// Writes at least one statement, and about `budget` instructions.
    pub fn statements(&mut self, budget: u32) {
        let goal = self.spent + budget.max(1);
        while self.spent < goal {
            let (left, before) = (goal - self.spent, self.spent);
            match self.rng.weighted(&self.menu(left)) {
                Statement::Simple(write) => write(self),
                Statement::Nesting(write) => write(self, self.rng.range(left / 4..=left).min(MAX_CONSTRUCT)),
            }
            // A statement that found nothing to work on still counts, so that this ends.
            self.spent = self.spent.max(before + 1);
        }
    }

    /// Each statement, with a weight of 0 if it cannot stand here.
    fn menu(&self, left: u32) -> [(u32, Statement<'a>); 46] {
        use Statement::{Nesting, Simple};
        let context = self.body.context;
        let on = |feature, weight| self.weight(feature, weight);
        let any = |features: &[Feature], weight| if features.iter().any(|&it| self.has(it)) { weight } else { 0 };
        let floats = u32::from(self.has_floats());
        let kernel = u32::from(self.in_kernel());
        let nests = u32::from(context.depth < MAX_DEPTH && left >= 8);
        let loops = nests * u32::from(self.trips_left() >= 2);
        let exchanges = u32::from(context.converges && self.exchanges_left > 0);
        let simdgroup = exchanges * u32::from(context.agreement >= Agreement::Simdgroup);
        let threadgroup = exchanges * u32::from(context.agreement == Agreement::Threadgroup);
        [
            (8, Simple(Self::int_arithmetic)),
            (3, Simple(Self::int_comparison)),
            (3, Simple(Self::selection)),
            (any(&[NarrowInts, WideInts, OddInts], 3), Simple(Self::int_cast)),
            (on(OddInts, 3), Simple(Self::odd_arithmetic)),
            (on(IntFunctions, 8), Simple(Self::int_function)),
            (floats * 7, Simple(Self::float_arithmetic)),
            (floats * 2, Simple(Self::float_comparison)),
            (floats * 4, Simple(Self::float_conversion)),
            (kernel * on(Math, 10), Simple(Self::float_function)),
            (kernel * on(Packing, 4), Simple(Self::packing)),
            (any(&[Vectors, LongVectors], 6), Simple(Self::vector_operation)),
            (any(&[Vectors, Floats, Halves, BFloats], 2), Simple(Self::reinterpretation)),
            (on(Aggregates, 2), Simple(Self::aggregate_operation)),
            (kernel, Simple(Self::read_builtin)),
            (on(Hints, 3), Simple(Self::hint)),
            (3 * u32::from(self.body.variables.len() > 1), Simple(Self::assignment)),
            (nests * on(Branches, 6), Nesting(Self::conditional)),
            (nests * on(Switches, 4), Nesting(Self::switch)),
            (loops * on(Loops, 7), Nesting(Self::repetition)),
            (u32::from(!self.body.targets.is_empty()) * on(Escapes, 14), Nesting(Self::escape)),
            (kernel * on(EarlyReturns, 3), Simple(Self::early_return)),
            (nests * on(Graphs, 5), Nesting(Self::acyclic_graph)),
            (loops * on(Irreducible, 5), Nesting(Self::cyclic_graph)),
            (nests * any(&[Helpers, PointerHelpers], 6), Nesting(Self::helper_call)),
            (9, Simple(Self::access)),
            (3, Simple(Self::neighbouring_accesses)),
            (loops * on(Loops, 3), Simple(Self::array_loop)),
            (on(MixedViews, 7), Simple(Self::view)),
            (on(Copies, 6), Simple(Self::copy)),
            (2, Simple(Self::derive_pointer)),
            (on(PointerChoices, 6), Simple(Self::pointer_choice)),
            (on(StagedPointers, 4), Simple(Self::staged_pointer)),
            (any(&[PointerToInt, IntToPointer], 4), Simple(Self::pointer_cast)),
            (on(NullPointers, 3), Simple(Self::nullable_pointer)),
            (kernel * on(ArgumentBuffers, 5), Simple(Self::argument_buffer)),
            (kernel * on(StoredPointers, 4), Simple(Self::stored_pointer)),
            (simdgroup * on(Barriers, 12), Simple(Self::barrier)),
            (exchanges * any(&[Simd, Quads], 10), Simple(Self::simd_operation)),
            (kernel * simdgroup * on(Matrices, 12), Simple(Self::matrix_product)),
            (kernel * simdgroup * on(AsyncCopies, 10), Simple(Self::async_copy)),
            (kernel * any(&[Atomics, FloatAtomics, WideAtomics], 5), Simple(Self::shared_atomic)),
            (on(Atomics, 4), Simple(Self::own_atomic)),
            (kernel * threadgroup * on(Atomics, 2), Simple(Self::threadgroup_atomic)),
            (kernel * on(FunctionConstants, 3), Simple(Self::read_constant)),
            (kernel * on(FunctionConstants, 2), Simple(Self::optional_argument)),
        ]
    }
}
