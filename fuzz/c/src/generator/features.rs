//! What a program may use. Each has only a few features, so that one that is refused does not hide the others.

use strum::{IntoStaticStr, VariantArray};

use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Feature {
    /// Null pointers, also made of zero bytes.
    Nulls,
    /// Buffers that hold addresses.
    BufferPointers,
    /// Addresses that move in pieces, or through memory of other types.
    Pieces,
    /// Unions of pointers into different address spaces.
    SpaceUnions,
    /// Structs and unions as arguments and results.
    ByValue,
    /// Pointers far outside their objects.
    FarPointers,
    /// Arithmetic on addresses as integers.
    AddressNumbers,
    /// Unions of a pointer and a number.
    NumberUnions,

    /// Comparisons of pointers. One between two buffers makes airlift use device addresses, whatever else happens.
    Comparisons,
    /// Unions of numbers.
    Unions,
    BitFields,
    Packed,
    Vectors,
    Floats,
    /// Integers of 128 bits, and of odd widths.
    WideIntegers,
    Atomics,
    /// Annotations and `llvm.ptrmask`.
    Hints,
    Helpers,
    Loops,

    /// A pointer that is read from memory and stored elsewhere.
    PointerCopies,
    /// Accesses to the parts of a buffer that has pointers. Without them it is only copied whole.
    BufferMembers,
    /// A pointer that is one of two.
    Selects,
    /// Further assignments of pointers, after a variable's first.
    Reassignments,
    Branches,
    Arithmetic,
}

/// How many features, from the first, are ways in which bytes and pointers escape from their types.
const ESCAPES: usize = 8;
/// How many, from the last, are everyday code. A small program often lacks them, since they too can hide a fault.
const EVERYDAY: usize = 6;

/// A small program has one way of escape, so a wrong result in it says which way that was.
pub(super) fn choose(random: &Random, is_small: bool) -> Vec<Feature> {
    let (escapes, others) = Feature::VARIANTS.split_at(ESCAPES);
    let (others, everyday) = others.split_at(others.len() - EVERYDAY);
    let some_of =
        |features: &[Feature], share| Vec::from_iter(features.iter().copied().filter(|_| random.one_in(share)));
    let mut features = if is_small {
        [vec![*random.pick(escapes)], some_of(others, 12), some_of(everyday, 3)].concat()
    } else {
        [some_of(escapes, 3), some_of(others, 3), everyday.to_vec()].concat()
    };
    // Nothing else shows a pointer that cannot be followed.
    if [Feature::Nulls, Feature::FarPointers].iter().any(|it| features.contains(it))
        && !features.contains(&Feature::Comparisons)
    {
        features.push(Feature::Comparisons);
    }
    features
}
