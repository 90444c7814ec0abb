//! The part of C and C++ that the generator writes: its types, its syntax tree, and their text.

mod print;
mod syntax;
mod types;

pub(crate) use self::print::Printer;
pub(crate) use self::syntax::{Binary, Expr, ExprKind, Function, Place, PlaceKind, Relation, Stmt, Variable};
pub(crate) use self::types::{Shape, Space, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Cpp,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "c++",
        }
    }

    /// What tells clang the language.
    pub fn options(self) -> Vec<&'static str> {
        match self {
            Self::C => vec!["-xc", "-std=gnu17"],
            Self::Cpp => vec!["-xc++", "-std=gnu++17", "-fno-exceptions", "-fno-rtti"],
        }
    }
}
