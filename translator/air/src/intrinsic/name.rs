//! Splits the name of an intrinsic into its words and its types.

use smallvec::SmallVec;

use crate::ir::{Param, Type, TypeId, Types};

/// A declaration's name without its types: `air.min.s.v4i32` has the words `air`, `min` and `s`.
///
/// Whoever decodes a name matches all of its words, so a suffix that nobody knows leaves it unknown.
pub(crate) struct Name<'a> {
    pub words: SmallVec<[&'a str; 6]>,
    /// The scalar that the last pointer among its types points to, if it says.
    pub pointee: Option<Type>,
}

impl<'a> Name<'a> {
    /// `None` if it names a scalar that the declaration lacks, as when an integer carries some other format.
    pub fn new(types: &Types, name: &'a str, params: &[Param], result: TypeId) -> Option<Self> {
        let fields = |ty: TypeId| if let Type::Struct { fields, .. } = &types[ty] { &fields[..] } else { &[] };
        let declared = || params.iter().map(|param| param.ty).chain([result]).chain(fields(result).iter().copied());
        let mut found = Self { words: SmallVec::new(), pointee: None };
        for word in name.split('.') {
            if let Some(scalar) = scalar_of(word) {
                declared().any(|ty| types[types.elements(ty).0] == scalar).then_some(())?;
            } else if let Some(pointee) = after_number(word, 'p') {
                found.pointee = scalar_of(pointee);
            } else {
                found.words.push(word);
            }
        }
        Some(found)
    }
}

/// What follows a letter and at least one digit.
fn after_number(word: &str, letter: char) -> Option<&str> {
    let digits = word.strip_prefix(letter)?;
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < digits.len()).then_some(rest)
}

/// The scalar of a type such as `i32` or `v4f16`.
fn scalar_of(word: &str) -> Option<Type> {
    Some(match after_number(word, 'v').unwrap_or(word) {
        "f16" => Type::Half,
        "bf16" => Type::BFloat,
        "f32" => Type::Float,
        "f64" => Type::Double,
        other => Type::Int(other.strip_prefix('i')?.parse().ok()?),
    })
}
