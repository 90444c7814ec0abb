//! Casts, and conversions between numbers.

use airlift_air::ir::{CastOp, TypeId, Value};
use smallvec::smallvec;

use crate::codegen::{Codegen, Piece};
use crate::error::Result;
use crate::lir::{Val, Vals};
use crate::lower::class::Class;
use crate::lower::lowerer::Lowerer;
use crate::math::{self, Number};

impl Lowerer<'_> {
    /// No cast of a pointer changes a bit, apart from cutting or extending the integer.
    pub(super) fn cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Result<Vals> {
        use CastOp::*;
        let signed = match op {
            Bitcast => return self.bitcast(value, to),
            AddrSpaceCast => return Ok(Vals::from_slice(&self.address(value)?)),
            PtrToInt => return self.pointer_to_integer(value, to),
            IntToPtr => return self.integer_to_pointer(value),
            SExt | SiToFp | FpToSi => true,
            Trunc | ZExt | UiToFp | FpToUi | FpTrunc | FpExt => false,
        };
        let b = self.b;
        let from = self.class_of(value)?.number(signed);
        let to = self.class(to)?;
        // A cast to `i1` keeps the lowest bit, where a conversion compares with zero.
        if to == Class::BOOL {
            let to_bit = |x| lowest_bit(b, math::convert(b, from, Class::WORD.number(signed), x));
            return Ok(self.value(value)?.into_iter().map(to_bit).collect());
        }
        self.convert_elements(value, from, to, signed)
    }

    /// Converts each element to a class, which is `signed` or not if it is an integer.
    pub fn convert_elements(&mut self, value: Value, from: Number, to: Class, signed: bool) -> Result<Vals> {
        let b = self.b;
        let extends = matches!(from, Number::Int { bits, .. } if bits < to.bits());
        let convert = |x| match to {
            // The new bits are defined, so the result must not pass for undefined, whose stores are dropped.
            Class::Int(_) if extends && b.is_undef(x) => b.constant(to.ty(), 0),
            // Matrices leave most elements undefined, and those stay so.
            Class::Float(_) if b.is_undef(x) => b.undef(to.ty()),
            Class::Float(_) | Class::Int(_) => math::convert(b, from, to.number(signed), x),
        };
        Ok(self.value(value)?.into_iter().map(convert).collect())
    }

    /// Lays the bits of the scalars end to end, the first lowest, and cuts them anew.
    fn bitcast(&mut self, value: Value, to: TypeId) -> Result<Vals> {
        let b = self.b;
        let from = self.parts(self.type_of(value))?;
        let to = self.parts(to)?;
        let scalars = self.value(value)?;
        // A half and an `i16`, for example, are held in the same way.
        if from.iter().map(|part| part.class.ty()).eq(to.iter().map(|part| part.class.ty())) {
            return Ok(scalars);
        }
        let pieces: Vec<Piece> = from.iter().zip(scalars).flat_map(|(part, x)| part.class.pieces(b, x)).collect();
        let mut words = b.regroup(&pieces, to.iter().flat_map(|part| part.class.widths())).into_iter();
        let mut result = Vals::new();
        for part in to.iter() {
            let own_words: Vals = words.by_ref().take(part.class.widths().count()).collect();
            result.push(part.class.assemble(b, &own_words));
        }
        Ok(result)
    }

    fn pointer_to_integer(&mut self, pointer: Value, to: TypeId) -> Result<Vals> {
        let b = self.b;
        let [low, high] = self.address(pointer)?;
        let integer = match self.class(to)? {
            Class::BOOL => lowest_bit(b, low),
            class => Class::LONG.convert_unsigned(b, b.pack(low, high), class),
        };
        Ok(smallvec![integer])
    }

    fn integer_to_pointer(&mut self, integer: Value) -> Result<Vals> {
        let b = self.b;
        let class = self.class_of(integer)?;
        let address = class.convert_unsigned(b, self.scalar(integer)?, Class::LONG);
        Ok(smallvec![b.low(address), b.high(address)])
    }
}

fn lowest_bit(b: &Codegen, word: Val) -> Val {
    b.ne(b.and(word, 1), 0)
}
