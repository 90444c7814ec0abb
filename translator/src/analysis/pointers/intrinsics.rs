//! What calls do to addresses and to memory.

use airlift_air::intrinsic::{AtomicOp, Intrinsic, MathOp, MatrixOp, SimdOp};
use airlift_air::ir::{FuncId, Inst, Module, Op, Type, Value};

use super::flow::Search;
use super::memory::Span;
use super::offsets::Offsets;
use super::siblings::have_one_source;
use super::slots::{Facts, Slot};
use super::{Candidates, Targets, exposure};
use crate::lir::{ObjectId, ObjectKind};

/// A longer copy is followed a cell at a time.
const MAX_COPY_BY_WORDS: u64 = 1024;
/// A `memmove` of up to this many bytes loads them all before it stores any.
const MAX_UNDIRECTED_MOVE: u64 = 64;
const POINTER_BYTES: u64 = 8;
const TO_THE_END: Slot = Slot { offset: 0, length: Span::UNBOUNDED };

/// The positions of the operands through which an instruction reads or writes memory.
pub(crate) fn accessed_operands(module: &Module, inst: &Inst) -> &'static [usize] {
    let intrinsic = match inst.op {
        Op::Load { .. } => return &[0],
        Op::Store { .. } => return &[1],
        Op::Call(callee) => module.functions[callee].intrinsic,
        _ => None,
    };
    match intrinsic {
        Some(Intrinsic::Atomic { op: AtomicOp::CompareExchange, .. } | Intrinsic::Memcpy | Intrinsic::Memmove) => {
            &[0, 1]
        }
        Some(Intrinsic::Atomic { .. } | Intrinsic::CoherentLoad | Intrinsic::Memset) => &[0],
        Some(Intrinsic::Matrix(MatrixOp::Load(_))) => &[0],
        Some(Intrinsic::Matrix(MatrixOp::Store(_)) | Intrinsic::CoherentStore) => &[1],
        Some(Intrinsic::Math { op: MathOp::SinCos | MathOp::Modf | MathOp::Frexp, .. }) => &[1],
        Some(Intrinsic::AsyncCopy1d) => &[2, 3],
        Some(Intrinsic::AsyncCopy2d) => &[2, 6],
        _ => &[],
    }
}

/// Whether an instruction is a `memmove` that must compare its two pointers to choose a direction.
pub(crate) fn compares_operands(module: &Module, inst: &Inst) -> bool {
    matches!(inst.op, Op::Call(callee) if module.functions[callee].intrinsic == Some(Intrinsic::Memmove))
        && module.constants.bits(inst.args[2]).is_none_or(|length| length > MAX_UNDIRECTED_MOVE)
}

