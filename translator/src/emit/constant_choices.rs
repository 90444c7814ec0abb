//! Finds the floats that a driver may see as a choice between -0 and 1, or between -0 and -1.
//!
//! NVIDIA's driver takes such a choice for a conversion of its condition, and so gives +0. It first inlines calls and
//! moves operations with constants into the arms of a choice. So `-float(c)` is one, and so is a bfloat that is chosen
//! as an integer and then shifted. This file does as the driver does: it works out some constants that each value may be.

use airlift_abi::binding::SpecConstant;
use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::eval::apply;
use crate::lir::{FuncRef, Function, Functions, Node, Op, Prim, Ty, Val, Var};

const ONE: u64 = 1f32.to_bits() as u64;
pub(super) const MINUS_ONE: u64 = (-1f32).to_bits() as u64;
pub(super) const MINUS_ZERO: u64 = (-0f32).to_bits() as u64;

/// The most constants that are kept for a value. A loop's counter has no end of them.
const MAX_CONSTANTS: usize = 6;
/// Each round carries constants once round a loop, and into or out of a call.
const MAX_ROUNDS: usize = 4;

/// Constants that a value may be. It may be others too, and depend on inputs.
#[derive(Clone, Default)]
struct Constants {
    bits: SmallVec<[u64; MAX_CONSTANTS]>,
    /// Whether they have passed through a choice.
    are_chosen: bool,
}

impl Constants {
    fn of(bits: &[u64]) -> Self {
        Self { bits: SmallVec::from_slice(bits), are_chosen: false }
    }

    fn insert(&mut self, bits: u64) {
        if self.bits.len() < MAX_CONSTANTS && !self.bits.contains(&bits) {
            self.bits.push(bits);
        }
    }

    /// Adds those of another value, and tells whether any is new.
    fn join(&mut self, other: &Self) -> bool {
        let before = (self.bits.len(), self.are_chosen);
        for &bits in &other.bits {
            self.insert(bits);
        }
        self.are_chosen |= other.are_chosen;
        before != (self.bits.len(), self.are_chosen)
    }

    fn loses_its_zero(&self) -> bool {
        self.are_chosen
            && self.bits.contains(&MINUS_ZERO)
            && (self.bits.contains(&ONE) || self.bits.contains(&MINUS_ONE))
    }
}

/// What passes between the parts of a function, and between it and its callers.
#[derive(Clone, Default)]
struct Places {
    params: Vec<Constants>,
    vars: SecondaryMap<Var, Constants>,
}

struct Analysis<'a> {
    functions: &'a Functions,
    places: SecondaryMap<FuncRef, Places>,
    /// Those of each value of the function at hand.
    values: SecondaryMap<Val, Constants>,
    has_grown: bool,
}

/// The nodes of each function whose operands the driver must not see: those that compute such a float, or give a
/// variable one of its values.
pub(super) fn find(functions: &Functions) -> SecondaryMap<FuncRef, EntitySet<Val>> {
    let mut analysis =
        Analysis { functions, places: SecondaryMap::new(), values: SecondaryMap::new(), has_grown: true };
    for (id, function) in functions.iter() {
        analysis.places[id].params.resize(function.params.len(), Constants::default());
    }
    let mut found = SecondaryMap::<FuncRef, EntitySet<Val>>::new();
    for _ in 0..MAX_ROUNDS {
        if !std::mem::take(&mut analysis.has_grown) {
            break;
        }
        for (id, function) in functions.iter() {
            analysis.values.clear();
            function.for_each_node(&mut |value| {
                let node = &function.nodes[value];
                let constants = analysis.visit(id, function, node);
                let is_found = match node.op {
                    Op::Prim(_) => node.ty == Ty::F32 && constants.loses_its_zero(),
                    Op::Set(var) => function.vars[var] == Ty::F32 && analysis.variable(id, var).loses_its_zero(),
                    _ => false,
                };
                if is_found {
                    found[id].insert(value);
                }
                if !constants.bits.is_empty() {
                    analysis.values[value] = constants;
                }
            });
        }
    }
    found
}

impl Analysis<'_> {
    fn operand(&self, id: FuncRef, function: &Function, value: Val) -> Constants {
        match function.nodes[value].op {
            Op::Const(bits) => Constants::of(&[bits]),
            Op::Undef => Constants::of(&[0]),
            // The host may give any, so these stand for all that matter.
            Op::Spec(SpecConstant::ConstantWord { .. }) => Constants::of(&[0, 1, ONE, MINUS_ZERO]),
            Op::Param(position) => self.places[id].params[position as usize].clone(),
            _ => self.values[value].clone(),
        }
    }

    fn result(&self, callee: FuncRef, position: u32) -> Constants {
        let var = self.functions[callee].result_vars().get(position as usize);
        var.map(|&var| self.variable(callee, var)).unwrap_or_default()
    }

    /// A variable stands for a phi, which the driver may turn into a choice.
    fn variable(&self, id: FuncRef, var: Var) -> Constants {
        let constants = self.places[id].vars[var].clone();
        Constants { are_chosen: constants.are_chosen || constants.bits.len() > 1, ..constants }
    }

    /// The constants of a node's result. What it passes to a variable or a callee is noted there.
    fn visit(&mut self, id: FuncRef, function: &Function, node: &Node) -> Constants {
        if node.ty == Ty::BOOL && !matches!(node.op, Op::Call(_)) {
            return Constants::default();
        }
        match node.op {
            Op::Copy => self.operand(id, function, node.args[0]),
            Op::Get(var) => self.variable(id, var),
            Op::Set(var) => {
                let stored = self.operand(id, function, node.args[0]);
                self.has_grown |= self.places[id].vars[var].join(&stored);
                Constants::default()
            }
            Op::Call(callee) => {
                for (position, &arg) in node.args.iter().enumerate() {
                    let passed = self.operand(id, function, arg);
                    self.has_grown |= self.places[callee].params[position].join(&passed);
                }
                self.result(callee, 0)
            }
            Op::Extract(position) => match function.nodes[node.args[0]].op {
                Op::Call(callee) => self.result(callee, position),
                _ => Constants::default(),
            },
            Op::Prim(Prim::Select) => {
                let mut either = self.operand(id, function, node.args[1]);
                either.join(&self.operand(id, function, node.args[2]));
                Constants { are_chosen: true, ..either }
            }
            Op::Prim(prim) => self.fold(id, function, prim, node),
            _ => Constants::default(),
        }
    }

    /// The results of an operation for each combination of its operands' constants.
    fn fold(&self, id: FuncRef, function: &Function, prim: Prim, node: &Node) -> Constants {
        let mut results = Constants::default();
        let mut operands = [const { SmallVec::new_const() }; 3];
        for (position, bits) in operands.iter_mut().enumerate() {
            let Some(&arg) = node.args.get(position) else {
                bits.push(0);
                continue;
            };
            let constants = self.operand(id, function, arg);
            if constants.bits.is_empty() {
                return Constants::default();
            }
            results.are_chosen |= constants.are_chosen;
            *bits = constants.bits;
        }
        let operand_type = function.nodes[node.args[0]].ty;
        let mask = node.ty.all_ones();
        for &a in &operands[0] {
            for &b in &operands[1] {
                for &c in &operands[2] {
                    results.insert(apply(prim, operand_type, [a, b, c]) & mask);
                }
            }
        }
        results
    }
}
