//! The memory and the variables of one thread. No thread sees another's.

use std::rc::Rc;

use super::{Byte, Value};
use crate::language::{Space, Variable};

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub space: Space,
    pub align: u32,
    pub bytes: Vec<Byte>,
    /// Whether it is a buffer. Only the address of a buffer means anything outside the kernel.
    pub is_buffer: bool,
    /// Whether its scope has not ended.
    pub is_alive: bool,
}

impl Object {
    /// A variable that holds these bytes.
    pub fn of(variable: &Variable, bytes: Vec<Byte>) -> Self {
        Self { space: variable.space, align: variable.ty.align, bytes, is_buffer: false, is_alive: true }
    }
}

/// A byte of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub object: usize,
    pub offset: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Thread {
    pub id: usize,
    pub objects: Vec<Object>,
    /// The variables that are in scope, in the order of their declarations.
    pub scope: Vec<(Variable, Location)>,
}

impl Thread {
    pub fn declare(&mut self, variable: &Variable, object: Object) {
        self.scope.push((variable.clone(), Location { object: self.objects.len(), offset: 0 }));
        self.objects.push(object);
    }

    pub(super) fn find(&self, name: &Rc<str>) -> Option<Location> {
        self.scope.iter().rev().find(|(variable, _)| variable.name == *name).map(|(_, location)| *location)
    }

    /// Where a pointer points, if `size` bytes there may be accessed.
    pub fn resolve(&self, pointer: &Value, space: Space, size: u32, align: u32) -> Option<Location> {
        let (index, offset) = pointer.as_address()?;
        let offset = usize::try_from(offset).ok()?;
        let object = &self.objects[index];
        let is_inside = offset + size as usize <= object.bytes.len();
        let is_aligned = object.align >= align && offset.is_multiple_of(align as usize);
        (object.is_alive && object.space == space && is_inside && is_aligned)
            .then_some(Location { object: index, offset })
    }

    pub fn read(&self, at: Location, size: u32) -> Value {
        Value(self.objects[at.object].bytes[at.offset..][..size as usize].to_vec())
    }

    pub(super) fn write(&mut self, at: Location, value: &Value) -> Option<()> {
        let may_leave_kernel = |byte: &Byte| match byte {
            Byte::Piece(term, _) => term.objects().into_iter().all(|object| self.objects[object].is_buffer),
            Byte::Undefined | Byte::Number | Byte::Known(_) => true,
        };
        let object = &self.objects[at.object];
        if object.space == Space::Constant || (object.is_buffer && !value.0.iter().all(may_leave_kernel)) {
            return None;
        }
        self.objects[at.object].bytes[at.offset..][..value.0.len()].clone_from_slice(&value.0);
        Some(())
    }

    /// Runs `work` in a new scope. The variables that it declares then die.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = self.scope.clone();
        let first = self.objects.len();
        let result = work(self)?;
        self.scope = outer;
        for object in &mut self.objects[first..] {
            object.is_alive = false;
        }
        Some(result)
    }
}
