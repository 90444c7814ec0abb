//! Arithmetic as circuits. A number is its bits, the lowest first, and the operands of each operation are equally wide.

use super::circuit::{Bit, Circuit};

pub(super) type Number = Vec<Bit>;

pub(super) fn constant(value: u64, width: usize) -> Number {
    (0..width).map(|position| Bit::of(position < 64 && value >> position & 1 == 1)).collect()
}

/// The number cut or extended to a width.
pub(super) fn resized(x: &[Bit], width: usize, signed: bool) -> Number {
    let fill = if signed { sign(x) } else { Bit::FALSE };
    (0..width).map(|position| x.get(position).copied().unwrap_or(fill)).collect()
}

pub(super) fn sign(x: &[Bit]) -> Bit {
    x.last().copied().unwrap_or(Bit::FALSE)
}

pub(super) fn complement(x: &[Bit]) -> Number {
    x.iter().map(|&bit| !bit).collect()
}

/// How many bits there are up to the highest that may be set.
pub(super) fn length(x: &[Bit]) -> usize {
    x.iter().rposition(|&bit| bit != Bit::FALSE).map_or(0, |highest| highest + 1)
}

impl Circuit {
    pub fn inputs(&mut self, width: usize) -> Number {
        (0..width).map(|_| self.input()).collect()
    }

    pub fn each_bit(&mut self, x: &[Bit], y: &[Bit], gate: fn(&mut Self, Bit, Bit) -> Bit) -> Number {
        x.iter().zip(y).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub fn select(&mut self, condition: Bit, x: &[Bit], y: &[Bit]) -> Number {
        x.iter().zip(y).map(|(&a, &b)| self.choose(condition, a, b)).collect()
    }

    pub fn any(&mut self, x: &[Bit]) -> Bit {
        x.iter().fold(Bit::FALSE, |any, &bit| self.or(any, bit))
    }

    pub fn equal(&mut self, x: &[Bit], y: &[Bit]) -> Bit {
        let differences = self.each_bit(x, y, Self::xor);
        !self.any(&differences)
    }

    /// Whether `x` is less than `y`, as unsigned numbers.
    pub fn less(&mut self, x: &[Bit], y: &[Bit]) -> Bit {
        // The highest bit in which they differ decides.
        x.iter().zip(y).fold(Bit::FALSE, |less, (&a, &b)| {
            let differ = self.xor(a, b);
            self.choose(differ, b, less)
        })
    }

    pub fn signed_less(&mut self, x: &[Bit], y: &[Bit]) -> Bit {
        let signs_differ = self.xor(sign(x), sign(y));
        let less = self.less(x, y);
        self.xor(less, signs_differ)
    }

    pub fn min(&mut self, x: &[Bit], y: &[Bit]) -> Number {
        let less = self.less(x, y);
        let mut least = self.select(less, x, y);
        // The gates do not show that the result is as short as the shorter operand.
        least[length(x).min(length(y))..].fill(Bit::FALSE);
        least
    }

    fn add_with_carry(&mut self, x: &[Bit], y: &[Bit], mut carry: Bit) -> Number {
        let mut sum = Number::new();
        for (&a, &b) in x.iter().zip(y) {
            let differ = self.xor(a, b);
            sum.push(self.xor(differ, carry));
            let generated = self.and(a, b);
            let passed_on = self.and(differ, carry);
            carry = self.or(generated, passed_on);
        }
        sum
    }

    pub fn add(&mut self, x: &[Bit], y: &[Bit]) -> Number {
        self.add_with_carry(x, y, Bit::FALSE)
    }

    pub fn subtract(&mut self, x: &[Bit], y: &[Bit]) -> Number {
        self.add_with_carry(x, &complement(y), Bit::TRUE)
    }

    pub fn multiply(&mut self, x: &[Bit], y: &[Bit]) -> Number {
        let mut product = constant(0, x.len());
        for (shift, &digit) in y.iter().enumerate().filter(|&(_, &digit)| digit != Bit::FALSE) {
            let mut term = constant(0, shift);
            term.extend(x[..x.len() - shift].iter().map(|&bit| self.and(bit, digit)));
            product = self.add(&product, &term);
        }
        product
    }

    /// The quotient and the remainder of unsigned numbers, by long division. They mean nothing if `y` is zero.
    pub fn divide(&mut self, x: &[Bit], y: &[Bit]) -> [Number; 2] {
        // The remainder stays below the divisor, so twice that has room in one more bit.
        let divisor = resized(y, length(y) + 1, false);
        let mut remainder = constant(0, divisor.len());
        let mut quotient = constant(0, x.len());
        for position in (0..length(x)).rev() {
            remainder.pop();
            remainder.insert(0, x[position]);
            quotient[position] = !self.less(&remainder, &divisor);
            let reduced = self.subtract(&remainder, &divisor);
            remainder = self.select(quotient[position], &reduced, &remainder);
        }
        [quotient, resized(&remainder[..length(y)], x.len(), false)]
    }

    /// `x` moved down by `count`, which may have another width. It means nothing unless that is less than its width.
    pub fn shift_right(&mut self, x: &[Bit], count: &[Bit], fill: Bit) -> Number {
        let mut result = x.to_vec();
        for (stage, &digit) in count.iter().enumerate().take_while(|&(stage, _)| 1 << stage < x.len()) {
            let moved: Number = (0..x.len()).map(|at| result.get(at + (1 << stage)).copied().unwrap_or(fill)).collect();
            result = self.select(digit, &moved, &result);
        }
        result
    }

    pub fn shift_left(&mut self, x: &[Bit], count: &[Bit]) -> Number {
        let mirrored: Number = x.iter().rev().copied().collect();
        self.shift_right(&mirrored, count, Bit::FALSE).into_iter().rev().collect()
    }
}
