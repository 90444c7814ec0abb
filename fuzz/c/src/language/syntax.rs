//! The syntax tree. No expression has a side effect, so the order of evaluation never matters.

use std::rc::Rc;

use super::{Shape, Space, Type};

/// A variable, or one thread's element of a buffer.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// What names it in the text. No two variables of a program share that.
    pub name: Rc<str>,
    pub ty: Type,
    pub space: Space,
}

/// What C calls an lvalue.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub ty: Type,
    pub space: Space,
    pub kind: Rc<PlaceKind>,
}

#[derive(Debug)]
pub(crate) enum PlaceKind {
    Variable(Rc<str>),
    /// A member of a record, by its position and its offset.
    Member(Place, usize, u32),
    /// An element of an array.
    Element(Place, Expr),
    /// `pointer[index]`.
    Pointee(Expr, Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub ty: Type,
    pub kind: Rc<ExprKind>,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Literal(u64),
    /// A word of the input, with its value in each thread. The generator knows it, and no compiler does.
    Input(usize, Vec<u32>),
    Load(Place),
    Address(Place),
    /// Between integers, between pointers into one space, or between a pointer and a word.
    Cast(Expr),
    /// On two words.
    Binary(Binary, Expr, Expr),
    /// Of two words, or two pointers of one type.
    Compare(Relation, Expr, Expr),
    Select(Expr, Expr, Expr),
    /// A pointer, moved by a number of bytes.
    Advance(Expr, Expr),
    /// A pointer, rounded down to a power of two.
    AlignDown(Expr, u32),
    /// Arithmetic that is defined for all numbers, as text in which `$0` stands for the first operand.
    Compute(String, Vec<Expr>),
}

/// The operations that may be applied to an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Sub,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    RotateLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
}

#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    /// A variable without an initialiser is undefined.
    Declare(Variable, Option<Expr>),
    Assign(Place, Expr),
    /// Changes the numbers in a place, as text in which `$0` is the place and the operands follow.
    Update(Place, String, Vec<Expr>),
    /// Mixes a number into a word of the output.
    Observe(usize, Expr),
    /// `memcpy`, or `memmove`.
    Copy {
        to: Expr,
        from: Expr,
        bytes: Expr,
        may_overlap: bool,
    },
    /// `memset`.
    Fill {
        to: Expr,
        byte: Expr,
        bytes: Expr,
    },
    /// Atomically stores a value, and declares a variable that holds the old one.
    Exchange {
        old: Variable,
        place: Place,
        new: Expr,
    },
    /// Atomically stores a value if the place holds what `expected` does, and otherwise loads into `expected`.
    CompareExchange {
        place: Place,
        expected: Place,
        new: Expr,
    },
    /// Runs the arm at the position that a number gives. With two arms it is an `if`, whose `else` is the first.
    Branch(Expr, Vec<Vec<Stmt>>),
    /// Counts up from zero, and stops at once when `until` holds after the body.
    Loop {
        counter: Variable,
        count: Expr,
        body: Vec<Stmt>,
        until: Option<Expr>,
    },
    /// Declares a variable that holds the result.
    Call {
        result: Variable,
        function: Rc<Function>,
        arguments: Vec<Expr>,
    },
    /// A C++ lambda that captures by reference, and is called at once.
    Lambda(Vec<Stmt>),
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: String,
    pub may_inline: bool,
    /// Each with whether it is a C++ reference. The argument for a reference is a pointer.
    pub parameters: Vec<(Variable, bool)>,
    pub body: Vec<Stmt>,
    pub result: Expr,
}

impl Variable {
    pub fn place(&self) -> Place {
        Place { ty: self.ty.clone(), space: self.space, kind: PlaceKind::Variable(self.name.clone()).into() }
    }
}

impl Place {
    /// Its members or elements. `index` makes the expression for the position of an element.
    pub fn parts(&self, mut index: impl FnMut(u32) -> Expr) -> Vec<Self> {
        let part = |ty: &Type, kind: PlaceKind| Self { ty: ty.clone(), space: self.space, kind: kind.into() };
        match &self.ty.shape {
            Shape::Array(element, count) => {
                (0..*count).map(|position| part(element, PlaceKind::Element(self.clone(), index(position)))).collect()
            }
            Shape::Record { members, .. } => (members.iter().enumerate())
                .map(|(position, member)| part(&member.ty, PlaceKind::Member(self.clone(), position, member.offset)))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The variable that it is part of, unless it lies behind a pointer.
    pub fn variable(&self) -> Option<Rc<str>> {
        match &*self.kind {
            PlaceKind::Variable(name) => Some(name.clone()),
            PlaceKind::Member(whole, ..) | PlaceKind::Element(whole, _) => whole.variable(),
            PlaceKind::Pointee(..) => None,
        }
    }

    pub fn load(&self) -> Expr {
        Expr::new(&self.ty, ExprKind::Load(self.clone()))
    }

    pub fn address(&self) -> Expr {
        Expr::new(&Type::pointer(self.space, &self.ty), ExprKind::Address(self.clone()))
    }

    /// Its bytes as an array of another type.
    pub fn viewed_as(&self, ty: &Type, index: Expr) -> Self {
        let pointer = self.address().cast(&Type::pointer(self.space, ty));
        Self { ty: ty.clone(), space: self.space, kind: PlaceKind::Pointee(pointer, index).into() }
    }
}

impl Expr {
    pub fn new(ty: &Type, kind: ExprKind) -> Self {
        Self { ty: ty.clone(), kind: kind.into() }
    }

    pub fn literal(value: u64) -> Self {
        let bits = if u32::try_from(value).is_ok() { 32 } else { 64 };
        Self::new(&Type::unsigned(bits), ExprKind::Literal(value))
    }

    pub fn null(ty: &Type) -> Self {
        Self::new(ty, ExprKind::Literal(0))
    }

    pub fn compute(ty: &Type, text: impl Into<String>, operands: Vec<Self>) -> Self {
        Self::new(ty, ExprKind::Compute(text.into(), operands))
    }

    pub fn cast(self, ty: &Type) -> Self {
        if self.ty == *ty { self } else { Self::new(ty, ExprKind::Cast(self)) }
    }

    pub fn binary(self, op: Binary, right: Self) -> Self {
        let word = Type::word();
        Self::new(&word, ExprKind::Binary(op, self.cast(&word), right.cast(&word)))
    }

    pub fn compare(self, relation: Relation, right: Self) -> Self {
        let right = right.cast(&self.ty);
        Self::new(&Type::unsigned(32), ExprKind::Compare(relation, self, right))
    }

    pub fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self::new(&if_set.ty.clone(), ExprKind::Select(self, if_set, if_clear))
    }

    pub fn advance(self, bytes: Self) -> Self {
        Self::new(&self.ty.clone(), ExprKind::Advance(self, bytes.cast(&Type::word())))
    }

    /// `self[index]`, if this is a pointer.
    pub fn pointee(&self, index: Self) -> Option<Place> {
        let (space, ty) = self.ty.target()?;
        Some(Place { ty: ty.clone(), space, kind: PlaceKind::Pointee(self.clone(), index).into() })
    }
}
