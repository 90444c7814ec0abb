//! The instructions that only choose among scalars, or rearrange them.
//!
//! An element of a vector is one scalar, or two if it is a pointer.

use airlift_air::ir::{TypeId, Value};

use crate::error::Result;
use crate::lir::Vals;
use crate::lower::class::Class;
use crate::lower::lowerer::Lowerer;

/// AIR types an 8x8 matrix as a vector of this many floats.
const MATRIX_ELEMENTS: usize = 64;

impl Lowerer<'_> {
    /// Gives each undefined scalar one value, except in a matrix, most of whose elements mean nothing.
    pub(super) fn freeze(&mut self, value: Value) -> Result<Vals> {
        let b = self.b;
        let parts = self.parts(self.type_of(value))?;
        let mut scalars = self.value(value)?;
        let has_matrix_length = parts.len() == MATRIX_ELEMENTS;
        for (scalar, part) in scalars.iter_mut().zip(parts.iter()) {
            let is_in_matrix = has_matrix_length && matches!(part.class, Class::Float(_));
            if !is_in_matrix && b.is_undef(*scalar) {
                *scalar = b.constant(part.class.ty(), 0);
            }
        }
        Ok(scalars)
    }

    pub(super) fn select(&mut self, args: &[Value]) -> Result<Vals> {
        let conditions = self.value(args[0])?;
        let then = self.value(args[1])?;
        let otherwise = self.value(args[2])?;
        // There is one condition for the whole value, or one for each element.
        let scalars_per_condition = then.len() / conditions.len();
        let choose = |index| self.b.select(conditions[index / scalars_per_condition], then[index], otherwise[index]);
        Ok((0..then.len()).map(choose).collect())
    }

    /// An index out of range gives poison, so any element will do for it.
    pub(super) fn extract_element(&mut self, args: &[Value], ty: TypeId) -> Result<Vals> {
        let b = self.b;
        let vector = self.value(args[0])?;
        let index = self.word(args[1])?;
        let mut result = self.undefined(ty)?;
        let mut elements = vector.chunks(result.len());
        if let Some(index) = b.as_constant(index) {
            return Ok(elements.nth(index as usize).map_or(result, Vals::from_slice));
        }
        for (position, element) in (0..).zip(elements) {
            let is_chosen = b.eq(index, position);
            for (so_far, &scalar) in result.iter_mut().zip(element) {
                // Any value can stand for an undefined one, so that takes no select.
                if b.is_undef(scalar) {
                    continue;
                }
                *so_far = if b.is_undef(*so_far) { scalar } else { b.select(is_chosen, scalar, *so_far) };
            }
        }
        Ok(result)
    }

    pub(super) fn insert_element(&mut self, args: &[Value]) -> Result<Vals> {
        let b = self.b;
        let mut vector = self.value(args[0])?;
        let inserted = self.value(args[1])?;
        let index = self.word(args[2])?;
        let mut elements = vector.chunks_mut(inserted.len());
        if let Some(index) = b.as_constant(index) {
            if let Some(element) = elements.nth(index as usize) {
                element.copy_from_slice(&inserted);
            }
            return Ok(vector);
        }
        for (position, element) in (0..).zip(elements) {
            let is_chosen = b.eq(index, position);
            for (old, &new) in element.iter_mut().zip(&inserted) {
                *old = b.select(is_chosen, new, *old);
            }
        }
        Ok(vector)
    }

    pub(super) fn shuffle_vector(&mut self, args: &[Value], mask: &[Option<u32>]) -> Result<Vals> {
        let (element_type, _) = self.cx.module.types.elements(self.type_of(args[0]));
        let undefined = self.undefined(element_type)?;
        let mut both = self.value(args[0])?;
        both.extend(self.value(args[1])?);
        let mut result = Vals::new();
        for &index in mask {
            let element = index.and_then(|index| both.chunks(undefined.len()).nth(index as usize));
            result.extend_from_slice(element.unwrap_or(&undefined));
        }
        Ok(result)
    }

    pub(super) fn extract_value(&mut self, aggregate: Value, path: &[u32]) -> Result<Vals> {
        let range = self.member_range(self.type_of(aggregate), path)?;
        Ok(Vals::from_slice(&self.value(aggregate)?[range]))
    }

    pub(super) fn insert_value(&mut self, args: &[Value], path: &[u32]) -> Result<Vals> {
        let range = self.member_range(self.type_of(args[0]), path)?;
        let mut aggregate = self.value(args[0])?;
        aggregate[range].copy_from_slice(&self.value(args[1])?);
        Ok(aggregate)
    }
}
