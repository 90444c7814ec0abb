//! What is known about the bytes of a value. Each operation gives `None` where its result cannot be described.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::language::Binary;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Byte {
    Undefined,
    /// Part of a number that is the same wherever the program runs.
    Number,
    /// The same, and the generator knows it.
    Known(u8),
    /// The byte at a position in a word that depends on addresses.
    Piece(Rc<Term>, usize),
}

impl Byte {
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number | Self::Known(_))
    }
}

/// A word as a function of the addresses of objects.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Term {
    /// How many times the address of each object is added, and a constant.
    Sum(BTreeMap<usize, i64>, u64),
    /// The exclusive or of several sums.
    Xor(BTreeSet<Term>),
}

impl Term {
    pub fn address(object: usize, offset: i64) -> Self {
        Self::Sum([(object, 1)].into(), offset as u64)
    }

    pub fn constant(value: u64) -> Self {
        Self::Sum(BTreeMap::new(), value)
    }

    /// The object and the offset, however large that is.
    pub fn as_address(&self) -> Option<(usize, i64)> {
        let Self::Sum(bases, offset) = self else { return None };
        let (&object, &factor) = bases.first_key_value()?;
        (bases.len() == 1 && factor == 1).then_some((object, *offset as i64))
    }

    pub fn as_constant(&self) -> Option<u64> {
        match self {
            Self::Sum(bases, value) if bases.is_empty() => Some(*value),
            _ => None,
        }
    }

    /// The objects on whose addresses it depends.
    pub fn objects(&self) -> Vec<usize> {
        match self {
            Self::Sum(bases, _) => bases.keys().copied().collect(),
            Self::Xor(terms) => terms.iter().flat_map(Self::objects).collect(),
        }
    }

    /// `self + sign * other`.
    pub fn add(&self, sign: i64, other: &Self) -> Option<Self> {
        let (Self::Sum(bases, left), Self::Sum(others, right)) = (self, other) else { return None };
        let mut bases = bases.clone();
        for (&object, factor) in others {
            *bases.entry(object).or_default() += sign * factor;
        }
        bases.retain(|_, factor| *factor != 0);
        Some(Self::Sum(bases, left.wrapping_add(right.wrapping_mul(sign as u64))))
    }

    fn xor(&self, other: &Self) -> Self {
        let operands = |term: &Self| match term {
            Self::Xor(terms) => terms.clone(),
            Self::Sum(..) => [term.clone()].into(),
        };
        let mut terms = &operands(self) ^ &operands(other);
        if terms.len() > 1 { Self::Xor(terms) } else { terms.pop_first().unwrap_or(Self::constant(0)) }
    }
}

/// The bytes of a value, the lowest first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value(pub Vec<Byte>);

impl Value {
    pub fn number(size: u32) -> Self {
        Self(vec![Byte::Number; size as usize])
    }

    pub fn known(value: u64, size: u32) -> Self {
        Self(u128::from(value).to_le_bytes()[..size as usize].iter().map(|&byte| Byte::Known(byte)).collect())
    }

    pub fn of(term: Term) -> Self {
        if let Some(value) = term.as_constant() {
            return Self::known(value, 8);
        }
        let term = Rc::new(term);
        Self((0..8).map(|position| Byte::Piece(term.clone(), position)).collect())
    }

    pub fn is_number(&self) -> bool {
        self.0.iter().all(Byte::is_number)
    }

    pub fn as_known(&self) -> Option<u64> {
        self.0.iter().rev().try_fold(0u64, |value, byte| match byte {
            Byte::Known(byte) => Some(value.checked_mul(256)? | u64::from(*byte)),
            _ => None,
        })
    }

    /// The word that it is, if it is a known number or all eight pieces of one word are in their places.
    pub fn as_term(&self) -> Option<Term> {
        match self.0.first()? {
            Byte::Piece(term, _) => (*self == Self::of(Term::clone(term))).then(|| Term::clone(term)),
            _ => self.as_known().map(Term::constant),
        }
    }

    pub fn as_address(&self) -> Option<(usize, i64)> {
        self.as_term()?.as_address()
    }