impl Search<'_> {
    pub(super) fn call(&mut self, callee: FuncId, inst: &Inst) -> Facts {
        let args = &inst.args[..];
        // A helper that is kept shares no memory with its caller, and lowering refuses any other call.
        let Some(intrinsic) = self.module.functions[callee].intrinsic else {
            let mut result = self.computed(args);
            result.absorb(&self.outside());
            return result.into();
        };
        match intrinsic {
            Intrinsic::CoherentLoad => return self.load(args[0], inst.ty),
            Intrinsic::CoherentStore => self.store(args[0], args[1]),
            Intrinsic::Memcpy => self.copy(args),
            Intrinsic::Memmove => {
                self.copy(args);
                // What is moved is written, so `noalias` rules out an overlap.
                let may_alias =
                    |object| matches!(self.objects.table[object].kind, ObjectKind::Buffer { no_alias: false, .. });
                if compares_operands(self.module, inst)
                    && exposure::has_two_buffers(&self.targets(args[0]), &self.targets(args[1]), may_alias)
                    && !have_one_source(self.function, args[0], args[1])
                {
                    self.need_addresses(exposure::MOVED);
                }
            }
            Intrinsic::Memset => {
                self.computed(&args[2..]);
                let length = self.module.constants.bits(args[2]).unwrap_or(Span::UNBOUNDED);
                let (to, byte) = (self.accessed(args[0]), self.targets(args[1]).scramble());
                self.write(&to, Slot { offset: 0, length }, &byte);
            }
            Intrinsic::Simd { op, .. } if moves_one_value(op) => {
                self.computed(&args[1..]);
                let mut moved = self.facts(args[0]);
                // That is what an inactive lane gives.
                moved.absorb(&Targets::null().into());
                return moved;
            }
            Intrinsic::Texture(_) => {
                let texel = self.computed(&self.numbers(args));
                self.leave(&texel);
                return self.outside().into();
            }
            Intrinsic::NullTexture | Intrinsic::NullEvent | Intrinsic::ReadSampler => return Targets::null().into(),
            Intrinsic::IsNullTexture | Intrinsic::IsConstantDefined | Intrinsic::WaitEvents => {
                return self.computed(&self.numbers(args)).into();
            }
            _ => return self.unmodelled(inst).into(),
        }
        Facts::default()
    }

    /// The operands that are no pointers.
    fn numbers(&self, args: &[Value]) -> Vec<Value> {
        args.iter().copied().filter(|&arg| !matches!(self.module.types[self.type_of(arg)], Type::Pointer(_))).collect()
    }

    /// Right for any intrinsic: it may mix all its operands with all that they point to, and store that through them.
    fn unmodelled(&mut self, inst: &Inst) -> Targets {
        let listed = accessed_operands(self.module, inst);
        let mut result = Targets::number(false);
        let mut reached = Vec::new();
        for (position, &arg) in inst.args.iter().enumerate() {
            if !listed.contains(&position) {
                result.absorb(&self.computed(&[arg]));
            }
            if let Type::Pointer(_) = self.module.types[self.type_of(arg)] {
                let candidates = self.accessed(arg);
                reached.push(match self.extent(inst) {
                    Some(length) => (candidates, Slot { offset: 0, length }),
                    None => (candidates.moved(|_| Offsets::ANY), TO_THE_END),
                });
            }
        }
        for (candidates, slot) in &reached {
            let contents = self.read(candidates, *slot);
            result.absorb(&self.as_number(&contents));
        }
        for (candidates, slot) in &reached {
            self.write(candidates, *slot, &result);
        }
        result
    }

    /// The most bytes that an intrinsic touches behind each pointer, where that is known.
    fn extent(&self, inst: &Inst) -> Option<u64> {
        let Op::Call(callee) = inst.op else { return None };
        let size = |ty| self.module.types.layout(ty).store_size;
        match self.module.functions[callee].intrinsic? {
            Intrinsic::Atomic { op: AtomicOp::Load, .. } => Some(size(inst.ty)),
            Intrinsic::Atomic { op: AtomicOp::CompareExchange, .. } => Some(size(self.type_of(inst.args[2]))),
            Intrinsic::Atomic { .. } => Some(size(self.type_of(inst.args[1]))),
            Intrinsic::Math { op: MathOp::Frexp, .. } => Some(4 * u64::from(self.module.types.elements(inst.ty).1)),
            Intrinsic::Math { .. } => Some(size(inst.ty)),
            _ => None,
        }
    }

    fn copy(&mut self, args: &[Value]) {
        self.computed(&args[2..]);
        let (to, from) = (self.accessed(args[0]), self.accessed(args[1]));
        if !self.follows_numbers {
            return;
        }
        match self.module.constants.bits(args[2]) {
            // That is a load and a store for each eight bytes.
            Some(length @ ..=MAX_COPY_BY_WORDS) => {
                for offset in (0..length).step_by(POINTER_BYTES as usize) {
                    let slot = Slot { offset, length: POINTER_BYTES.min(length - offset) };
                    let moved = self.read(&from, slot);
                    self.write(&to, slot, &moved);
                }
            }
            length => self.copy_cells(&to, &from, length.unwrap_or(Span::UNBOUNDED)),
        }
    }

    /// Moves each cell of a variable to its new place. Where that is not known, the copy mixes all that it reads.
    fn copy_cells(&mut self, to: &Candidates, from: &Candidates, length: u64) {
        let whole = Slot { offset: 0, length };
        let is_fixed = |&(object, offsets): &(ObjectId, Offsets)| {
            Some((object, offsets.exact()?)).filter(|_| !self.objects.is_buffer(object))
        };
        let fixed = |side: &Candidates| side.places.iter().map(is_fixed).collect::<Option<Vec<_>>>();
        let (Some(destinations), Some(sources)) = (fixed(to), fixed(from)) else {
            let everything = self.read(from, whole);
            return self.write(to, whole, &everything.scramble());
        };
        for (source, start) in sources {
            self.steps += self.memory.cost(source);
            for (span, targets) in self.memory.cells_in(source, Span { start: Offsets::exactly(start), length }) {
                for &(destination, at) in &destinations {
                    self.steps += 1 + self.memory.cost(destination);
                    let moved = Span { start: span.start.plus(at - start), ..span };
                    self.changed |= self.memory.write(destination, moved, &targets);
                }
            }
        }
    }
}

/// Whether the result is the first operand of some lane.
fn moves_one_value(op: SimdOp) -> bool {
    use SimdOp::{BroadcastFirst, RotateDown, RotateUp, Shuffle, ShuffleDown, ShuffleUp, ShuffleXor};
    matches!(op, Shuffle | ShuffleXor | ShuffleUp | ShuffleDown | RotateUp | RotateDown | BroadcastFirst)
}
