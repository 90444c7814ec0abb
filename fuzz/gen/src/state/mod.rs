//! What the generator knows about the kernel that it is writing.

mod body;
mod generator;
mod helper;
mod interface;
mod pointer;
mod sign;
mod table;

pub(crate) use body::{Body, Inherited, Label, Operand, Target, Uniformity, Variable, VariableKind};
pub(crate) use generator::Generator;
pub(crate) use helper::{Helper, Passing, PointerParameter, Returned, Signature};
pub(crate) use interface::{Argument, BufferArgument, FunctionConstant, Interface, SharedCells, Stream};
pub(crate) use pointer::{Access, Pointer, Region};
pub(crate) use sign::Sign;
pub(crate) use table::PointerTable;
