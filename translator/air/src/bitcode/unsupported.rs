//! Instructions that the IR lacks. Each refuses the module, and leaves as its placeholder a call of a function that
//! is named after it, so that the rest can still be printed.

use super::body::Body;
use super::codes::func_code as code;
use super::reader::TypedValue;
use super::record::Operands;
use super::types::TableType;
use crate::error::{Error, Result};
use crate::ir::{Function, Inst, Op, Param, Type, TypeId};
use crate::limits;

/// The operations of `atomicrmw`, by their numbers.
const RMW_OPERATIONS: &[&str] =
    &["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin"];

impl Body<'_, '_> {
    /// Only the atomic instructions have a placeholder. Any other ends the reading of its function.
    pub(super) fn unsupported_instruction(&mut self, code: u64, operands: &mut Operands<'_>) -> Result<()> {
        let refusal = refusal(code);
        self.reader.builder.refuse(refusal.clone());
        match code {
            code::INST_FENCE => self.placeholder("fence", TypeId::VOID, &[]),
            code::INST_ATOMICRMW | code::INST_ATOMICRMW_OLD => {
                let pointer = self.typed(operands)?;
                let value = if code == code::INST_ATOMICRMW { self.typed(operands)? } else { self.untyped(operands)? };
                let operation = usize::try_from(operands.take()?).ok().and_then(|number| RMW_OPERATIONS.get(number));
                let name = format!("atomicrmw.{}", operation.unwrap_or(&"other"));
                self.placeholder(&name, value.ty, &[pointer, value])
            }
            code::INST_LOADATOMIC => {
                let pointer = self.typed(operands)?;
                let ty = self.reader.ty(operands.take()?)?;
                self.placeholder("load.atomic", ty, &[pointer])
            }
            code::INST_STOREATOMIC => {
                let pointer = self.typed(operands)?;
                let value = self.typed(operands)?;
                self.placeholder("store.atomic", TypeId::VOID, &[value, pointer])
            }
            code::INST_CMPXCHG => {
                let pointer = self.typed(operands)?;
                let expected = self.typed(operands)?;
                let new = self.untyped(operands)?;
                let fields = [expected.ty, TypeId::I1].into();
                let result = self.reader.builder.ty(Type::Struct { fields, packed: false })?;
                self.placeholder("cmpxchg", result, &[pointer, expected, new])
            }
            _ => Err(refusal),
        }
    }

    /// A call through a pointer, or of a function with a variable number of arguments. The callee becomes the first
    /// argument of the placeholder.
    pub(super) fn unsupported_call(
        &mut self,
        callee: TypedValue,
        signature: u64,
        operands: &mut Operands<'_>,
    ) -> Result<()> {
        limits::PARAMETERS.check(operands.rest.len())?;
        let (result, params) = self.reader.types.signature(signature)?;
        let mut args = vec![callee];
        for _ in 0..params.len() {
            args.push(self.untyped(operands)?);
        }
        // The signature does not give the types of variable arguments.
        while !operands.rest.is_empty() {
            args.push(self.typed(operands)?);
        }
        let result = self.reader.ty(result)?;
        self.placeholder("call", result, &args)
    }

    fn placeholder(&mut self, name: &str, result: TypeId, args: &[TypedValue]) -> Result<()> {
        self.reader.builder.count_operands(args.len())?;
        let module = &mut self.reader.builder.module;
        let number = limits::SYMBOLS.check(module.functions.len())?;
        let params = args.iter().map(|arg| Param::new(arg.ty)).collect();
        let declaration = Function::new(&module.types, format!("unsupported.{name}.{number}"), params, result);
        let callee = module.functions.push(declaration);
        self.push(Inst::new(Op::Call(callee), result, args.iter().map(|arg| arg.value)), TableType::Unknown);
        Ok(())
    }
}

fn refusal(code: u64) -> Error {
    let name = match code {
        code::INST_INVOKE => "invoke",
        code::INST_VAARG => "va_arg",
        code::INST_INDIRECTBR => "indirectbr",
        code::INST_FENCE => "fence",
        code::INST_CMPXCHG_OLD | code::INST_CMPXCHG => "cmpxchg",
        code::INST_ATOMICRMW_OLD | code::INST_ATOMICRMW => "atomicrmw",
        code::INST_RESUME => "resume",
        code::INST_LANDINGPAD_OLD | code::INST_LANDINGPAD => "landingpad",
        code::INST_CALLBR => "callbr",
        code::INST_LOADATOMIC | code::INST_STOREATOMIC_OLD | code::INST_STOREATOMIC => {
            return Error::unsupported("an atomic load or store instruction");
        }
        _ => return Error::unsupported(format_args!("the instruction with bitcode record {code}")),
    };
    Error::unsupported(format_args!("the instruction {name}"))
}
