//! What a pointer means, and which objects an access through it may reach.
//!
//! A pointer is a 64-bit number: the base of an object plus an offset. Its bytes may go anywhere that
//! bytes can. An access finds its object by testing the address against each *candidate*, so the program is right
//! with every object as a candidate. That is `pointers=dynamic`. The analysis only leaves candidates out.
//!
//! # Invariant
//!
//! In any run without undefined behaviour, the object that an access touches is among its candidates.
//!
//! It holds because the bytes of an address can travel in only two ways:
//!
//! - By an operation that the analysis models: a copy of bytes, in registers or through memory, or the addition of
//!   an offset. The result then lists the object among its [`Targets`].
//! - By any other operation. The object has then *escaped*, and the result is a *number*.
//!
//! Whatever comes from the host is a number too. A pointer that may be a number is unknown: its candidates are all
//! escaped objects and any device address. So an empty set of candidates means that the pointer can only be null or
//! undefined.
//!
//! Two rules of the language are relied on. A constant offset does not lead from one object into another, and nor does
//! a `getelementptr` whose indices depend on no address of this function. And an access stays in its own address space, unless the module has an `addrspacecast`.

mod accesses;
mod arithmetic;
mod constants;
mod exposure;
mod flow;
mod intrinsics;
mod members;
mod memory;
mod offsets;
mod ranges;
mod siblings;
mod slots;
mod targets;

pub(crate) use intrinsics::{accessed_operands, compares_operands};
pub(crate) use targets::Candidates;

use airlift_air::ir::{AddressSpace, CastOp, ConstId, ConstantKind, Function, InstId, Module, Op, Value};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::lir::ObjectId;
use crate::resources::Objects;
use offsets::Offsets;
use slots::Facts;
use targets::{Places, Targets};

/// What is known about the pointers of one function.
pub(crate) struct PointsTo {
    /// The object that each alloca makes.
    pub allocas: SecondaryMap<InstId, Option<ObjectId>>,
    /// The constant operands of the function.
    constants: Vec<ConstId>,
    /// `None` if the analysis is off, which makes every pointer unknown.
    values: Option<Values>,
    /// The candidates of an unknown pointer, in rising order.
    escaped: Vec<ObjectId>,
    spaces_mix: bool,
    /// Why the function needs device addresses, if it does.
    pub needs_addresses: Option<&'static str>,
}

/// The facts about each value. A value without an entry is a number.
struct Values {
    /// For each instruction that has facts, their place in `of_insts`. Most have none, and facts are large.
    places: SecondaryMap<InstId, Option<u32>>,
    of_insts: Vec<Facts>,
    params: Vec<Facts>,
    constants: FxHashMap<ConstId, Facts>,
}

impl Values {
    fn of(&self, value: Value) -> Option<&Facts> {
        match value {
            Value::Inst(id) => Some(&self.of_insts[self.places[id]? as usize]),
            Value::Param(index) => self.params.get(index as usize),
            Value::Const(id) => self.constants.get(&id),
        }
    }
}

impl PointsTo {
    /// What holds without the analysis. It adds the function's allocas to `objects`.
    pub fn unknown(module: &Module, function: &Function, objects: &mut Objects, is_entry: bool) -> Result<Self> {
        let constants = constants::operands(function);
        let mut escaped = constants::globals_in_reach(module, &constants, objects)?;
        let mut allocas = SecondaryMap::new();
        let mut spaces_mix = module
            .constants
            .iter()
            .any(|(_, constant)| matches!(constant.kind, ConstantKind::Expr(Op::Cast(CastOp::AddrSpaceCast), _)));
        for (id, inst) in function.instructions() {
            spaces_mix |= inst.op == Op::Cast(CastOp::AddrSpaceCast);
            if let Op::Alloca { ty, align } = inst.op {
                allocas[id] = Some(objects.alloca(module, ty, align)?);
                escaped.extend(allocas[id]);
            }
        }
        if is_entry {
            escaped.extend(objects.of_arguments());
        }
        escaped.sort_unstable();
        escaped.dedup();
        Ok(Self { allocas, constants, values: None, escaped, spaces_mix, needs_addresses: None })
    }

    /// Runs the analysis. `None` if that takes more work than `budget` allows.
    pub fn analysed(
        &self,
        module: &Module,
        function: &Function,
        objects: &Objects,
        is_entry: bool,
        budget: usize,
    ) -> Result<Option<Self>> {
        flow::analyse(flow::Subject { module, function, objects, unknown: self, is_entry }, budget)
    }

    /// Decides from the kinds of the function's instructions alone whether it needs device addresses.
    pub fn without_analysis(self, module: &Module, function: &Function) -> Self {
        Self { needs_addresses: exposure::without_analysis(module, function, self.spaces_mix), ..self }
    }

    fn targets(&self, pointer: Value) -> &Targets {
        let facts = self.values.as_ref().and_then(|values| values.of(pointer));
        facts.map_or(&targets::NUMBER, |facts| facts.slot(0))
    }

    /// The one object that a pointer is in whenever it is in any.
    pub fn only(&self, pointer: Value) -> Option<ObjectId> {
        self.targets(pointer).only()
    }

    /// Whether a texture or sampler may be one that the host has put in a buffer.
    pub fn may_be_resident(&self, handle: Value) -> bool {
        self.targets(handle).resident
    }

    /// The objects that a pointer of this address space may be in.
    pub fn candidates(&self, objects: &Objects, pointer: Value, space: AddressSpace) -> Candidates {
        resolve(objects, self.targets(pointer), space, &self.escaped, self.spaces_mix)
    }
}

/// Device and constant pointers reach the same memory.
fn is_global_space(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::DEVICE | AddressSpace::CONSTANT)
}

fn resolve(
    objects: &Objects,
    targets: &Targets,
    space: AddressSpace,
    escaped: &[ObjectId],
    spaces_mix: bool,
) -> Candidates {
    let reaches = |other| spaces_mix || other == space || (is_global_space(other) && is_global_space(space));
    let in_space = |object: ObjectId| reaches(objects.table[object].space);
    let mut found = Candidates::from(Places::from_slice(&targets.places));
    found.places.retain(|place| in_space(place.0));
    if targets.is_unknown() {
        for object in escaped.iter().copied().chain([ObjectId::ADDRESSES]).filter(|&object| in_space(object)) {
            found.insert(object, Offsets::ANY);
        }
    }
    // Such an access is undefined in Metal. It still has a plain meaning, which is better than none.
    if found.places.is_empty() {
        return targets.places.clone().into();
    }
    found
}
