//! Which bits of each integer may be set.
//!
//! The invariant is that a bit which is said to be clear is clear whenever the value is defined. A value about which
//! nothing is recorded may have any bit of its type, so a phi, or a node from an earlier pass, is always safe.

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::lir::{Node, Op, Prim, Val};

const ANY_BITS: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Facts {
    may_be_set: u64,
    /// The low word of a `U64`, where that has also been computed in 32 bits.
    low_word: Option<Val>,
}

const NOTHING: Facts = Facts { may_be_set: ANY_BITS, low_word: None };

#[derive(Default)]
pub(super) struct KnownBits(Vec<Facts>);

impl KnownBits {
    fn facts(&self, value: Val) -> Facts {
        self.0.get(value.index()).copied().unwrap_or(NOTHING)
    }

    pub fn may_be_set(&self, nodes: &PrimaryMap<Val, Node>, value: Val) -> u64 {
        self.facts(value).may_be_set & nodes[value].ty.all_ones()
    }

    pub fn low_word(&self, value: Val) -> Option<Val> {
        self.facts(value).low_word
    }

    pub fn set_low_word(&mut self, value: Val, low_word: Val) {
        self.0[value.index()].low_word = Some(low_word);
    }

    /// Derives the facts of the newest node from those of its operands.
    pub fn add(&mut self, nodes: &PrimaryMap<Val, Node>, value: Val) {
        let may_be_set = self.of_node(nodes, &nodes[value]);
        // The nodes that the function had before this builder get no facts.
        self.0.resize(value.index(), NOTHING);
        self.0.push(Facts { may_be_set, low_word: None });
    }

    fn of_node(&self, nodes: &PrimaryMap<Val, Node>, node: &Node) -> u64 {
        // The bits that an operand may have set. Read as a number, they are also an upper bound on it.
        let arg = |position: usize| self.may_be_set(nodes, node.args[position]);
        let shift_amount = || match nodes[node.args[1]].op {
            Op::Const(amount) if amount < node.ty.bits().into() => Some(amount as u32),
            _ => None,
        };
        let common_zeros = || (arg(0) | arg(1)).trailing_zeros();
        match node.op {
            Op::Const(bits) => bits,
            Op::Load(access) if access.bytes < 4 => (1 << (8 * access.bytes)) - 1,
            Op::Prim(Prim::FloatToHalf) => 0xffff,
            Op::Prim(Prim::UMin) => bits_between(0, Some(arg(0).min(arg(1)))),
            Op::Prim(Prim::And) => arg(0) & arg(1),
            Op::Prim(Prim::Or | Prim::Xor) => arg(0) | arg(1),
            Op::Prim(Prim::Select) => arg(1) | arg(2),
            Op::Prim(Prim::Pack) => arg(0) | arg(1) << 32,
            Op::Prim(Prim::Low) => arg(0),
            Op::Prim(Prim::High) => arg(0) >> 32,
            Op::Prim(Prim::Shr) => shift_amount().map_or(ANY_BITS, |amount| arg(0) >> amount),
            Op::Prim(Prim::Shl) => shift_amount().map_or(ANY_BITS, |amount| arg(0) << amount),
            Op::Prim(Prim::Add) => bits_between(common_zeros(), arg(0).checked_add(arg(1))),
            // A difference may wrap round, so it has no bound.
            Op::Prim(Prim::Sub) => bits_between(common_zeros(), None),
            Op::Prim(Prim::Mul) => {
                bits_between(arg(0).trailing_zeros() + arg(1).trailing_zeros(), arg(0).checked_mul(arg(1)))
            }
            _ => ANY_BITS,
        }
    }
}

/// The bits of a number that has so many trailing zeros, and is at most `largest` if that is known.
fn bits_between(trailing_zeros: u32, largest: Option<u64>) -> u64 {
    let leading_zeros = largest.map_or(0, u64::leading_zeros);
    ANY_BITS.checked_shr(leading_zeros).unwrap_or(0) & ANY_BITS.checked_shl(trailing_zeros).unwrap_or(0)
}
