//! Seeded properties of the operations without effect: the quick paths agree with the full ones, and a
//! result admits what the host computes from any operands that are admitted.

use airlift_air::intrinsic::MathOp;
use airlift_air::ir::{BinaryOp, FloatPredicate, IntFlags, IntPredicate};

use super::compute::compute;
use super::registers::Registers;
use crate::program::Reg;
use crate::stop::Cause;
use crate::value::any_order::Token;
use crate::value::math::{FloatOp, Function};
use crate::value::span::{Span, before};
use crate::value::{Cell, Format, Pure, int, ones};

const FORMATS: [Format; 3] = [Format::F32, Format::F16, Format::BF16];

struct Dice(u64);

impl Dice {
    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 ^ self.0 >> 33).wrapping_mul(0xff51_afd7_ed55_8ccd).rotate_left(32)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.roll() as usize % items.len()]
    }

    fn number(&mut self, format: Format) -> f64 {
        let least = format.decode(1 << (format.precision() - 1));
        let magnitude = match self.roll() % 4 {
            0 => self.pick(&[0.0, 1.0, 2.0, 0.5, least, least / 2.0, format.max(), f64::INFINITY]),
            1 => format.decode(self.roll() & ones(format.bits() - 1)).min(format.max()),
            _ => (self.roll() % 1_000_003) as f64 / 300_007.0,
        };
        format.round(magnitude) * self.pick(&[1.0, -1.0])
    }

    /// A float, and a value that it admits.
    fn float(&mut self, format: Format) -> (Cell, f64) {
        let x = self.number(format);
        let other = match self.roll() % 4 {
            0 => self.number(format),
            1 => format.round(x * 1.01),
            _ => x,
        };
        let mut span = Span::point(x);
        span.admit(other);
        let between = Some(format.round((x + other) / 2.0)).filter(|&mean| span.lo < mean && mean < span.hi);
        (span.cell(format), self.pick(&[x, other, between.unwrap_or(x)]))
    }

    /// An integer, and a value that it admits.
    fn int(&mut self, width: u32) -> (Cell, u64) {
        let [wide, other, sparse] = [self.roll(), self.roll(), self.roll() & self.roll() & self.roll()];
        let bits = self.pick(&[wide, wide % 9, 8, 0xff00, u64::MAX]) & ones(width);
        let unknown = self.pick(&[0, 0, 1, 0xff, sparse]) & ones(width);
        (Cell::blurred(bits, unknown, Cause::Rounding), bits ^ other & unknown)
    }
}

fn run(op: &Pure, args: &[Cell]) -> Cell {
    let regs = [Reg(0), Reg(1), Reg(2), Reg(3)];
    let mut registers = Registers::new(5, args);
    compute(&mut registers, op, &regs[..args.len()], Reg(4), 1);
    let result = registers.get(Reg(4), 0);
    assert_eq!(result, op.apply(args), "the quick and the full {op:?} of {args:x?}");
    result
}

/// The host's `fma`, nudged where it drops the addend, which would still break a tie in a narrower format.
fn fused(x: f64, y: f64, z: f64) -> f64 {
    let sum = x.mul_add(y, z);
    if sum == x * y && sum.is_finite() && z != 0.0 { sum + (sum * f64::EPSILON).copysign(z) } else { sum }
}

fn admits(cell: Cell, format: Format, x: f64) -> bool {
    match Span::of(cell, format) {
        Ok(span) if x.is_nan() => span.nan,
        Ok(span) => !span.is_nan() && !before(x, span.lo) && !before(span.hi, x),
        Err(_) => true,
    }
}

