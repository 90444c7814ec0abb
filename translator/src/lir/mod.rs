//! The low IR: scalar SSA, one step from SPIR-V.
//!
//! Vectors and aggregates are gone, and so are pointers. Every integer of up to 32 bits, every half
//! and every bfloat is a zero-extended [`Ty::U32`], so arithmetic needs no narrow type of the device.
//! A function is built as a graph of [`Block`]s, and then turned into a tree of [`Stmt`]s.

mod bits;
mod builder;
mod graphics;
mod memory;
mod ops;
mod peephole;
mod prune;

pub(crate) use bits::Piece;
pub(crate) use builder::{Builder, Operand, Vals};
pub(crate) use graphics::{Filtering, GraphicsOp, Image, Mode, Sampler, component_type};
pub(crate) use memory::{
    Access, AtomicKind, BufferSet, Element, Object, ObjectId, ObjectKind, Place, Scalar, View, ViewId,
};
pub(crate) use prune::prune;

use airlift_abi::binding::SpecConstant;
use airlift_air::intrinsic::Reduction;
use cranelift_entity::{PrimaryMap, entity_impl};
use rspirv::spirv::{BuiltIn, GlslStd450Op};
use smallvec::SmallVec;

/// The result of a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Val(u32);
entity_impl!(Val, "v");

/// A mutable local, which structuring makes from a phi or adds for control.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Var(u32);
entity_impl!(Var, "var");

/// A function of a program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FuncRef(u32);
entity_impl!(FuncRef, "fn");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    Void,
    Bool,
    U32,
    U64,
    F32,
    /// Several results, which [`Op::Extract`] nodes take apart right after.
    Several,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    pub ty: Ty,
    pub args: SmallVec<[Val; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Const(u64),
    Undef,
    Spec(SpecConstant),
    Param(u32),
    /// One argument for each of the block's predecessors.
    Phi,
    /// Stands where a node was replaced: the replacement.
    Copy,
    Get(Var),
    Set(Var),
    Prim(Prim),
    Extract(u32),
    /// A component of a built-in input.
    Input(BuiltIn, u32),
    /// A word of the push constants.
    Push(u32),
    /// The byte offset; gives words.
    Load(Access),
    /// The byte offset, then words.
    Store(Access),
    /// The byte offset, then operands.
    Update(Access, AtomicKind),
    /// What a load becomes once its object has a layout: the index.
    Read(ViewId),
    /// The index, then words.
    Write(ViewId),
    /// The index, then operands.
    Atomic(ViewId, AtomicKind),
    Barrier(Barrier),
    Subgroup(SubgroupOp),
    Graphics(GraphicsOp),
    Call(FuncRef),
}

/// A pure operation on scalars. Float arithmetic is never contracted or reassociated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Prim {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    /// The amount is a `U32` for either width, as for the other shifts.
    Shl,
    Shr,
    Sar,
    And,
    Or,
    Xor,
    Not,
    Eq,
    Ult,
    Slt,
    Select,
    BitCount,
    BitReverse,
    /// (low word, high word) to a `U64`.
    Pack,
    Low,
    High,
    /// Between `U32` and `F32`.
    Bitcast,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FNeg,
    FEq,
    FLt,
    FLe,
    IsNan,
    UToF,
    SToF,
    FToU,
    FToS,
    /// The device's conversions between the bits of a half and a float.
    HalfToFloat,
    FloatToHalf,
    Glsl(GlslStd450Op),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Barrier {
    Workgroup,
    Subgroup,
    /// Orders this thread's accesses for the whole device, and waits for nobody.
    Memory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SubgroupOp {
    /// (value, lane).
    Shuffle,
    /// (predicate) to four words.
    Ballot,
    Any,
    Reduce(Combine),
    /// Over aligned clusters of this many lanes.
    ClusteredReduce(Combine, u32),
    InclusiveScan(Combine),
    ExclusiveScan(Combine),
}

/// A reduction on `U32` or `F32` values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Combine {
    pub op: Reduction,
    pub signed: bool,
}

