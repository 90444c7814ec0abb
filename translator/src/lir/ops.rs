//! The vocabulary of the builder: one method for each operation.

use airlift_abi::binding::SpecConstant;
use rspirv::spirv::{BuiltIn, GlslStd450Op};

use super::{Access, AtomicKind, Barrier, Builder, Op, Operand, Prim, SubgroupOp, Ty, Val, Vals};

macro_rules! unary {
    ($($name:ident $prim:ident $ty:ident;)*) => {$(
        pub fn $name(&self, x: Val) -> Val {
            self.prim(Prim::$prim, Ty::$ty, &[x])
        }
    )*};
}

macro_rules! binary {
    ($($name:ident $prim:ident $($result:ident)?;)*) => {$(
        pub fn $name(&self, x: impl Operand, y: impl Operand) -> Val {
            let [x, y] = self.pair(x, y);
            self.prim(Prim::$prim, [$(Ty::$result,)? self.ty(x)][0], &[x, y])
        }
    )*};
}

macro_rules! shifts {
    ($($name:ident $prim:ident;)*) => {$(
        /// The result is undefined if `amount`, a `U32`, is the width or more.
        pub fn $name(&self, x: impl Operand, amount: impl Operand) -> Val {
            let x = x.value(self, Ty::U32);
            self.prim(Prim::$prim, self.ty(x), &[x, amount.value(self, Ty::U32)])
        }
    )*};
}

impl Builder<'_> {
    pub fn constant(&self, ty: Ty, bits: u64) -> Val {
        self.pure(Op::Const(bits & super::peephole::all_ones(ty)), ty, &[])
    }

    pub fn u32(&self, value: u32) -> Val {
        self.constant(Ty::U32, value.into())
    }

    pub fn u64(&self, value: u64) -> Val {
        self.constant(Ty::U64, value)
    }

    pub fn f32(&self, value: f32) -> Val {
        value.value(self, Ty::F32)
    }

    pub fn bool(&self, value: bool) -> Val {
        value.value(self, Ty::Bool)
    }

    pub fn undef(&self, ty: Ty) -> Val {
        self.pure(Op::Undef, ty, &[])
    }

    pub fn is_undef(&self, value: Val) -> bool {
        self.shape(value).0 == Op::Undef
    }

    pub fn as_constant(&self, value: Val) -> Option<u64> {
        match self.shape(value).0 {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn spec(&self, constant: SpecConstant) -> Val {
        self.pure(Op::Spec(constant), Ty::U32, &[])
    }

    pub fn input(&self, builtin: BuiltIn, component: u32) -> Val {
        self.pure(Op::Input(builtin, component), Ty::U32, &[])
    }

    fn pair(&self, x: impl Operand, y: impl Operand) -> [Val; 2] {
        let first = x.value(self, Ty::U32);
        let y = y.value(self, self.ty(first));
        [if self.ty(y) == Ty::U64 { x.value(self, Ty::U64) } else { first }, y]
    }

    unary! {
        not Not Bool; bit_count BitCount U32; bit_reverse BitReverse U32; low Low U32; high High U32;
        fneg FNeg F32; is_nan IsNan Bool; bits Bitcast U32; float Bitcast F32;
        u32_to_f32 UToF F32; i32_to_f32 SToF F32; f32_to_u32 FToU U32; f32_to_i32 FToS U32;
    }

    binary! {
        add Add; sub Sub; mul Mul; udiv UDiv; sdiv SDiv; urem URem; and And; or Or; xor Xor;
        eq Eq Bool; ult Ult Bool; slt Slt Bool; pack Pack U64;
        fadd FAdd; fsub FSub; fmul FMul; fdiv FDiv; feq FEq Bool; flt FLt Bool; fle FLe Bool;
    }

    shifts! { shl Shl; shr Shr; sar Sar; }

    pub fn ne(&self, x: impl Operand, y: impl Operand) -> Val {
        self.not(self.eq(x, y))
    }

    pub fn ule(&self, x: impl Operand, y: impl Operand) -> Val {
        self.not(self.ult(y, x))
    }

    pub fn less(&self, x: impl Operand, y: impl Operand, signed: bool) -> Val {
        if signed { self.slt(x, y) } else { self.ult(x, y) }
    }

    pub fn min(&self, x: impl Operand, y: impl Operand, signed: bool) -> Val {
        self.select(self.less(x, y, signed), x, y)
    }

    pub fn max(&self, x: impl Operand, y: impl Operand, signed: bool) -> Val {
        self.select(self.less(x, y, signed), y, x)
    }

    pub fn select(&self, condition: Val, then: impl Operand, otherwise: impl Operand) -> Val {
        let [then, otherwise] = self.pair(then, otherwise);
        self.prim(Prim::Select, self.ty(then), &[condition, then, otherwise])
    }

    /// A `U32` as a `U64`.
    pub fn widen(&self, x: Val, signed: bool) -> Val {
        self.pack(x, if signed { self.sar(x, 31) } else { self.u32(0) })
    }

    /// The lowest `bits` bits of an integer.
    pub fn mask(&self, x: Val, bits: u32) -> Val {
        self.and(x, self.constant(self.ty(x), u64::MAX.checked_shr(64 - bits.min(64)).unwrap_or(0)))
    }

    /// Copies bit `bits - 1` of an integer into all above it.
    pub fn sign_extend(&self, x: Val, bits: u32) -> Val {
        let unused = if self.ty(x) == Ty::U64 { 64 } else { 32 } - bits;
        self.sar(self.shl(x, unused), unused)
    }

    /// An instruction of `GLSL.std.450` whose result has the type of its first operand.
    pub fn glsl(&self, op: GlslStd450Op, args: &[Val]) -> Val {
        self.prim(Prim::Glsl(op), self.ty(args[0]), args)
    }

    /// `x * y + z`, which the device may round once or twice.
    pub fn mul_add(&self, x: impl Operand, y: impl Operand, z: impl Operand) -> Val {
        self.glsl(GlslStd450Op::Fma, &[x.value(self, Ty::F32), y.value(self, Ty::F32), z.value(self, Ty::F32)])
    }

    pub fn load(&self, access: Access, offset: Val) -> Vals {
        self.several(Op::Load(access), &[Ty::U32; 4][..access.words()], &[offset], false)
    }

    /// Bits of a word above the access's size must be zero.
    pub fn store(&self, access: Access, offset: Val, words: &[Val]) {
        if !words.iter().all(|&word| self.is_undef(word)) {
            self.effect(Op::Store(access), Ty::Void, &[&[offset], words].concat());
        }
    }

    /// An atomic access to a value of type `ty`, which gives the old value.
    pub fn update(&self, access: Access, kind: AtomicKind, ty: Ty, offset: Val, operands: &[Val]) -> Val {
        self.effect(Op::Update(access, kind), ty, &[&[offset], operands].concat())
    }

    pub fn barrier(&self, barrier: Barrier) {
        self.effect(Op::Barrier(barrier), Ty::Void, &[]);
    }

    /// A subgroup operation whose result has the type of its first operand.
    pub fn subgroup(&self, op: SubgroupOp, args: &[Val]) -> Val {
        self.effect(Op::Subgroup(op), self.ty(args[0]), args)
    }
}
