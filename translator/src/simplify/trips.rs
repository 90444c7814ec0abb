//! Runs a loop's integer instructions ahead of time, to learn its trip count and how its addresses move.

use airlift_air::ir::{AddressSpace, BlockId, Function, Inst, InstId, Module, Op, Terminator, Type, Value};
use rustc_hash::FxHashMap;

use super::address::{Displacement, sign_extend};
use super::{evaluate, tidy};

/// A loop with one back edge and one exit.
pub(super) struct Shape {
    /// The header comes first.
    pub blocks: Vec<BlockId>,
    pub before: BlockId,
    pub latch: BlockId,
    pub exiting: BlockId,
    /// Where the exiting block goes to stay, and to leave.
    pub stay: BlockId,
    pub after: BlockId,
}

impl Shape {
    pub fn instructions<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = InstId> + 'a {
        self.blocks.iter().flat_map(|&block| function.blocks[block].insts.iter().copied())
    }

    /// How often the header runs, if that is a constant of at most `most`.
    pub fn trips(&self, module: &Module, function: &Function, most: usize) -> Option<usize> {
        let Terminator::Branch(condition, targets) = function.blocks[self.exiting].terminator else { return None };
        let mut run = Run::new(module, function, self, None);
        for trip in 1..=most {
            run.trip();
            if targets[usize::from(run.known(condition)? == 0)] == self.after {
                return Some(trip);
            }
        }
        None
    }

    /// Whether an access to device memory seems to move by less than `bytes` on each trip. It is a
    /// guess, made with every value from outside the loop taken as 0.
    pub fn creeps(&self, module: &Module, function: &Function, bytes: u64) -> bool {
        let address = |inst: &Inst| match inst.op {
            Op::Load { .. } | Op::Store { .. } => inst.args.last().copied(),
            _ => None,
        };
        let is_device =
            |&value: &Value| module.types[module.type_of(function, value)] == Type::Pointer(AddressSpace::DEVICE);
        let addresses: Vec<_> =
            self.instructions(function).filter_map(|id| address(&function.insts[id])).filter(is_device).collect();
        if addresses.is_empty() {
            return false;
        }
        let mut run = Run::new(module, function, self, Some(0));
        let [first, second] = [(); 2].map(|()| {
            run.trip();
            addresses.iter().map(|&address| run.known(address)).collect::<Vec<_>>()
        });
        let step =
            |(first, second): (Option<u64>, Option<u64>)| Some((second?.wrapping_sub(first?) as i64).unsigned_abs());
        first.into_iter().zip(second).filter_map(step).any(|step| (1..bytes).contains(&step))
    }
}

struct Run<'a> {
    module: &'a Module,
    function: &'a Function,
    shape: &'a Shape,
    /// The latest value of each instruction of the loop.
    values: FxHashMap<InstId, Option<u64>>,
    /// What any other value that is not a constant is taken to be.
    outside: Option<u64>,
    from: BlockId,
}

impl<'a> Run<'a> {
    fn new(module: &'a Module, function: &'a Function, shape: &'a Shape, outside: Option<u64>) -> Self {
        let values = shape.instructions(function).map(|id| (id, None)).collect();
        Self { module, function, shape, values, outside, from: shape.before }
    }

    fn known(&self, value: Value) -> Option<u64> {
        match value {
            Value::Inst(id) => self.values.get(&id).copied().unwrap_or(self.outside),
            _ => self.module.constants.bits(value).or(self.outside),
        }
    }

    fn trip(&mut self) {
        let (function, header) = (self.function, self.shape.blocks[0]);
        let phis = &function.blocks[header].insts[..tidy::phi_count(function, header)];
        let input =
            |&id: &InstId| (id, tidy::incoming(&function.insts[id], self.from).and_then(|value| self.known(value)));
        let inputs: Vec<_> = phis.iter().map(input).collect();
        self.values.extend(inputs);
        self.from = self.shape.latch;
        for id in self.shape.instructions(function).skip(phis.len()) {
            self.values.insert(id, self.result(&function.insts[id]));
        }
    }

    fn result(&self, inst: &Inst) -> Option<u64> {
        let (module, types) = (self.module, &self.module.types);
        match inst.op {
            Op::Gep { source, .. } => {
                let base = self.known(inst.args[0])?;
                let Displacement { bytes, terms } = Displacement::of(module, source, &inst.args[1..]);
                terms.into_iter().try_fold(base.wrapping_add_signed(bytes), |sum, (index, stride)| {
                    let index =
                        sign_extend(self.known(index)?, types.scalar_bits(module.type_of(self.function, index))?);
                    Some(sum.wrapping_add((index as u64).wrapping_mul(stride)))
                })
            }
            Op::Select => self.known(inst.args[if self.known(inst.args[0])? == 0 { 2 } else { 1 }]),
            _ => {
                let bits = evaluate::integer(module, self.function, inst, |value| self.known(value))?;
                Some(bits & u64::MAX >> (64 - types.scalar_bits(inst.ty)?.clamp(1, 64)))
            }
        }
    }
}