/// A basic block, before structuring.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub nodes: Vec<Val>,
    /// In the order of phi arguments.
    pub predecessors: SmallVec<[usize; 2]>,
    pub exit: Exit,
}

#[derive(Clone, Debug)]
pub(crate) enum Exit {
    Jump(usize),
    /// The targets differ.
    Branch(Val, [usize; 2]),
    Return(Vec<Val>),
}

impl Default for Exit {
    fn default() -> Self {
        Self::Return(Vec::new())
    }
}

/// Structured control flow.
#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    Run(Vec<Val>),
    If(Val, [Vec<Stmt>; 2]),
    /// Runs its body again until a `Break`, or while `repeat` is set at the end of the body.
    Loop {
        body: Vec<Stmt>,
        repeat: Option<Var>,
        synchronises: bool,
    },
    Break,
}

/// What a call may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// Its results depend on its arguments alone.
    #[default]
    Pure,
    /// They depend on the thread, on memory or on other lanes.
    Reads,
    Writes,
    /// Every thread of the workgroup must make the call. Its first argument says whether this one takes part.
    Synchronises,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub params: Vec<Ty>,
    pub nodes: PrimaryMap<Val, Node>,
    pub vars: PrimaryMap<Var, Ty>,
    /// Empty once the function is structured.
    pub blocks: Vec<Block>,
    pub body: Vec<Stmt>,
    /// How deeply the body's statements nest, with those of its callees.
    pub nesting: usize,
    /// The variables that hold the results at the end of the body.
    pub results: Vec<Var>,
    pub effect: Effect,
}

pub(crate) type Functions = PrimaryMap<FuncRef, Function>;

impl Node {
    fn new(op: Op, ty: Ty, args: &[Val]) -> Self {
        // `into` and `clone` would copy one element at a time.
        Self { op, ty, args: SmallVec::from_slice(args) }
    }
}

impl Op {
    /// Whether a node exists outside of any block.
    pub fn is_floating(self) -> bool {
        matches!(self, Self::Const(_) | Self::Undef | Self::Spec(_) | Self::Param(_))
    }

    pub fn effect(self, functions: &Functions) -> Effect {
        match self {
            Self::Const(_) | Self::Undef | Self::Spec(_) | Self::Param(_) | Self::Push(_) => Effect::Pure,
            Self::Phi | Self::Copy | Self::Get(_) | Self::Set(_) | Self::Prim(_) | Self::Extract(_) => Effect::Pure,
            Self::Input(..) | Self::Load(_) | Self::Read(_) | Self::Subgroup(_) => Effect::Reads,
            Self::Barrier(Barrier::Workgroup) => Effect::Synchronises,
            Self::Store(_) | Self::Update(..) | Self::Write(_) | Self::Atomic(..) | Self::Barrier(_) => Effect::Writes,
            Self::Graphics(op) => op.effect(),
            Self::Call(callee) => functions[callee].effect,
        }
    }
}

impl Function {
    /// Adds a node that no block or run lists yet.
    pub fn add(&mut self, op: Op, ty: Ty, args: &[Val]) -> Val {
        self.nodes.push(Node::new(op, ty, args))
    }
}

/// Calls `visit` on every run of a tree, in order.
pub(crate) fn for_each_run(body: &[Stmt], visit: &mut impl FnMut(&[Val])) {
    for stmt in body {
        match stmt {
            Stmt::Run(nodes) => visit(nodes),
            Stmt::If(_, arms) => arms.iter().for_each(|arm| for_each_run(arm, visit)),
            Stmt::Loop { body, .. } => for_each_run(body, visit),
            Stmt::Break => {}
        }
    }
}

/// Adds a node to the end of a sequence.
pub(crate) fn append(body: &mut Vec<Stmt>, node: Val) {
    match body.last_mut() {
        Some(Stmt::Run(nodes)) => nodes.push(node),
        _ => body.push(Stmt::Run(vec![node])),
    }
}
