//! Statements: each writes a few instructions or a whole construct, and leaves its results in scope.

mod addresses;
mod async_copies;
mod atomics;
mod barriers;
mod constants;
mod contention;
mod copies;
mod float;
mod flow;
mod globals;
mod graph;
mod helpers;
mod hints;
mod int_functions;
mod integer;
mod loops;
mod math;
mod matrix;
mod memory;
mod pointer_tables;
mod pointers;
mod simd;
mod unions;
mod vector;

use airlift_air::ir::{AddressSpace, FuncId, Function, TypeId};

use crate::features::Feature::{self, *};
use crate::state::{Access, Body, BufferArgument, Generator, Uniformity, VariableKind};

/// How deeply constructs nest.
const MAX_DEPTH: u32 = 5;
/// The fewest instructions that are worth a construct.
const MIN_CONSTRUCT: u32 = 8;
/// The most instructions that one construct is asked for, so that large modules have many.
const MAX_CONSTRUCT: u32 = 120;
/// How often a thread runs one compare-and-swap loop at most. Each run may take an iteration for every other thread.
const MAX_CONTENDED_TRIPS: u32 = 6;

#[derive(Clone, Copy)]
enum Statement<'a> {
    Simple(fn(&mut Generator<'a>)),
    /// One with other statements inside, which takes a budget of instructions.
    Nesting(fn(&mut Generator<'a>, u32)),
}

impl<'a> Generator<'a> {
    /// Writes the kernel and the helpers that it calls.
    pub fn write_kernel(&mut self) -> FuncId {
        // The size comes from the seed alone, or a fuzzer would drift towards the fastest modules.
        let budget = self.rng.seeded_range(70..240) * self.scale;
        let hash = self.in_prologue(Self::varying_word);
        self.declare(hash, VariableKind::Private);
        if self.has(EarlyReturns) {
            self.body.exit = Some(self.label());
        }
        self.scope(|this| this.statements(budget));
        if let Some(exit) = self.body.exit.take() {
            self.jump(&exit);
            self.enter(&exit);
        }
        self.read_back();
        self.store_hash_and_return();

        if self.has(UnboundBuffers) {
            let index = self.interface.next_index();
            let element = self.random_stored();
            let access = self.random_access();
            self.add_buffer_argument(BufferArgument::new(index, AddressSpace::DEVICE, element, access));
        }
        // The generator always has a body, so an empty one takes the kernel's place.
        let no_function = Body::new(Function::new(&self.module.types, "", Vec::new(), TypeId::VOID), None);
        self.finish_function(no_function)
    }

    fn random_access(&self) -> Access {
        if self.rng.one_in(2) { Access::ReadWrite } else { Access::Read }
    }

    /// Writes at least one statement, and about `budget` instructions.
    fn statements(&mut self, budget: u32) {
        let goal = self.instructions + budget.max(1);
        while self.instructions < goal {
            let before = self.instructions;
            let left = goal - before;
            match self.rng.weighted(&self.menu(left)) {
                Statement::Simple(write) => write(self),
                Statement::Nesting(write) => write(self, self.rng.range(left / 4..=left).min(MAX_CONSTRUCT)),
            }
            // A statement that found nothing to work on still counts, so that this ends.
            self.instructions = self.instructions.max(before + 1);
        }
    }

    /// Each statement that can stand here, with its weight. `left` instructions remain to be written.
    fn menu(&self, left: u32) -> Vec<(u32, Statement<'a>)> {
        use Statement::{Nesting, Simple};
        let on = |feature| self.has(feature);
        let any = |features: &[Feature]| self.features.has_any(features);
        let context = self.body.context;
        let floats = self.has_floats();
        let kernel = self.in_kernel();
        let nests = context.depth < MAX_DEPTH && left >= MIN_CONSTRUCT;
        let loops = nests && self.trips_left() >= 2;
        // Who may exchange values here: the lanes that are active, a whole simdgroup, or the whole threadgroup.
        let lanes = self.may_exchange();
        let simdgroup = lanes && context.uniformity >= Uniformity::Simdgroup;
        let threadgroup = lanes && context.uniformity == Uniformity::Threadgroup;
        let contends = kernel && on(Contention) && self.interface.has_room_for_buffers();
        // The weight of each statement, whether it can stand here, and what writes it.
        let statements = [
            (8, true, Simple(Self::int_arithmetic)),
            (3, true, Simple(Self::int_comparison)),
            (3, true, Simple(Self::selection)),
            (3, any(&[NarrowInts, WideInts, OddInts]), Simple(Self::int_cast)),
            (3, on(OddInts), Simple(Self::odd_arithmetic)),
            (8, on(IntFunctions), Simple(Self::int_function)),
            (7, floats, Simple(Self::float_arithmetic)),
            (2, floats, Simple(Self::float_comparison)),
            (4, floats, Simple(Self::float_conversion)),
            (10, kernel && on(Math), Simple(Self::float_function)),
            (4, kernel && on(Packing), Simple(Self::packing)),
            (6, any(&[Vectors, LongVectors]), Simple(Self::vector_operation)),
            (2, floats || on(Vectors), Simple(Self::reinterpretation)),
            (2, on(Aggregates), Simple(Self::aggregate_operation)),
            (1, kernel, Simple(Self::read_builtin)),
            (3, on(Hints), Simple(Self::hint)),
            (3, self.body.variables.len() > 1, Simple(Self::assignment)),
            (6, nests && on(Branches), Nesting(Self::conditional)),
            (4, nests && on(Switches), Nesting(Self::switch)),
            (7, loops && on(Loops), Nesting(Self::bounded_loop)),
            (14, !self.body.targets.is_empty() && on(Escapes), Nesting(Self::break_or_continue)),
            (3, kernel && on(EarlyReturns), Simple(Self::early_return)),
            (5, nests && on(Graphs), Nesting(Self::acyclic_graph)),
            (5, loops && on(Irreducible), Nesting(Self::cyclic_graph)),
            (6, nests && any(&[Helpers, PointerHelpers, PaddedByValue]), Nesting(Self::helper_call)),
            (9, true, Simple(Self::access)),
            (3, true, Simple(Self::neighbouring_accesses)),
            (3, loops && on(Loops), Simple(Self::array_loop)),
            (7, on(MixedViews), Simple(Self::view)),
            (6, on(Copies), Simple(Self::copy)),
            (2, true, Simple(Self::derive_pointer)),
            (6, on(PointerChoices), Simple(Self::pointer_choice)),
            (4, on(StagedPointers), Simple(Self::staged_pointer)),
            (4, any(&[PointerToInt, IntToPointer]), Simple(Self::pointer_cast)),
            (3, on(NullPointers), Simple(Self::nullable_pointer)),
            (5, kernel && on(ArgumentBuffers), Simple(Self::argument_buffer)),
            (4, kernel && on(StoredPointers), Simple(Self::stored_pointer)),
            (5, any(&[ZeroedNulls, CopiedPointers, PointerPieces]), Simple(Self::pointer_table_operation)),
            (4, any(&[PointerPieces, FarPointers, AddressArithmetic]), Simple(Self::carried_pointer)),
            (3, on(FarPointers), Simple(Self::far_comparison)),
            (1, on(FarPointers), Simple(Self::biased_tables)),
            (2, on(AddressArithmetic), Simple(Self::address_comparison)),
            (5, nests && any(&[PointerUnions, NumberUnions]), Nesting(Self::tagged_union)),
            (2, on(LargeTables) && !self.has_large_table, Simple(Self::large_table)),
            (3, kernel && on(Constructors) && self.interface.constructed.is_none(), Simple(Self::constructed_variable)),
            (12, simdgroup && on(Barriers), Simple(Self::barrier)),
            (10, lanes && any(&[Simd, Quads]), Simple(Self::simd_operation)),
            (12, kernel && simdgroup && on(Matrices), Simple(Self::matrix_product)),
            (10, kernel && simdgroup && on(AsyncCopies), Simple(Self::async_copy)),
            (5, kernel && any(&[Atomics, FloatAtomics, WideAtomics, OrderedAtomics]), Simple(Self::shared_atomic)),
            (4, on(Atomics), Simple(Self::own_atomic)),
            (2, kernel && threadgroup && on(Atomics), Simple(Self::threadgroup_atomic)),
            (2, contends && context.trips <= MAX_CONTENDED_TRIPS, Simple(Self::exchange_loop)),
            (1, contends && lanes && context.trips == 1 && self.has_coherence(), Simple(Self::last_thread_finishes)),
            (3, kernel && on(FunctionConstants), Simple(Self::read_constant)),
            (2, kernel && on(FunctionConstants), Simple(Self::optional_argument)),
        ];
        let allowed = statements.into_iter().filter(|&(_, is_allowed, _)| is_allowed);
        allowed.map(|(weight, _, statement)| (weight, statement)).collect()
    }
}
