//! Evaluates places and expressions. `None` means that C, LLVM or Metal might leave the result open.

use super::{Byte, Location, Term, Thread, Value};
use crate::language::{Binary, Expr, ExprKind, Place, PlaceKind, Relation, Shape};

/// How far before and after its object an address may lie, and still be ordered. No object starts nearer to zero.
const ORDERED: std::ops::Range<i64> = -(1 << 25)..1 << 40;

impl Thread {
    pub fn locate(&self, place: &Place) -> Option<Location> {
        let moved = |at: Location, bytes: u32| Location { offset: at.offset + bytes as usize, ..at };
        match &*place.kind {
            PlaceKind::Variable(name) => self.find(name),
            PlaceKind::Member(record, _, offset) => Some(moved(self.locate(record)?, *offset)),
            PlaceKind::Element(array, index) => {
                let Shape::Array(_, count) = array.ty.shape else { return None };
                let index = self.known(index).filter(|&index| index < count.into())?;
                Some(moved(self.locate(array)?, index as u32 * place.ty.size))
            }
            PlaceKind::Pointee(pointer, index) => {
                let bytes = self.known(index)?.checked_mul(place.ty.size.into())?;
                let address = self.evaluate(pointer)?.as_term()?.add(1, &Term::constant(bytes))?;
                self.resolve(&Value::of(address), place.space, place.ty.size, place.ty.align)
            }
        }
    }

    /// The bytes in a place, defined or not.
    pub fn contents(&self, place: &Place) -> Option<Value> {
        Some(self.read(self.locate(place)?, place.ty.size))
    }

    pub fn known(&self, expr: &Expr) -> Option<u64> {
        self.evaluate(expr)?.as_known()
    }

    pub fn evaluate(&self, expr: &Expr) -> Option<Value> {
        let size = expr.ty.size;
        match &*expr.kind {
            ExprKind::Literal(value) => Some(Value::known(*value, size)),
            ExprKind::Input(_, values) => Some(Value::known(values[self.id].into(), size)),
            ExprKind::Load(place) => self.load(place),
            ExprKind::Address(place) => {
                let at = self.locate(place)?;
                Some(Value::of(Term::address(at.object, at.offset as i64)))
            }
            ExprKind::Cast(value) => self.evaluate(value)?.resized(size, value.ty.is_signed()),
            ExprKind::Binary(op, left, right) => self.binary(*op, &self.evaluate(left)?, &self.evaluate(right)?),
            ExprKind::Compare(relation, left, right) => {
                let holds = self.compare(*relation, &self.evaluate(left)?, &self.evaluate(right)?)?;
                Some(Value::known(holds.into(), size))
            }
            ExprKind::Select(condition, if_set, if_clear) => {
                self.evaluate(if self.known(condition)? != 0 { if_set } else { if_clear })
            }
            ExprKind::Advance(pointer, bytes) => {
                // The pointer keeps its object, as LLVM requires, since the distance is a plain number.
                let (object, offset) = self.evaluate(pointer)?.as_address()?;
                let offset = offset.checked_add(self.known(bytes)? as i64).filter(|offset| ORDERED.contains(offset))?;
                Some(Value::of(Term::address(object, offset)))
            }
            ExprKind::AlignDown(pointer, align) => {
                let pointer = self.evaluate(pointer).filter(|pointer| self.points_inside(pointer))?;
                self.binary(Binary::And, &pointer, &Value::known(!u64::from(align - 1), 8))
            }
            ExprKind::Compute(_, operands) => self.are_numbers(operands).then(|| Value::number(size)),
        }
    }

    pub(super) fn are_numbers(&self, operands: &[Expr]) -> bool {
        operands.iter().all(|operand| self.evaluate(operand).is_some_and(|value| value.is_number()))
    }

    /// An aggregate may have undefined parts, and its copy need not have its padding.
    fn load(&self, place: &Place) -> Option<Value> {
        let mut value = self.contents(place)?;
        if !place.ty.is_aggregate() {
            return (!value.0.contains(&Byte::Undefined)).then_some(value);
        }
        for (byte, is_padding) in value.0.iter_mut().zip(place.ty.padding()) {
            if is_padding {
                *byte = Byte::Undefined;
            }
        }
        Some(value)
    }

    fn binary(&self, op: Binary, left: &Value, right: &Value) -> Option<Value> {
        left.binary(op, right, |object| self.objects[object].align)
    }

    pub(super) fn compare(&self, relation: Relation, left: &Value, right: &Value) -> Option<bool> {
        let order = match (left.as_known().zip(right.as_known()), left.as_address().zip(right.as_address())) {
            (Some((a, b)), _) => Some(a.cmp(&b)),
            (_, Some(((x, a), (y, b)))) if x == y && self.objects[x].is_alive => {
                (ORDERED.contains(&a) && ORDERED.contains(&b)).then(|| a.cmp(&b))
            }
            _ => None,
        };
        // Bytes of different objects have different addresses, and none has null.
        let is_distinct = |value: &Value| self.points_inside(value) || value.as_known() == Some(0);
        let is_equal =
            || order.map(|order| order.is_eq()).or((is_distinct(left) && is_distinct(right)).then_some(false));
        match relation {
            Relation::Equal => is_equal(),
            Relation::NotEqual => is_equal().map(|is_equal| !is_equal),
            Relation::Less => order.map(|order| order.is_lt()),
            Relation::GreaterOrEqual => order.map(|order| order.is_ge()),
        }
    }

    fn points_inside(&self, pointer: &Value) -> bool {
        let space = pointer.as_address().map(|(object, _)| self.objects[object].space);
        space.is_some_and(|space| self.resolve(pointer, space, 1, 1).is_some())
    }
}
