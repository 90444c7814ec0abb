//! Runs statements. After `None`, the statement might be undefined, and the thread must be thrown away.

use super::{Byte, Location, Object, Thread, Value};
use crate::language::{Expr, ExprKind, Function, Place, Relation, Stmt, Variable};

/// The most iterations of a loop.
const MAX_TRIPS: u64 = 64;

impl Thread {
    pub fn execute(&mut self, statement: &Stmt) -> Option<()> {
        match statement {
            Stmt::Declare(variable, Some(value)) => self.define(variable, self.evaluate(value)?),
            Stmt::Declare(variable, None) => {
                self.define(variable, Value(vec![Byte::Undefined; variable.ty.size as usize]))
            }
            Stmt::Assign(place, value) => {
                let to = self.locate(place)?;
                // C forbids an assignment between objects that overlap in part.
                if let ExprKind::Load(from) = &*value.kind {
                    require(!overlap(to, self.locate(from)?, place.ty.size))?;
                }
                self.write(to, &self.evaluate(value)?)
            }
            Stmt::Update(place, _, operands) => {
                require(self.contents(place)?.is_number() && self.are_numbers(operands))?;
                self.write(self.locate(place)?, &Value::number(place.ty.size))
            }
            Stmt::Observe(_, value) => require(self.evaluate(value)?.is_number()),
            Stmt::Copy { to, from, bytes, may_overlap } => {
                let size = u32::try_from(self.known(bytes)?).ok()?;
                let (to, from) = (self.bytes_at(to, size)?, self.bytes_at(from, size)?);
                require(*may_overlap || !overlap(to, from, size))?;
                self.write(to, &self.read(from, size))
            }
            Stmt::Fill { to, byte, bytes } => {
                let size = u32::try_from(self.known(bytes)?).ok()?;
                let byte = self.evaluate(byte).filter(Value::is_number)?.0.swap_remove(0);
                self.write(self.bytes_at(to, size)?, &Value(vec![byte; size as usize]))
            }
            Stmt::Exchange { old, place, new } => {
                let before = self.evaluate(&place.load())?;
                self.write(self.locate(place)?, &self.evaluate(new)?)?;
                self.define(old, before)
            }
            Stmt::CompareExchange { place, expected, new } => self.compare_exchange(place, expected, new),
            Stmt::Branch(selector, arms) => {
                let arm = arms.get(usize::try_from(self.known(selector)?).ok()?)?;
                self.scoped(|thread| thread.execute_all(arm))
            }
            Stmt::Loop { counter, count, body, until } => self.repeat(counter, count, body, until.as_ref()),
            Stmt::Call { result, function, arguments } => {
                let value = self.call(function, arguments)?;
                self.define(result, value)
            }
            Stmt::Lambda(body) => self.scoped(|thread| thread.execute_all(body)),
        }
    }

    /// Starts a call: only the parameters stay in scope.
    pub fn enter(&mut self, parameters: &[(Variable, bool)], arguments: &[Expr]) -> Option<()> {
        let values: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument)).collect::<Option<_>>()?;
        self.scope.clear();
        for ((parameter, is_reference), value) in parameters.iter().zip(values) {
            if *is_reference {
                let at = self.resolve(&value, parameter.space, parameter.ty.size, parameter.ty.align)?;
                self.scope.push((parameter.clone(), at));
            } else {
                self.define(parameter, value)?;
            }
        }
        Some(())
    }

    fn execute_all(&mut self, statements: &[Stmt]) -> Option<()> {
        statements.iter().try_for_each(|statement| self.execute(statement))
    }

    fn define(&mut self, variable: &Variable, value: Value) -> Option<()> {
        self.declare(variable, Object::of(variable, value.0));
        Some(())
    }

    fn call(&mut self, function: &Function, arguments: &[Expr]) -> Option<Value> {
        self.scoped(|thread| {
            thread.enter(&function.parameters, arguments)?;
            thread.execute_all(&function.body)?;
            thread.evaluate(&function.result)
        })
    }

    fn repeat(&mut self, counter: &Variable, count: &Expr, body: &[Stmt], until: Option<&Expr>) -> Option<()> {
        for trip in 0..self.known(count).filter(|&count| count <= MAX_TRIPS)? {
            let breaks = self.scoped(|thread| {
                // The body may read the counter, but must not change it.
                let value = Value::known(trip, counter.ty.size);
                thread.define(counter, value.clone())?;
                thread.execute_all(body)?;
                require(thread.contents(&counter.place())? == value)?;
                until.map_or(Some(0), |condition| thread.known(condition))
            })?;
            if breaks != 0 {
                break;
            }
        }
        Some(())
    }

    fn compare_exchange(&mut self, place: &Place, expected: &Place, new: &Expr) -> Option<()> {
        let (at, expected_at) = (self.locate(place)?, self.locate(expected)?);
        require(!overlap(at, expected_at, place.ty.size))?;
        let (old, wanted, new) = (self.evaluate(&place.load())?, self.evaluate(&expected.load())?, self.evaluate(new)?);
        match self.compare(Relation::Equal, &old, &wanted) {
            Some(true) => self.write(at, &new),
            Some(false) => self.write(expected_at, &old),
            None => {
                require([old, wanted, new].iter().all(Value::is_number))?;
                self.write(at, &Value::number(place.ty.size))?;
                self.write(expected_at, &Value::number(place.ty.size))
            }
        }
    }

    fn bytes_at(&self, pointer: &Expr, size: u32) -> Option<Location> {
        let (space, pointee) = pointer.ty.target()?;
        // clang tells LLVM that the pointer has the alignment of its type.
        self.resolve(&self.evaluate(pointer)?, space, size, pointee.align)
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn overlap(a: Location, b: Location, size: u32) -> bool {
    a.object == b.object && a.offset.abs_diff(b.offset) < size as usize
}
