//! The instructions that take vectors and aggregates apart, and put them together.

use airlift_air::ir::{CastOp, ConstantKind, IntPredicate, Op, Type, TypeId, Value};

use super::pieces::limb_widths;
use super::rewriter::Rewriter;
use crate::error::{Error, Result};

/// Where a path of indices leads in an aggregate that is cut.
struct Member<'p> {
    first_piece: usize,
    piece_count: usize,
    /// The rest of the path, if it goes on inside one piece.
    rest: &'p [u32],
}

impl Rewriter<'_> {
    /// The pieces of each element of an old operand, or of a scalar alone.
    pub fn elements(&mut self, value: Value) -> Result<Vec<Vec<Value>>> {
        let ty = self.old_type(value);
        let pieces = self.value(value)?;
        let module = &*self.w.body.module;
        Ok(match module.types[ty] {
            Type::Vector(_, count) if self.pieces.is_cut(ty) => {
                pieces.chunks(pieces.len() / count as usize).map(<[Value]>::to_vec).collect()
            }
            Type::Vector(element, count) => {
                // The index into a struct has to stay a constant.
                let constant = if let Value::Const(id) = pieces[0] { Some(&module.constants[id].kind) } else { None };
                let elements = match constant {
                    Some(ConstantKind::Aggregate(members)) => members.iter().copied().map(Value::Const).collect(),
                    Some(ConstantKind::Zero) => vec![self.w.body.zero(element); count as usize],
                    _ => self.w.body.elements(pieces[0]),
                };
                // A member may be an expression that has to become instructions.
                let pieces_of =
                    |element| if let Value::Const(_) = element { self.value(element) } else { Ok(vec![element]) };
                elements.into_iter().map(pieces_of).collect::<Result<_>>()?
            }
            _ => vec![pieces],
        })
    }

    /// Builds each element of a result of type `ty` from those of `args`. A scalar serves every element.
    pub fn by_element(
        &mut self,
        ty: TypeId,
        args: &[Value],
        mut build: impl FnMut(&mut Self, &[Vec<Value>]) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let args = args.iter().map(|&arg| self.elements(arg)).collect::<Result<Vec<_>>>()?;
        let (element, count) = self.w.body.module.types.elements(ty);
        let mut pieces = Vec::new();
        for index in 0..count as usize {
            let operands: Vec<_> = args.iter().map(|elements| elements[index % elements.len()].clone()).collect();
            pieces.extend(build(self, &operands)?);
            self.spend(0)?;
        }
        let is_whole_vector = element != ty && !self.pieces.is_cut(ty);
        Ok(if is_whole_vector { vec![self.w.body.vector(ty, &pieces)] } else { pieces })
    }

    /// An index out of range gives poison, so its lowest limb will do, and so will any element for it.
    fn index(&mut self, index: Value) -> Result<Value> {
        let lowest = self.value(index)?[0];
        Ok(self.w.widen(lowest))
    }

    pub fn extract_element(&mut self, ty: TypeId, vector: Value, index: Value) -> Result<Vec<Value>> {
        let index = self.index(index)?;
        if !self.pieces.is_cut(self.old_type(vector)) {
            let vector = self.value(vector)?[0];
            return Ok(vec![self.w.body.append(Op::ExtractElement, ty, [vector, index])]);
        }
        let mut elements = self.elements(vector)?.into_iter();
        let mut result = elements.next().unwrap_or_default();
        for (position, element) in (1..).zip(elements) {
            let is_chosen = self.w.test_with(IntPredicate::Eq, index, position);
            result = self.w.choose_all(is_chosen, &element, &result);
        }
        Ok(result)
    }

    pub fn insert_element(&mut self, ty: TypeId, [vector, element, index]: [Value; 3]) -> Result<Vec<Value>> {
        let index = self.index(index)?;
        let new = self.value(element)?;
        if !self.pieces.is_cut(ty) {
            let vector = self.value(vector)?[0];
            return Ok(vec![self.w.body.append(Op::InsertElement, ty, [vector, new[0], index])]);
        }
        let mut result = Vec::new();
        for (position, old) in (0..).zip(self.elements(vector)?) {
            let is_chosen = self.w.test_with(IntPredicate::Eq, index, position);
            result.extend(self.w.choose_all(is_chosen, &new, &old));
        }
        Ok(result)
    }

    pub fn shuffle(&mut self, ty: TypeId, mask: &[Option<u32>], first: Value, second: Value) -> Result<Vec<Value>> {
        let elements = [self.elements(first)?, self.elements(second)?].concat();
        let element_type = self.w.body.element(ty);
        let undefined = self.w.body.module.undef(element_type);
        let undefined = self.value(Value::Const(undefined))?;
        let element = |lane: Option<u32>| lane.map_or(&undefined, |lane| &elements[lane as usize]);
        let pieces: Vec<Value> = mask.iter().flat_map(|&lane| element(lane)).copied().collect();
        self.spend(pieces.len())?;
        Ok(pieces)
    }

    fn member<'p>(&mut self, mut ty: TypeId, mut path: &'p [u32]) -> Result<Member<'p>> {
        let mut first_piece = 0;
        while self.pieces.is_cut(ty)
            && let Some((&index, rest)) = path.split_first()
        {
            let types = &mut self.w.body.module.types;
            let missing = || Error::internal("a member does not exist");
            for earlier in 0..index {
                let (member, _) = types.member(ty, earlier.into()).ok_or_else(missing)?;
                first_piece += self.pieces.list(types, member)?.len();
            }
            (ty, _) = types.member(ty, index.into()).ok_or_else(missing)?;
            path = rest;
        }
        Ok(Member { first_piece, piece_count: self.piece_types(ty)?.len(), rest: path })
    }

    pub fn extract_value(&mut self, ty: TypeId, aggregate: Value, path: &[u32]) -> Result<Vec<Value>> {
        let Member { first_piece, piece_count, rest } = self.member(self.old_type(aggregate), path)?;
        let pieces = self.value(aggregate)?[first_piece..][..piece_count].to_vec();
        Ok(if rest.is_empty() { pieces } else { vec![self.w.body.append(Op::ExtractValue(rest.into()), ty, pieces)] })
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, path: &[u32]) -> Result<Vec<Value>> {
        let Member { first_piece, piece_count, rest } = self.member(self.old_type(aggregate), path)?;
        let mut pieces = self.value(aggregate)?;
        let mut new = self.value(member)?;
        if !rest.is_empty() {
            let outer = pieces[first_piece];
            let ty = self.w.body.type_of(outer);
            new = vec![self.w.body.append(Op::InsertValue(rest.into()), ty, [outer, new[0]])];
        }
        pieces[first_piece..][..piece_count].copy_from_slice(&new);
        Ok(pieces)
    }

    pub fn bitcast(&mut self, value: Value, to: TypeId) -> Result<Vec<Value>> {
        let from = self.old_type(value);
        let mut pieces = self.value(value)?;
        if !self.w.body.module.types.is_number(self.w.body.element(to)) {
            // Pointers stay as they are.
            return Ok(pieces);
        }
        if !self.pieces.is_cut(from) {
            let integers = self.integers_like(from);
            let integers = self.w.body.cast(CastOp::Bitcast, pieces[0], integers);
            pieces = self.w.body.elements(integers);
        }
        let integers = if self.pieces.is_cut(to) { to } else { self.integers_like(to) };
        let (element, count) = self.w.body.module.types.elements(integers);
        let width = self.w.body.module.types.scalar_bits(element).unwrap_or(0);
        let pieces = self.w.regroup(&pieces, (0..count).flat_map(|_| limb_widths(width)));
        if self.pieces.is_cut(to) {
            return Ok(pieces);
        }
        let vector = self.w.body.vector(integers, &pieces);
        Ok(vec![self.w.body.cast(CastOp::Bitcast, vector, to)])
    }

    /// The vector of integers through which a vector of numbers is cast from or to limbs. Where it can, it has whole
    /// limbs, so that no bits have to be shifted.
    fn integers_like(&mut self, vector: TypeId) -> TypeId {
        let types = &mut self.w.body.module.types;
        let (element, count) = types.elements(vector);
        let width = types.scalar_bits(element).unwrap_or(0);
        let total = width * count;
        let width = if total.is_multiple_of(64) { 64 } else { width };
        let element = types.intern(Type::Int(width));
        types.intern(Type::Vector(element, total / width))
    }
}