    /// Truncates or extends an integer.
    pub fn resized(mut self, size: u32, is_signed: bool) -> Option<Self> {
        let fill = match self.0.last()? {
            _ if !is_signed || size as usize <= self.0.len() => Byte::Known(0),
            Byte::Known(top) => Byte::Known((top.cast_signed() >> 7).cast_unsigned()),
            Byte::Number => Byte::Number,
            Byte::Piece(..) | Byte::Undefined => return None,
        };
        self.0.resize(size as usize, fill);
        Some(self)
    }

    /// An operation on two words. `align_of` gives the alignment of an object, which fixes its low bits.
    pub fn binary(&self, op: Binary, other: &Self, align_of: impl Fn(usize) -> u32) -> Option<Self> {
        if let Binary::ShiftLeft | Binary::ShiftRight | Binary::RotateLeft = op {
            return self.shifted(op, other.as_known().filter(|&bits| bits < 64)? as u32);
        }
        let whole = || apply(op, &self.as_term()?, &other.as_term()?, &align_of).map(Self::of);
        let number = || (self.is_number() && other.is_number()).then(|| Self::number(8));
        whole().or_else(number).or_else(|| self.merged(op, other))
    }

    fn shifted(&self, op: Binary, bits: u32) -> Option<Self> {
        if let Some(value) = self.as_known() {
            let result = match op {
                Binary::ShiftLeft => value << bits,
                Binary::ShiftRight => value >> bits,
                _ => value.rotate_left(bits),
            };
            return Some(Self::known(result, 8));
        }
        if !bits.is_multiple_of(8) {
            return self.is_number().then(|| Self::number(8));
        }
        let by = bits as usize / 8;
        let source = |position: usize| match op {
            Binary::ShiftLeft => position.checked_sub(by),
            Binary::ShiftRight => Some(position + by),
            _ => Some((position + 8 - by) % 8),
        };
        let byte = |position| source(position).and_then(|from| self.0.get(from)).cloned().unwrap_or(Byte::Known(0));
        Some(Self((0..8).map(byte).collect()))
    }

    /// Joins two words of which one is zero in each byte.
    fn merged(&self, op: Binary, other: &Self) -> Option<Self> {
        let merge = |pair: (&Byte, &Byte)| match pair {
            (Byte::Known(0), byte) | (byte, Byte::Known(0)) => Some(byte.clone()),
            _ => None,
        };
        let bytes = self.0.iter().zip(&other.0).map(merge).collect::<Option<_>>();
        bytes.filter(|_| matches!(op, Binary::Add | Binary::Or | Binary::Xor)).map(Self)
    }
}

fn apply(op: Binary, left: &Term, right: &Term, align_of: impl Fn(usize) -> u32) -> Option<Term> {
    let constants = left.as_constant().zip(right.as_constant());
    // The offset of an address, and the mask of the bits in which the two are equal.
    let aligned = left.as_address().map(|(object, offset)| (object, offset as u64, u64::from(align_of(object)) - 1));
    match (op, constants, aligned.zip(right.as_constant())) {
        (Binary::Add, ..) => left.add(1, right),
        (Binary::Sub, ..) => left.add(-1, right),
        (Binary::And, Some((a, b)), _) => Some(Term::constant(a & b)),
        (Binary::Or, Some((a, b)), _) => Some(Term::constant(a | b)),
        (Binary::Xor, Some((a, b)), _) => Some(Term::constant(a ^ b)),
        (Binary::Xor, ..) => Some(left.xor(right)),
        (Binary::And, _, Some(((_, offset, low), mask))) if mask & !low == 0 => Some(Term::constant(offset & mask)),
        (Binary::And, _, Some(((object, offset, low), mask))) if mask | low == u64::MAX => {
            Some(Term::address(object, (offset & mask) as i64))
        }
        (Binary::Or, _, Some(((object, offset, low), bits))) if bits & !low == 0 => {
            Some(Term::address(object, (offset | bits) as i64))
        }
        _ => None,
    }
}
