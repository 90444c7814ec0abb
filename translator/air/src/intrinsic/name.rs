//! Splits the name of an intrinsic into its words and its types.

use smallvec::SmallVec;

use crate::types::{Type, TypeId, Types};

/// A declaration's name without its types: `air.min.s.v4i32` has the words `air`, `min` and `s`.
///
/// Whoever decodes a name matches all of its words, so a suffix that nobody knows leaves it unknown.
pub(super) struct Name<'a> {
    pub words: SmallVec<[&'a str; 6]>,
    /// The scalar that the last pointer among its types points to, if it says.
    pub pointee: Option<Type>,
}

impl<'a> Name<'a> {
    /// `None` if it names a scalar that the declaration lacks, as when an integer carries some other format.
    pub fn new(types: &Types, name: &'a str, params: &[TypeId], result: TypeId) -> Option<Self> {
        let mut words = SmallVec::new();
        let mut pointee = None;
        for word in name.split('.') {
            if let Some(scalar) = scalar_of(word) {
                if !is_declared(types, &scalar, params, result) {
                    return None;
                }
            } else if let Some(target) = after_number(word, 'p') {
                // A pointer is `p` and its address space. Before opaque pointers its pointee followed, as in `p1f32`.
                pointee = scalar_of(target);
            } else {
                words.push(word);
            }
        }
        Some(Self { words, pointee })
    }
}

/// Whether a parameter, the result or a field of the result is this scalar, or a vector of it.
fn is_declared(types: &Types, scalar: &Type, params: &[TypeId], result: TypeId) -> bool {
    let fields = if let Type::Struct { fields, .. } = &types[result] { &fields[..] } else { &[] };
    let mut declared = params.iter().chain([&result]).chain(fields);
    declared.any(|&ty| types[types.elements(ty).0] == *scalar)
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