#[test]
fn float_bounds_admit_every_choice_of_operands_with_and_without_flushing() {
    type Host = fn(f64, f64, f64) -> f64;
    let metal = Function::Metal;
    let table: [(Function, usize, Host); 18] = [
        (Function::Add, 2, |x, y, _| x + y),
        (Function::Subtract, 2, |x, y, _| x - y),
        (Function::Multiply, 2, |x, y, _| x * y),
        (metal(MathOp::Divide), 2, |x, y, _| x / y),
        (metal(MathOp::Fma), 3, fused),
        (metal(MathOp::MulAdd), 3, fused),
        (metal(MathOp::Max), 2, |x, y, _| x.max(y)),
        (metal(MathOp::Fmod), 2, |x, y, _| x % y),
        (metal(MathOp::Pow), 2, |x, y, _| x.powf(y)),
        (metal(MathOp::Atan2), 2, |x, y, _| x.atan2(y)),
        (metal(MathOp::Floor), 1, |x, _, _| x.floor()),
        (metal(MathOp::Sqrt), 1, |x, _, _| x.sqrt()),
        (metal(MathOp::Exp), 1, |x, _, _| x.exp()),
        (metal(MathOp::Log), 1, |x, _, _| x.ln()),
        (metal(MathOp::Sin), 1, |x, _, _| x.sin()),
        (metal(MathOp::Tan), 1, |x, _, _| x.tan()),
        (metal(MathOp::Acos), 1, |x, _, _| x.acos()),
        (metal(MathOp::Cosh), 1, |x, _, _| x.cosh()),
    ];
    let mut dice = Dice(1);
    for _ in 0..100_000 {
        let (format, (function, arity, host)) = (dice.pick(&FORMATS), dice.pick(&table));
        let operands = [(); 3].map(|()| dice.float(format));
        let (cells, [x, y, z]) = (operands.map(|it| it.0), operands.map(|it| it.1));
        let result = run(&Pure::Float(FloatOp::precise(function, format)), &cells[..arity]);
        let flushed = format.flush(format.round(host(format.flush(x), format.flush(y), format.flush(z))));
        let mut wanted = vec![format.round(host(x, y, z)), flushed];
        if function == metal(MathOp::MulAdd) {
            wanted.push(format.round(format.round(x * y) + z));
        }
        for want in wanted {
            assert!(admits(result, format, want), "{function:?} {format:?} of {x:e} {y:e} {z:e} in {cells:x?}");
        }
    }
}

#[test]
fn conversions_and_comparisons_admit_every_choice_of_operands() {
    let mut dice = Dice(2);
    for _ in 0..30_000 {
        let (from, to, predicate) = (dice.pick(&FORMATS), dice.pick(&FORMATS), dice.pick(FloatPredicate::ALL));
        let [(a, x), (b, y)] = [(); 2].map(|()| dice.float(from));
        assert!(admits(run(&Pure::FloatToFloat { from, to }, &[a]), to, to.round(x)), "{x:e} {from:?} to {to:?}");
        let result = run(&Pure::CompareFloats(predicate, from), &[a, b]);
        let host = match &predicate.keyword()[1..] {
            "eq" => x == y,
            "ne" => x != y,
            "gt" => x > y,
            "ge" => x >= y,
            "lt" => x < y,
            "le" => x <= y,
            _ => matches!(predicate, FloatPredicate::True | FloatPredicate::Ord),
        };
        assert!(!result.is_exact() || result.bits == u64::from(host), "{x:e} {predicate:?} {y:e}");
    }
}

#[test]
fn a_reassociable_sum_admits_every_order() {
    use Token::{Add, Leaf};
    let mut dice = Dice(3);
    for _ in 0..20_000 {
        let format = dice.pick(&FORMATS);
        let tokens = [Leaf, Leaf, Add, Leaf, Add, Leaf, Add].into();
        let operands = [(); 4].map(|()| dice.float(format));
        let result =
            run(&Pure::AnyOrder { tokens, format, written: false, either_zero: true }, &operands.map(|it| it.0));
        let ([a, b, c, d], add) = (operands.map(|it| it.1), |x: f64, y: f64| format.round(x + y));
        for want in [add(add(add(a, b), c), d), add(add(a, c), add(b, d)), add(add(add(d, b), a), c)] {
            assert!(admits(result, format, want), "{format:?}: {a:e} + {b:e} + {c:e} + {d:e} may be {want:e}");
        }
    }
}

#[test]
fn known_bits_hold_for_every_choice_of_the_unknown_ones() {
    let mut dice = Dice(4);
    for _ in 0..100_000 {
        let (width, op, predicate) =
            (dice.pick(&[1, 8, 13, 16, 32, 64]), dice.pick(&BinaryOp::ALL[..13]), dice.pick(IntPredicate::ALL));
        let [(a, x), (b, y)] = [(); 2].map(|()| dice.int(width));
        let result = run(&Pure::Int(op, IntFlags::NONE, width), &[a, b]).blur();
        if let Ok(want) = int::exact(op, IntFlags::NONE, width, x, y) {
            assert_eq!((want ^ result.bits) & !result.unknown, 0, "{op:?} i{width} of {a:x?} {b:x?}");
        }
        let result = run(&Pure::Compare(predicate, width), &[a, b]);
        assert!(!result.is_exact() || result.bits == u64::from(int::holds(predicate, width, x, y)));
    }
}
