//! What the readers refuse to go beyond. Each limit is far above any real shader, and together they
//! bound the time, memory and stack that any input can take.

use crate::error::{Error, ErrorKind};

/// The most there may be of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The largest value that is accepted.
    pub max: u64,
    /// What is counted.
    pub what: &'static str,
}

impl Limit {
    /// Passes a count through if it is within the limit.
    #[inline]
    pub(crate) fn check<T: Copy + TryInto<u64>>(&self, count: T) -> Result<T, Error> {
        if count.try_into().is_ok_and(|count| count <= self.max) { Ok(count) } else { Err(self.exceeded()) }
    }

    #[cold]
    fn exceeded(&self) -> Error {
        Error::new(ErrorKind::Limit, format_args!("over the limit of {} {}", self.max, self.what))
    }
}

/// Declares a constant for each limit, and the list of them all.
macro_rules! limits {
    ($($name:ident $max:expr, $what:literal;)*) => {
        $(#[doc = concat!("The most ", $what, ".")] pub const $name: Limit = Limit { max: $max, what: $what };)*

        /// Every limit.
        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    FILE_BYTES 1 << 34, "bytes in a file";
    LIBRARY_FUNCTIONS 1 << 20, "functions in a file";
    FUNCTION_LIST_BYTES 1 << 27, "bytes of function lists in a file";
    MODULE_BYTES 1 << 25, "bytes in a module";
    NAME_BYTES 1 << 16, "bytes in a name";
    TEXT_BYTES 1 << 25, "bytes of names and strings in a module";
    RECORD_OPERANDS 1 << 22, "operands in a bitcode record";
    BITCODE_OPERANDS 1 << 26, "operands in all bitcode records of a module";
    ABBREVIATIONS 1 << 10, "bitcode abbreviations for a block, and fields in one";
    OPERANDS 1 << 24, "operands in a module";
    SYMBOLS 1 << 16, "functions and globals in a module";
    TYPES 1 << 16, "types in a module";
    CONSTANTS 1 << 20, "constants in a module";
    METADATA 1 << 20, "metadata items in a module";
    INSTRUCTIONS 1 << 20, "instructions in a module";
    BLOCKS 1 << 16, "blocks in a function";
    PARAMETERS 1 << 10, "parameters of a function";
    NESTING 64, "levels of nesting";
    INTEGER_BITS 1 << 10, "bits in an integer";
    VECTOR_ELEMENTS 1 << 10, "elements in a vector";
    TYPE_BYTES 1 << 40, "bytes in a type";
    OBJECT_PARTS 1 << 22, "members in a global or a local variable";
    VALUE_PARTS 1 << 16, "members in a value";
    EXPRESSION_PARTS 1 << 8, "operands in a constant expression";
    ALIGNMENT 1 << 29, "bytes of alignment";
    ARGUMENT_MEMBERS 1 << 16, "struct members in the arguments of an entry point";
    CONSTANT_INDICES 1 << 16, "function constant indices, as in Metal";
}
