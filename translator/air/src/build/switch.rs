//! Builds a `switch`, whose cases the IR holds as words.
//!
//! One on a wider integer becomes a switch on the number of the case that applies:
//!
//! ```text
//! switch i128 %x, label %other [         %is0 = icmp eq i128 %x, -1
//!   i128 -1, label %a                    %n0 = select i1 %is0, i32 0, i32 -1
//!   i128 7, label %b                     %is1 = icmp eq i128 %x, 7
//! ]                                      %n1 = select i1 %is1, i32 1, i32 %n0
//!                                        switch i32 %n1, label %other [ i32 0, label %a  i32 1, label %b ]
//! ```

use rustc_hash::FxHashSet;

use super::builder::Builder;
use crate::error::{Error, Result, ensure};
use crate::ir::{BlockId, ConstId, Inst, IntPredicate, Op, Terminator, Type, TypeId, Value};

/// A switch as it is written.
pub(crate) struct Switch {
    pub value: Value,
    pub ty: TypeId,
    pub default: BlockId,
    pub cases: Vec<(ConstId, BlockId)>,
}

impl Builder {
    /// `append` adds an instruction to the end of the block.
    pub fn switch(&mut self, switch: Switch, mut append: impl FnMut(Inst) -> Value) -> Result<Terminator> {
        let Switch { value, ty, default, cases: written } = switch;
        let constants = &self.module.constants;
        let mut cases = Vec::with_capacity(written.len());
        for &(case, target) in &written {
            match constants.words(case) {
                Some(&[low_word, ..]) if constants[case].ty == ty => cases.push((low_word, target)),
                _ => return Err(Error::invalid("a case is not an integer of the switch's type")),
            }
        }
        if !matches!(self.module.types[ty], Type::Int(65..)) {
            return Ok(Terminator::Switch { value, default, cases });
        }

        let mut seen = FxHashSet::default();
        let mut chosen = Value::Const(self.scalar(TypeId::I32, u64::MAX)?);
        for (number, (&(case, _), (label, _))) in (0..).zip(written.iter().zip(&mut cases)) {
            ensure!(seen.insert(case), "two cases have one value");
            *label = number;
            let number = Value::Const(self.scalar(TypeId::I32, number)?);
            self.count_instruction()?;
            let applies = append(Inst::new(Op::ICmp(IntPredicate::Eq), TypeId::I1, [value, Value::Const(case)]));
            self.count_instruction()?;
            chosen = append(Inst::new(Op::Select, TypeId::I32, [applies, number, chosen]));
        }
        Ok(Terminator::Switch { value: chosen, default, cases })
    }
}
