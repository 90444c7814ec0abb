//! LLVM's atomic instructions. Metal's compiler calls [intrinsics](crate::intrinsic::AtomicOp) instead.
//!
//! The IR leaves out `volatile`, `weak` and `syncscope`: an operation that is volatile, never fails without a reason and
//! reaches the whole system is right for any of them. It leaves out the alignment too, which is at least the size.

use crate::keywords::keywords;

/// Which atomic instruction it is. Each comment lists the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicInst {
    /// `load atomic`: the pointer.
    Load,
    /// `store atomic`: the pointer, the value.
    Store,
    /// `atomicrmw`: the pointer, the value. It gives the old value.
    Modify(RmwOp),
    /// `cmpxchg`, with its order for when it fails: the pointer, the expected value, the new value. It gives a struct of
    /// the old value and whether that was expected.
    CompareExchange(MemoryOrder),
    /// `fence`: none.
    Fence,
}

keywords! {
    /// How `atomicrmw` changes memory. The order is that of bitcode, whose reader relies on it.
    RmwOp {
        Exchange "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        SMax "max", SMin "min", UMax "umax", UMin "umin", FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin",
        IncrementAndWrap "uinc_wrap", DecrementAndWrap "udec_wrap", SubIfEnough "usub_cond", SubSat "usub_sat",
    }
}

impl RmwOp {
    /// Whether it computes with floats.
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMax | Self::FMin)
    }
}

keywords! {
    /// How an atomic instruction orders other accesses. The order is that of bitcode, whose reader relies on it.
    MemoryOrder {
        Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release",
        AcquireRelease "acq_rel", Sequential "seq_cst",
    }
}
