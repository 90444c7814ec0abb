//! Parses the atomic instructions, from after their opcode and its flags.

use super::lexer::Token;
use super::parser::Parser;
use super::scope::Scope;
use crate::error::{Error, Result};
use crate::ir::{AtomicInst, Inst, MemoryOrder, RmwOp, TypeId, Value};

impl<'a> Parser<'a> {
    /// `T, ptr p`
    pub(super) fn atomic_load(&mut self, scope: &mut Scope<'a>) -> Result<Inst> {
        let ty = self.ty()?;
        let pointer = self.next_operand(scope)?;
        self.finish_atomic(AtomicInst::Load, ty, &[pointer])
    }

    /// `T a, ptr p`
    pub(super) fn atomic_store(&mut self, scope: &mut Scope<'a>) -> Result<Inst> {
        let (value, ty) = self.typed_value(scope)?;
        let pointer = self.next_operand(scope)?;
        self.finish_atomic(AtomicInst::Store, ty, &[pointer, value])
    }

    /// `add ptr p, T a`
    pub(super) fn atomic_modify(&mut self, scope: &mut Scope<'a>) -> Result<Inst> {
        if let Token::Word(word @ ("fmaximum" | "fminimum")) = self.lexer.token {
            return Err(Error::unsupported(format_args!("atomicrmw {word}")));
        }
        let op = self.keyword("an operation of atomicrmw", RmwOp::from_keyword)?;
        let (pointer, _) = self.typed_value(scope)?;
        self.expect(b',')?;
        let (value, ty) = self.typed_value(scope)?;
        self.finish_atomic(AtomicInst::Modify(op), ty, &[pointer, value])
    }

    /// `ptr p, T expected, T new`, and two orders.
    pub(super) fn compare_exchange(&mut self, scope: &mut Scope<'a>) -> Result<Inst> {
        let (pointer, _) = self.typed_value(scope)?;
        self.expect(b',')?;
        let (expected, ty) = self.typed_value(scope)?;
        let new = self.next_operand(scope)?;
        let order = self.memory_order()?;
        let inst = AtomicInst::CompareExchange(self.memory_order()?);
        let align = self.written_alignment()?;
        self.builder.atomic((inst, order), ty, align, [pointer, expected, new])
    }

    pub(super) fn fence(&mut self) -> Result<Inst> {
        self.finish_atomic(AtomicInst::Fence, TypeId::VOID, &[])
    }

    /// The order and the alignment.
    fn finish_atomic(&mut self, inst: AtomicInst, ty: TypeId, args: &[Value]) -> Result<Inst> {
        let order = self.memory_order()?;
        let align = self.written_alignment()?;
        self.builder.atomic((inst, order), ty, align, args.iter().copied())
    }

    /// `syncscope("name") acquire`, of which the first part is optional.
    fn memory_order(&mut self) -> Result<MemoryOrder> {
        if self.eat_word("syncscope") {
            self.skip_brackets()?;
        }
        self.keyword("a memory order", MemoryOrder::from_keyword)
    }
}
