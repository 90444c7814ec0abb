//! The function being written: the values, pointers and variables in scope, and what the enclosing statements allow.

use airlift_air::ir::{Block, BlockId, Function, Inst, InstId, Value};

use super::pointer::Pointer;
use super::table::PointerTable;
use crate::range::Range;

/// The widest set of threads that is known to take the same path, or to hold the same value. A greater variant is a
/// wider set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Uniformity {
    /// Any two threads may differ.
    Divergent,
    Simdgroup,
    Threadgroup,
}

/// What the enclosing statements allow.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    /// Which threads get here together.
    pub uniformity: Uniformity,
    /// Whether it is settled which lanes run together. It is not in a divergent irreducible loop.
    pub converges: bool,
    /// How many times one thread can get here at most, which is the product of the enclosing loops' iterations.
    pub trips: u32,
    /// How many scopes lie around it.
    pub depth: u32,
}

/// A value, with the range of the floats in it.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub value: Value,
    pub range: Range,
    /// Whether an instruction has taken it. If none does, it goes to the output at the end of its scope.
    pub used: bool,
}

impl Operand {
    pub fn new(value: Value, range: Range) -> Self {
        Self { value, range, used: false }
    }
}

/// A mutable variable, by the SSA value that it has at this point.
#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub value: Value,
    pub kind: VariableKind,
}

/// What holds for every value of a variable.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum VariableKind {
    /// A number that stays within a range.
    Data(Range),
    /// An element of one of two arrays of the same region.
    Pointer([Pointer; 2]),
    /// The `i32` that counts a loop's iterations.
    Counter(Uniformity),
    /// State that only the statement which declared it touches.
    Private,
}

/// A block that starts with a phi for each variable.
#[derive(Clone)]
pub(crate) struct Label {
    pub block: BlockId,
    pub phis: Vec<InstId>,
}

/// A label that nested statements may leave for, as `break` and `continue` do.
#[derive(Clone)]
pub(crate) struct Target {
    pub label: Label,
    /// Which threads must leave together, since the code before the label counts on that.
    pub uniformity: Uniformity,
}

/// The parameters that every helper starts with.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// A word that differs between threads.
    pub varying: Value,
    /// A word that the threadgroup agrees on.
    pub uniform: Value,
}

pub(crate) struct Body {
    pub function: Function,
    /// `None` in the kernel.
    pub inherited: Option<Inherited>,
    pub context: Context,
    /// The scalars and vectors in scope.
    pub values: Vec<Operand>,
    /// The derived pointers in scope.
    pub pointers: Vec<Pointer>,
    /// The arrays of pointers in scope.
    pub tables: Vec<PointerTable>,
    /// The pointers to whole objects, which are valid in the whole function.
    pub objects: Vec<Pointer>,
    /// The variables in scope. The first is the hash.
    pub variables: Vec<Variable>,
    /// The enclosing loops and switches, and the end of a helper.
    pub targets: Vec<Target>,
    /// Where the kernel's early returns may go.
    pub exit: Option<Label>,
    /// The block being written.
    pub block: BlockId,
    /// What runs before the entry block's own instructions, and so dominates all code.
    pub prologue: Vec<InstId>,
    /// Whether new instructions go to the prologue instead of the block.
    pub writes_prologue: bool,
}

impl Body {
    pub fn new(mut function: Function, inherited: Option<Inherited>) -> Self {
        Self {
            block: function.blocks.push(Block::default()),
            function,
            inherited,
            context: Context { uniformity: Uniformity::Threadgroup, converges: true, trips: 1, depth: 0 },
            values: Vec::new(),
            pointers: Vec::new(),
            tables: Vec::new(),
            objects: Vec::new(),
            variables: Vec::new(),
            targets: Vec::new(),
            exit: None,
            prologue: Vec::new(),
            writes_prologue: false,
        }
    }

    pub fn append(&mut self, inst: Inst) -> Value {
        if !self.writes_prologue {
            return self.function.append(self.block, inst);
        }
        let id = self.function.insts.push(inst);
        self.prologue.push(id);
        Value::Inst(id)
    }
}
