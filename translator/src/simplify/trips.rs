//! Runs a loop's integer instructions ahead of time, to learn its trip count and how its addresses move.

use airlift_air::cfg::{Graph, LoopForest};
use airlift_air::edit;
use airlift_air::ir::{AddressSpace, BlockId, Function, Inst, InstId, Module, Op, Terminator, Type, Value};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::evaluate;
use crate::query::address::Displacement;
use crate::query::bits::{bit_mask, sign_extend};

/// A loop with one way in, one back edge, and one exit that every trip passes.
///
/// ```text
///     before -> header -> ... -> exiting -> stay -> ... -> latch -> header
///                                   |
///                                   +-> after
/// ```
///
/// Any of the blocks from `header` to `latch` may be the same.
pub(super) struct SimpleLoop {
    /// In reverse postorder, so the header comes first.
    pub blocks: Vec<BlockId>,
    pub before: BlockId,
    pub latch: BlockId,
    pub exiting: BlockId,
    pub stay: BlockId,
    pub after: BlockId,
}

impl SimpleLoop {
    /// The loop `id` of the forest, if it is simple.
    pub fn find(
        graph: &Graph,
        forest: &LoopForest,
        id: usize,
        dominates: impl Fn(usize, usize) -> bool,
    ) -> Option<Self> {
        let found = &forest.loops[id];
        let [header] = found.headers[..] else { return None };
        let mut exits = forest.exits(graph, id);
        let (exiting, after) = exits.next()?;
        if exits.next().is_some() {
            return None;
        }
        let [first, second] = graph.predecessors[header][..] else { return None };
        let (before, latch) = if forest.contains(id, first) { (second, first) } else { (first, second) };
        let [then, otherwise] = graph.successors[exiting][..] else { return None };
        let stay = if then == after { otherwise } else { then };
        let is_exit_on_every_trip = exiting == latch || dominates(exiting, latch);
        if !is_exit_on_every_trip || found.blocks[0] != header {
            return None;
        }
        Some(Self {
            blocks: found.blocks.iter().copied().map(BlockId::new).collect(),
            before: BlockId::new(before),
            latch: BlockId::new(latch),
            exiting: BlockId::new(exiting),
            stay: BlockId::new(stay),
            after: BlockId::new(after),
        })
    }

    pub fn header(&self) -> BlockId {
        self.blocks[0]
    }

    pub fn instructions<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = InstId> + 'a {
        self.blocks.iter().flat_map(|&block| function.blocks[block].insts.iter().copied())
    }

    /// How many instructions it has, terminators included.
    pub fn size(&self, function: &Function) -> usize {
        self.blocks.iter().map(|&block| function.blocks[block].insts.len() + 1).sum()
    }

    /// How often the header runs, if that is a constant of at most `most`.
    pub fn trip_count(&self, module: &Module, function: &Function, most: usize) -> Option<usize> {
        let Terminator::Branch(condition, [then, otherwise]) = function.blocks[self.exiting].terminator else {
            return None;
        };
        let mut simulation = Simulation::new(module, function, self, None);
        for trip in 1..=most {
            simulation.run_trip();
            let target = if simulation.known(condition)? != 0 { then } else { otherwise };
            if target == self.after {
                return Some(trip);
            }
        }
        None
    }

    /// Whether an access to device memory seems to move on each trip, by less than `bytes`. It is a
    /// guess, made with every value from outside the loop taken as 0.
    pub fn has_stride_below(&self, module: &Module, function: &Function, bytes: u64) -> bool {
        let mut addresses = Vec::new();
        for inst in self.instructions(function).map(|id| &function.insts[id]) {
            if let Op::Load { .. } | Op::Store { .. } = inst.op
                // The pointer is the last operand of both.
                && let Some(&pointer) = inst.args.last()
                && module.types[module.type_of(function, pointer)] == Type::Pointer(AddressSpace::DEVICE)
            {
                addresses.push(pointer);
            }
        }
        if addresses.is_empty() {
            return false;
        }
        let mut simulation = Simulation::new(module, function, self, Some(0));
        simulation.run_trip();
        let on_first_trip: Vec<Option<u64>> = addresses.iter().map(|&address| simulation.known(address)).collect();
        simulation.run_trip();
        addresses.iter().zip(on_first_trip).any(|(&address, first)| {
            let (Some(first), Some(second)) = (first, simulation.known(address)) else { return false };
            let stride = (second.wrapping_sub(first) as i64).unsigned_abs();
            (1..bytes).contains(&stride)
        })
    }
}

/// The values of a loop on one trip after another.
///
/// It evaluates every block on every trip, whichever way the branches inside the loop go. That is sound because a
/// value gets out of a branch only through a phi, and all phis but the header's are unknown.
struct Simulation<'a> {
    module: &'a Module,
    function: &'a Function,
    simple_loop: &'a SimpleLoop,
    /// The latest value of each instruction of the loop, if it is known.
    values: FxHashMap<InstId, Option<u64>>,
    /// What a value from outside the loop is taken to be, unless it is a constant.
    assumed: Option<u64>,
    /// The block from which the next trip enters the header.
    from: BlockId,
}

impl<'a> Simulation<'a> {
    fn new(module: &'a Module, function: &'a Function, simple_loop: &'a SimpleLoop, assumed: Option<u64>) -> Self {
        let values = simple_loop.instructions(function).map(|id| (id, None)).collect();
        Self { module, function, simple_loop, values, assumed, from: simple_loop.before }
    }

    fn known(&self, value: Value) -> Option<u64> {
        match value {
            Value::Inst(id) => self.values.get(&id).copied().unwrap_or(self.assumed),
            Value::Const(_) | Value::Param(_) => self.module.constants.bits(value).or(self.assumed),
        }
    }

    fn run_trip(&mut self) {
        let function = self.function;
        let header = self.simple_loop.header();
        let phis = &function.blocks[header].insts[..edit::phi_count(function, header)];
        // All phis read their inputs before any of them changes, since one may feed another.
        let input = |phi: InstId| self.known(edit::incoming(&function.insts[phi], self.from)?);
        let inputs: Vec<(InstId, Option<u64>)> = phis.iter().map(|&phi| (phi, input(phi))).collect();
        self.values.extend(inputs);
        for id in self.simple_loop.instructions(function).skip(phis.len()) {
            self.values.insert(id, self.result(&function.insts[id]));
        }
        self.from = self.simple_loop.latch;
    }

    fn result(&self, inst: &Inst) -> Option<u64> {
        let module = self.module;
        match inst.op {
            Op::Gep { source, .. } => {
                let base = self.known(inst.args[0])?;
                let Displacement { bytes, terms } = Displacement::of(module, source, &inst.args[1..]);
                let mut address = base.wrapping_add_signed(bytes);
                for (index, stride) in terms {
                    let width = module.types.scalar_bits(module.type_of(self.function, index))?;
                    let count = sign_extend(self.known(index)?, width) as u64;
                    address = address.wrapping_add(count.wrapping_mul(stride));
                }
                Some(address)
            }
            Op::Select => self.known(if self.known(inst.args[0])? != 0 { inst.args[1] } else { inst.args[2] }),
            _ => {
                let bits = evaluate::integer(module, self.function, inst, |value| self.known(value))?;
                Some(bits & bit_mask(module.types.scalar_bits(inst.ty)?))
            }
        }
    }
}
