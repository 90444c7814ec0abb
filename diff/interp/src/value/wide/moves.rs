//! The operations on wide integers that keep something of operands which are not exact.
//!
//! They are made of operations on single words, and so keep what those do: known bits, the bounds of floats and the
//! traces of addresses. The last word of a result may have bits beyond the integer's width.

use airlift_air::intrinsic::IntOp;
use airlift_air::ir::BinaryOp::{self, AShr, Add, LShr, Mul, Or, Shl, Sub};
use airlift_air::ir::{IntFlags, IntPredicate};

use super::words::join;
use crate::value::{Cell, int};

/// A product is followed as a sum of shifts if the exact factor has no more bits set than this. Compilers multiply to
/// put one value in several places.
const MAX_TERMS: u64 = 8;

fn on_words(op: BinaryOp, a: Cell, b: Cell) -> Cell {
    int::binary(op, IntFlags::NONE, 64, a, b)
}

fn is_exact(words: &[Cell]) -> bool {
    words.iter().all(Cell::is_exact)
}

/// `None` if nothing is known of the result.
pub(super) fn binary(op: BinaryOp, width: u32, a: &[Cell], b: &[Cell]) -> Option<Vec<Cell>> {
    let amount = || {
        let number = u32::try_from(join(b.iter().map(|word| word.bits))).ok();
        number.filter(|&number| is_exact(b) && number < width).map(i64::from)
    };
    match op {
        Add | Sub => Some(with_carries(op, a, b)),
        Mul if is_exact(a) => product(b, a),
        Mul if is_exact(b) => product(a, b),
        Shl => Some(window(a, Cell::exact(0), -amount()?)),
        LShr => Some(window(a, Cell::exact(0), amount()?)),
        AShr => {
            let mut extended = a.to_vec();
            let top = extended.last_mut()?;
            *top = int::resize(*top, (width - 1) % 64 + 1, 64, true);
            let sign = on_words(AShr, *top, Cell::exact(63));
            Some(window(&extended, sign, amount()?))
        }
        _ => None,
    }
}

pub(super) fn function(op: IntOp, width: u32, operands: &[&[Cell]]) -> Option<Vec<Cell>> {
    let zero = Cell::exact(0);
    match (op, operands) {
        (IntOp::FunnelLeft | IntOp::FunnelRight, [high, low, by]) if is_exact(by) => {
            let by = i64::try_from(join(by.iter().map(|word| word.bits)) % width).ok()?;
            let right = if op == IntOp::FunnelRight { by } else { i64::from(width) - by };
            let from_high = window(high, zero, right - i64::from(width));
            Some(from_high.into_iter().zip(window(low, zero, right)).map(|(a, b)| on_words(Or, a, b)).collect())
        }
        (IntOp::ByteSwap, [words]) if words.iter().all(Cell::is_traced) => {
            let swapped: Vec<Cell> = words.iter().rev().map(|word| word.map(u64::swap_bytes)).collect();
            Some(window(&swapped, zero, i64::from(width.next_multiple_of(64) - width)))
        }
        _ => None,
    }
}

/// As many words as there are, from bit `start` on. Zeros lie below the words, and copies of `fill` above them.
fn window(words: &[Cell], fill: Cell, start: i64) -> Vec<Cell> {
    let word = |index: i64| usize::try_from(index).map_or(Cell::exact(0), |at| words.get(at).copied().unwrap_or(fill));
    let first = start.div_euclid(64);
    let bits = start.rem_euclid(64) as u64;
    let moved = |index| {
        if bits == 0 {
            return word(index);
        }
        let low = on_words(LShr, word(index), Cell::exact(bits));
        let high = on_words(Shl, word(index + 1), Cell::exact(64 - bits));
        on_words(Or, low, high)
    };
    (first..).take(words.len()).map(moved).collect()
}

/// A sum or a difference.
fn with_carries(op: BinaryOp, a: &[Cell], b: &[Cell]) -> Vec<Cell> {
    // The result of one step, and whether it wrapped around.
    let step = |x: Cell, y: Cell| {
        if y == Cell::exact(0) {
            return (x, y);
        }
        if op == Add && x == Cell::exact(0) {
            return (y, x);
        }
        let result = on_words(op, x, y);
        let [lesser, greater] = if op == Add { [result, x] } else { [x, y] };
        (result, int::compare(IntPredicate::Ult, 64, lesser, greater))
    };
    let mut carry = Cell::exact(0);
    let mut words = Vec::new();
    for (&x, &y) in a.iter().zip(b) {
        let (partial, first_wraps) = step(x, y);
        let (word, second_wraps) = step(partial, carry);
        carry = on_words(Or, first_wraps, second_wraps);
        words.push(word);
    }
    words
}

fn product(words: &[Cell], exact_factor: &[Cell]) -> Option<Vec<Cell>> {
    let factor = join(exact_factor.iter().map(|word| word.bits));
    if factor.magnitude().count_ones() > MAX_TERMS {
        return None;
    }
    let mut sum = vec![Cell::exact(0); words.len()];
    for position in (0..factor.bits()).filter(|&position| factor.bit(position)) {
        sum = with_carries(Add, &sum, &window(words, Cell::exact(0), -(position as i64)));
    }
    Some(sum)
}
