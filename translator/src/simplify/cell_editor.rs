//! Turns a load or a store of a [cell](super::cells) into casts, extractions and insertions on the cell's value.

use std::ops::Range;

use airlift_air::ir::{BlockId, CastOp, Function, Inst, Module, Op, Type, TypeId, Value};

/// Appends to `block` the instructions that read or write part of a cell's value.
pub(super) struct CellEditor<'a> {
    pub module: &'a mut Module,
    pub function: &'a mut Function,
    pub block: BlockId,
}

impl CellEditor<'_> {
    /// What a load of `ty` at `offset` gives, from a cell that holds `cell`.
    pub fn read(&mut self, cell: Value, offset: u64, ty: TypeId) -> Value {
        if self.bytes(ty) == self.bytes(self.type_of(cell)) {
            return self.cast(cell, ty);
        }
        let (element, units) = self.units(cell, offset, ty);
        let part = if units.len() == 1 {
            self.extract(cell, element, units.start)
        } else {
            let vector = self.vector(element, &units);
            self.append(Op::ShuffleVector(units.map(Some).collect()), vector, [cell, cell])
        };
        self.cast(part, ty)
    }

    /// What a cell that holds `cell` holds after a store of `value` at `offset`.
    pub fn write(&mut self, mut cell: Value, offset: u64, value: Value) -> Value {
        let ty = self.type_of(value);
        if self.bytes(ty) == self.bytes(self.type_of(cell)) {
            return self.cast(value, self.type_of(cell));
        }
        let (element, units) = self.units(cell, offset, ty);
        if units.len() == 1 {
            let part = self.cast(value, element);
            return self.insert(cell, part, units.start);
        }
        let vector = self.vector(element, &units);
        let parts = self.cast(value, vector);
        for (position, unit) in (0..).zip(units) {
            let part = self.extract(parts, element, position);
            cell = self.insert(cell, part, unit);
        }
        cell
    }

    /// The element type of a cell, and the elements that `ty` covers at `offset`.
    fn units(&self, cell: Value, offset: u64, ty: TypeId) -> (TypeId, Range<u32>) {
        let (element, _) = self.module.types.elements(self.type_of(cell));
        let unit = self.bytes(element);
        let first = offset / unit;
        let end = (offset + self.bytes(ty)) / unit;
        (element, first as u32..end as u32)
    }

    /// The same bits as another type of the same size. A `bitcast` takes no pointers, so those go through an `i64`.
    fn cast(&mut self, value: Value, to: TypeId) -> Value {
        let from = self.type_of(value);
        if from == to {
            return value;
        }
        match (&self.module.types[from], &self.module.types[to]) {
            (Type::Pointer(_), _) => {
                let integer = self.append(Op::Cast(CastOp::PtrToInt), TypeId::I64, [value]);
                self.cast(integer, to)
            }
            (_, Type::Pointer(_)) => {
                let integer = self.cast(value, TypeId::I64);
                self.append(Op::Cast(CastOp::IntToPtr), to, [integer])
            }
            _ => self.append(Op::Cast(CastOp::Bitcast), to, [value]),
        }
    }

    fn extract(&mut self, vector: Value, element: TypeId, index: u32) -> Value {
        let index = Value::Const(self.module.scalar(TypeId::I32, index.into()));
        self.append(Op::ExtractElement, element, [vector, index])
    }

    fn insert(&mut self, vector: Value, part: Value, index: u32) -> Value {
        let index = Value::Const(self.module.scalar(TypeId::I32, index.into()));
        self.append(Op::InsertElement, self.type_of(vector), [vector, part, index])
    }

    fn append<const N: usize>(&mut self, op: Op, ty: TypeId, args: [Value; N]) -> Value {
        self.function.append(self.block, Inst::new(op, ty, args))
    }

    fn vector(&mut self, element: TypeId, units: &Range<u32>) -> TypeId {
        self.module.types.intern(Type::Vector(element, units.len() as u32))
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    fn bytes(&self, ty: TypeId) -> u64 {
        self.module.types.layout(ty).store_size
    }
}
