//! Seeded properties of the operations without effect: the quick paths agree with the full ones, and a
//! result admits what the host computes from any operands that are admitted.

use airlift_air::intrinsic::{MathOp, OverflowOp};
use airlift_air::ir::{BinaryOp, FloatPredicate, IntFlags, IntPredicate};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::compute::compute;
use super::registers::Registers;
use crate::program::Reg;
use crate::stop::Cause;
use crate::value::any_order::{AnyOrder, Token};
use crate::value::interval::Interval;
use crate::value::math::{FloatOp, Function};
use crate::value::{Cell, Format, Pure, exact, ones};

/// A set of values, and one that it admits.
#[derive(Clone, Copy)]
struct Sample<T> {
    cell: Cell,
    value: T,
}

struct Samples {
    rng: Xoshiro256PlusPlus,
}

impl Samples {
    fn new(seed: u64) -> Self {
        Self { rng: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    fn word(&mut self) -> u64 {
        self.rng.random()
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        *items.choose(&mut self.rng).unwrap()
    }

    /// An edge value, any bits but a NaN's, or a small number.
    fn number(&mut self, format: Format) -> f64 {
        let least_normal = format.decode(1 << (format.precision() - 1));
        let magnitude = match self.rng.random_range(0..4) {
            0 => self.pick(&[0.0, 1.0, 2.0, 0.5, least_normal, least_normal / 2.0, format.max(), f64::INFINITY]),
            1 => format.decode(self.word() & ones(format.bits() - 1)).min(format.max()),
            _ => self.rng.random_range(0.0..3.4),
        };
        format.round(magnitude) * self.pick(&[1.0, -1.0])
    }

    /// A wide interval, a narrow one, or one value.
    fn float(&mut self, format: Format) -> Sample<f64> {
        let x = self.number(format);
        let other = match self.rng.random_range(0..4) {
            0 => self.number(format),
            1 => format.round(x * 1.01),
            _ => x,
        };
        let mut interval = Interval::point(x);
        interval.admit(other);
        let mean = format.round((x + other) / 2.0);
        let inside = if interval.lo < mean && mean < interval.hi { mean } else { x };
        Sample { cell: interval.cell(format), value: self.pick(&[x, other, inside]) }
    }

    fn floats<const N: usize>(&mut self, format: Format) -> [Sample<f64>; N] {
        std::array::from_fn(|_| self.float(format))
    }

    fn int(&mut self, width: u32) -> Sample<u64> {
        let any = self.word();
        let sparse = self.word() & self.word() & self.word();
        let bits = self.pick(&[any, any % 9, 8, 0xff00, u64::MAX]) & ones(width);
        let unknown = self.pick(&[0, 0, 1, 0xff, sparse]) & ones(width);
        Sample { cell: Cell::partly_known(bits, unknown, Cause::Rounding), value: bits ^ (self.word() & unknown) }
    }
}

/// The result of an operation, on which its quick and its full path must agree.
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

/// A cell that has no bounds admits everything.
fn admits(cell: Cell, format: Format, x: f64) -> bool {
    Interval::of(cell, format).map_or(true, |interval| interval.admits(x))
}

#[test]
fn float_bounds_admit_every_choice_of_operands_with_and_without_flushing() {
    type Host = fn(f64, f64, f64) -> f64;
    let metal = Function::Metal;
    let table: [(Function, usize, Host); 20] = [
        (Function::Minimum, 2, |x, y, _| std::cmp::min_by(x, y, f64::total_cmp)),
        (Function::Maximum, 2, |x, y, _| std::cmp::max_by(x, y, f64::total_cmp)),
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
    let mut samples = Samples::new(1);
    for _ in 0..100_000 {
        let format = samples.pick(&Format::ALL);
        let (function, arity, host) = samples.pick(&table);
        let operands = samples.floats::<3>(format);
        let cells = operands.map(|operand| operand.cell);
        let [x, y, z] = operands.map(|operand| operand.value);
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
    let mut samples = Samples::new(2);
    for _ in 0..30_000 {
        let from = samples.pick(&Format::ALL);
        let to = samples.pick(&Format::ALL);
        let predicate = samples.pick(FloatPredicate::ALL);
        let [Sample { cell: a, value: x }, Sample { cell: b, value: y }] = samples.floats(from);
        assert!(admits(run(&Pure::FloatToFloat { from, to }, &[a]), to, to.round(x)), "{x:e} {from:?} to {to:?}");
        let result = run(&Pure::CompareFloats(predicate, from), &[a, b]);
        // No operand is a NaN, so an ordered predicate is the same as its unordered one.
        let host = match predicate {
            FloatPredicate::Oeq | FloatPredicate::Ueq => x == y,
            FloatPredicate::One | FloatPredicate::Une => x != y,
            FloatPredicate::Ogt | FloatPredicate::Ugt => x > y,
            FloatPredicate::Oge | FloatPredicate::Uge => x >= y,
            FloatPredicate::Olt | FloatPredicate::Ult => x < y,
            FloatPredicate::Ole | FloatPredicate::Ule => x <= y,
            FloatPredicate::True | FloatPredicate::Ord => true,
            FloatPredicate::False | FloatPredicate::Uno => false,
        };
        assert!(!result.is_exact() || result.bits == u64::from(host), "{x:e} {predicate:?} {y:e}");
    }
}

#[test]
fn a_reassociable_sum_admits_every_order() {
    use Token::{Add, Leaf};
    let mut samples = Samples::new(3);
    for _ in 0..20_000 {
        let format = samples.pick(&Format::ALL);
        let tokens = [Leaf, Leaf, Add, Leaf, Add, Leaf, Add].into();
        let operands = samples.floats::<4>(format);
        let sum = AnyOrder { tokens, format, has_written_order: false, either_zero: true };
        let result = run(&Pure::AnyOrder(sum), &operands.map(|operand| operand.cell));
        let [a, b, c, d] = operands.map(|operand| operand.value);
        let add = |x: f64, y: f64| format.round(x + y);
        for want in [add(add(add(a, b), c), d), add(add(a, c), add(b, d)), add(add(add(d, b), a), c)] {
            assert!(admits(result, format, want), "{format:?}: {a:e} + {b:e} + {c:e} + {d:e} may be {want:e}");
        }
    }
}

#[test]
fn known_bits_hold_for_every_choice_of_the_unknown_ones() {
    let float_ops = [BinaryOp::FAdd, BinaryOp::FSub, BinaryOp::FMul, BinaryOp::FDiv, BinaryOp::FRem];
    let integer_ops: Vec<_> = BinaryOp::ALL.iter().copied().filter(|op| !float_ops.contains(op)).collect();
    let mut samples = Samples::new(4);
    for _ in 0..100_000 {
        let width = samples.pick(&[1, 8, 13, 16, 32, 64]);
        let op = samples.pick(&integer_ops);
        let predicate = samples.pick(IntPredicate::ALL);
        let Sample { cell: a, value: x } = samples.int(width);
        let Sample { cell: b, value: y } = samples.int(width);
        let result = run(&Pure::Int(op, IntFlags::NONE, width), &[a, b]).known_bits();
        if let Ok(want) = exact::binary(op, IntFlags::NONE, width, x, y) {
            assert_eq!((want ^ result.bits) & !result.unknown, 0, "{op:?} i{width} of {a:x?} {b:x?}");
        }
        let result = run(&Pure::Compare(predicate, width), &[a, b]);
        assert!(!result.is_exact() || result.bits == u64::from(exact::compare(predicate, width, x, y)));
    }
}

/// Whether a result of one bit admits the result on exact operands.
fn admits_flag(result: Cell, on_exact_operands: Cell) -> bool {
    on_exact_operands.is_exact() && (!result.is_exact() || result == on_exact_operands)
}

#[test]
fn an_overflow_test_is_known_only_if_every_choice_of_operands_gives_it() {
    let mut samples = Samples::new(5);
    for _ in 0..30_000 {
        let width = samples.pick(&[1, 8, 13, 32, 64]);
        let op = samples.pick(&[OverflowOp::Add, OverflowOp::Sub, OverflowOp::Mul]);
        let test = Pure::Overflows { op, signed: samples.pick(&[false, true]), width };
        let a = samples.int(width);
        let b = samples.int(width);
        let chosen = run(&test, &[Cell::exact(a.value), Cell::exact(b.value)]);
        assert!(admits_flag(run(&test, &[a.cell, b.cell]), chosen), "{test:?} of {:x?} {:x?}", a.cell, b.cell);
    }
}

#[test]
fn a_class_test_is_known_only_if_every_value_of_the_interval_gives_it() {
    let mut samples = Samples::new(6);
    for _ in 0..30_000 {
        let format = samples.pick(&Format::ALL);
        let test = Pure::IsFloatClass(format);
        let x = samples.float(format);
        let classes = Cell::exact(samples.word() & ones(10));
        let chosen = run(&test, &[Cell::exact(format.encode(x.value)), classes]);
        assert!(admits_flag(run(&test, &[x.cell, classes]), chosen), "{test:?} of {:x?} {classes:x?}", x.cell);
    }
}
