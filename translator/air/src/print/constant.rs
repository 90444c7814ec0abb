//! Prints constants, and the opcodes that they share with instructions.

use std::fmt;

use super::printer::{Printer, Symbol};
use crate::ir::{AtomicInst, ConstId, ConstantKind, FastMath, IntFlags, Op, Type, TypeId};
use crate::words;

impl Printer<'_> {
    pub(super) fn typed_constant(&mut self, id: ConstId) -> fmt::Result {
        self.ty(self.module.constants[id].ty)?;
        self.text(" ")?;
        self.constant(id)
    }

    pub(super) fn constant(&mut self, id: ConstId) -> fmt::Result {
        let constant = &self.module.constants[id];
        match (&constant.kind, &self.module.types[constant.ty]) {
            (ConstantKind::Bits(bits), _) => self.number(constant.ty, *bits),
            (ConstantKind::Wide(wide), _) => {
                let width = self.module.types.wide_bits(constant.ty).unwrap_or(u32::MAX);
                self.text(&words::decimal(wide, width))
            }
            (ConstantKind::Zero, Type::Pointer(_)) => self.text("null"),
            (ConstantKind::Zero, _) => self.text("zeroinitializer"),
            (ConstantKind::Undef, _) => self.text("undef"),
            (ConstantKind::Poison, _) => self.text("poison"),
            (ConstantKind::Global(global), _) => self.symbol(Symbol::Global(*global)),
            (ConstantKind::Function(function), _) => self.symbol(Symbol::Function(*function)),
            (ConstantKind::Aggregate(members), ty) => {
                let (open, close) = match ty {
                    Type::Vector(..) => ("<", ">"),
                    Type::Struct { packed: true, .. } => ("<{ ", " }>"),
                    Type::Struct { .. } => ("{ ", " }"),
                    _ => ("[", "]"),
                };
                self.text(open)?;
                self.commas(members.iter().copied(), Self::typed_constant)?;
                self.text(close)
            }
            (ConstantKind::Expr(op, operands), _) => {
                self.opcode(op, FastMath::NONE)?;
                self.text("(")?;
                self.before_operands(op, constant.ty)?;
                self.commas(operands.iter().copied(), Self::typed_constant)?;
                self.after_operands(op, constant.ty)?;
                self.text(")")
            }
        }
    }

    pub(super) fn number(&mut self, ty: TypeId, bits: u64) -> fmt::Result {
        match self.module.types[ty] {
            Type::Int(1) => self.text(if bits == 0 { "false" } else { "true" }),
            Type::Int(width @ 2..=64) => write!(self.out, "{}", sign_extend(bits, width)),
            Type::Half => write!(self.out, "0xH{bits:04X}"),
            Type::BFloat => write!(self.out, "0xR{bits:04X}"),
            // LLVM writes a float as the double of the same value.
            Type::Float if f32::from_bits(bits as u32).is_nan() => write!(self.out, "0x{:016X}", widen_nan(bits)),
            Type::Float => self.double(f32::from_bits(bits as u32).into()),
            Type::Double => self.double(f64::from_bits(bits)),
            _ => write!(self.out, "{bits}"),
        }
    }

    /// LLVM takes a decimal number only if it is exact. A small multiple of 1/1024 with few digits is, and any other
    /// value is written as its bits.
    fn double(&mut self, value: f64) -> fmt::Result {
        let is_short_and_exact =
            value.abs() < 1e9 && (value * 1024.0).fract() == 0.0 && format!("{value:?}").len() <= 12;
        if is_short_and_exact { write!(self.out, "{value:?}") } else { write!(self.out, "0x{:016X}", value.to_bits()) }
    }

    /// The opcode, its flags and its predicate, with a space after each.
    pub(super) fn opcode(&mut self, op: &Op, fast: FastMath) -> fmt::Result {
        let (word, qualifier) = match op {
            Op::Binary(op, _) => (op.keyword(), None),
            Op::Cast(op) => (op.keyword(), None),
            Op::ICmp(predicate) => ("icmp", Some(predicate.keyword())),
            Op::FCmp(predicate) => ("fcmp", Some(predicate.keyword())),
            Op::Load { volatile, .. } => ("load", volatile.then_some("volatile")),
            Op::Store { volatile, .. } => ("store", volatile.then_some("volatile")),
            Op::Atomic(AtomicInst::Load, _) => ("load", Some("atomic")),
            Op::Atomic(AtomicInst::Store, _) => ("store", Some("atomic")),
            Op::Atomic(AtomicInst::Modify(op), _) => ("atomicrmw", Some(op.keyword())),
            Op::Atomic(AtomicInst::CompareExchange(_), _) => ("cmpxchg", None),
            Op::Atomic(AtomicInst::Fence, _) => ("fence", None),
            Op::Gep { inbounds, .. } => ("getelementptr", inbounds.then_some("inbounds")),
            Op::Alloca { .. } | Op::DynamicAlloca { .. } => ("alloca", None),
            Op::FNeg => ("fneg", None),
            Op::Select => ("select", None),
            Op::Freeze => ("freeze", None),
            Op::Phi(_) => ("phi", None),
            Op::ExtractElement => ("extractelement", None),
            Op::InsertElement => ("insertelement", None),
            Op::ShuffleVector(_) => ("shufflevector", None),
            Op::ExtractValue(_) => ("extractvalue", None),
            Op::InsertValue(_) => ("insertvalue", None),
            Op::Call(_) => ("call", None),
        };
        write!(self.out, "{word} ")?;
        if let Op::Binary(_, flags) = op {
            for &(flag, keyword) in IntFlags::KEYWORDS {
                if flags.contains(flag) {
                    write!(self.out, "{keyword} ")?;
                }
            }
        }
        self.fast_math(fast)?;
        if let Some(qualifier) = qualifier {
            write!(self.out, "{qualifier} ")?;
        }
        Ok(())
    }

    fn fast_math(&mut self, flags: FastMath) -> fmt::Result {
        if flags == FastMath::FAST {
            return self.text("fast ");
        }
        for &(flag, keyword) in FastMath::KEYWORDS {
            if flags.contains(flag) {
                write!(self.out, "{keyword} ")?;
            }
        }
        Ok(())
    }

    /// The type that some operations write before their operands.
    pub(super) fn before_operands(&mut self, op: &Op, result: TypeId) -> fmt::Result {
        match *op {
            Op::Alloca { ty, .. } => return self.ty(ty),
            Op::DynamicAlloca { ty, .. } | Op::Gep { source: ty, .. } => self.ty(ty)?,
            Op::Load { .. } | Op::Atomic(AtomicInst::Load, _) => self.ty(result)?,
            _ => return Ok(()),
        }
        self.text(", ")
    }

    /// The type, alignment, mask or path that some operations write after their operands.
    pub(super) fn after_operands(&mut self, op: &Op, result: TypeId) -> fmt::Result {
        match op {
            Op::Cast(_) => {
                self.text(" to ")?;
                self.ty(result)
            }
            Op::Alloca { align, .. }
            | Op::DynamicAlloca { align, .. }
            | Op::Load { align, .. }
            | Op::Store { align, .. } => {
                write!(self.out, ", align {align}")
            }
            Op::ShuffleVector(mask) => {
                write!(self.out, ", <{} x i32> <", mask.len())?;
                self.commas(mask, |printer, lane| match lane {
                    Some(lane) => write!(printer.out, "i32 {lane}"),
                    // LLVM 14 has no other undefined lane.
                    None if printer.dialect.is_some() => printer.text("i32 undef"),
                    None => printer.text("i32 poison"),
                })?;
                self.text(">")
            }
            Op::ExtractValue(path) | Op::InsertValue(path) => {
                for index in path {
                    write!(self.out, ", {index}")?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn sign_extend(bits: u64, width: u32) -> i64 {
    let unused = 64 - width;
    (bits << unused) as i64 >> unused
}

/// The bits of the double with the sign and payload of a float NaN. A conversion could make a signalling one quiet.
fn widen_nan(bits: u64) -> u64 {
    const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    let sign = (bits >> 31) << 63;
    let payload = bits & ((1 << FRACTION_BITS) - 1);
    sign | f64::INFINITY.to_bits() | payload << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS)
}
