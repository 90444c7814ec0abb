//! Instructions that the IR lacks. Each refuses the module, and leaves a call of a function that is named
//! after it, so that the rest can still be printed.

use super::Operand;
use super::body::Body;
use super::stream::Operands;
use super::types::Shape;
use crate::error::{Error, Result};
use crate::ir::{Function, Inst, Op, Param, Type, TypeId};
use crate::limits;

/// The operations of `atomicrmw`, by their numbers.
const UPDATES: &[&str] =
    &["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin"];

impl Body<'_, '_> {
    pub(super) fn foreign(&mut self, code: u64, operands: &mut Operands<'_>) -> Result<()> {
        let refusal = refusal(code);
        self.reader.builder.refuse(refusal.clone());
        match code {
            36 => self.stand_in("fence", TypeId::VOID, &[]),
            38 | 59 => {
                let pointer = self.typed(operands)?;
                let value = if code == 59 { self.typed(operands) } else { self.untyped(operands) }?;
                let update = usize::try_from(operands.take()?).ok().and_then(|number| UPDATES.get(number));
                self.stand_in(&format!("atomicrmw.{}", update.unwrap_or(&"other")), value.ty, &[pointer, value])
            }
            41 => {
                let pointer = self.typed(operands)?;
                let ty = self.reader.ty(operands.take()?)?;
                self.stand_in("load.atomic", ty, &[pointer])
            }
            45 => {
                let (pointer, value) = (self.typed(operands)?, self.typed(operands)?);
                self.stand_in("store.atomic", TypeId::VOID, &[value, pointer])
            }
            46 => {
                let args = [self.typed(operands)?, self.typed(operands)?, self.untyped(operands)?];
                let ty =
                    self.reader.builder.ty(Type::Struct { fields: [args[1].ty, TypeId::I1].into(), packed: false })?;
                self.stand_in("cmpxchg", ty, &args)
            }
            _ => Err(refusal),
        }
    }

    /// A call through a pointer, or of a function with a variable number of arguments. The callee comes first.
    pub(super) fn foreign_call(&mut self, callee: Operand, signature: u64, operands: &mut Operands<'_>) -> Result<()> {
        limits::PARAMETERS.check(operands.0.len())?;
        let (result, params) = self.reader.types.signature(signature)?;
        let mut args = vec![callee];
        for _ in 0..params.len() {
            args.push(self.untyped(operands)?);
        }
        while !operands.0.is_empty() {
            args.push(self.typed(operands)?);
        }
        let result = self.reader.ty(result)?;
        self.stand_in("call", result, &args)
    }

    fn stand_in(&mut self, name: &str, result: TypeId, args: &[Operand]) -> Result<()> {
        self.reader.builder.count_operands(args.len())?;
        let module = &mut self.reader.builder.module;
        let number = limits::SYMBOLS.check(module.functions.len())?;
        let params = args.iter().map(|arg| Param::new(arg.ty)).collect();
        let declaration = Function::new(&module.types, format!("unsupported.{name}.{number}"), params, result);
        let callee = module.functions.push(declaration);
        self.push(Inst::new(Op::Call(callee), result, args.iter().map(|arg| arg.value)), Shape::Unknown)
    }
}

fn refusal(code: u64) -> Error {
    let name = match code {
        13 => "invoke",
        23 => "va_arg",
        31 => "indirectbr",
        36 => "fence",
        37 | 46 => "cmpxchg",
        38 | 59 => "atomicrmw",
        39 => "resume",
        40 | 47 => "landingpad",
        57 => "callbr",
        41 | 42 | 45 => return Error::unsupported("an atomic load or store instruction"),
        _ => return Error::unsupported(format_args!("the instruction with bitcode record {code}")),
    };
    Error::unsupported(format_args!("the instruction {name}"))
}
