//! The types of values. Each is interned, so that a type is one word and equal types are equal words.

use std::ops::Index;

use airlift_abi::Component;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graphics::ImageType;

/// A type of a program. [`Types`] says which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ty(u32);

/// What a type is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Bool,
    /// An integer without a sign. The operation says how to read it, as in LLVM.
    U32,
    U64,
    F32,
    /// Two or more scalars that one operation gives. The only use of a tuple is to extract its members.
    Tuple(SmallVec<[Ty; 4]>),
    /// An image descriptor. Like a sampler it is *opaque*: it has no bits, so no phi, variable or memory can hold it.
    Image(ImageType),
    /// A sampler descriptor.
    Sampler,
}

/// Every program interns these first, in the order of the constants of [`Ty`].
const PREDEFINED: [Type; 6] = [Type::Void, Type::Bool, Type::U32, Type::U64, Type::F32, Type::Sampler];

impl Ty {
    pub const VOID: Self = Self(0);
    pub const BOOL: Self = Self(1);
    pub const U32: Self = Self(2);
    pub const U64: Self = Self(3);
    pub const F32: Self = Self(4);
    pub const SAMPLER: Self = Self(5);

    /// The types that can be computed with, kept in variables and passed to functions.
    pub const SCALARS: &[Self] = &[Self::BOOL, Self::U32, Self::U64, Self::F32];

    /// The type that holds a component of a texel or of a stage's input or output.
    pub fn of_component(component: Component) -> Self {
        match component {
            Component::Float => Self::F32,
            Component::Sint | Component::Uint => Self::U32,
        }
    }

    pub fn is_scalar(self) -> bool {
        Self::SCALARS.contains(&self)
    }

    /// The bits of a scalar.
    pub fn bits(self) -> u32 {
        match self {
            Self::BOOL => 1,
            Self::U64 => 64,
            _ => 32,
        }
    }

    /// The scalar with every bit set.
    pub fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// Its position in its [`Types`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The types of one program.
#[derive(Clone, Debug)]
pub(crate) struct Types {
    list: Vec<Type>,
    /// All but the predefined ones, which most programs get by with.
    ids: FxHashMap<Type, Ty>,
}

impl Default for Types {
    fn default() -> Self {
        Self { list: PREDEFINED.to_vec(), ids: FxHashMap::default() }
    }
}

impl Types {
    fn intern(&mut self, ty: Type) -> Ty {
        *self.ids.entry(ty).or_insert_with_key(|ty| {
            self.list.push(ty.clone());
            Ty(self.list.len() as u32 - 1)
        })
    }

    pub fn image(&mut self, image: ImageType) -> Ty {
        self.intern(Type::Image(image))
    }

    /// The type of a node with these results: void for none, the type itself for one, and otherwise a tuple.
    pub fn of_results(&mut self, results: &[Ty]) -> Ty {
        match *results {
            [] => Ty::VOID,
            [only] => only,
            _ => self.intern(Type::Tuple(SmallVec::from_slice(results))),
        }
    }

    /// The results that a type stands for. This undoes [`Self::of_results`].
    pub fn results<'a>(&'a self, ty: &'a Ty) -> &'a [Ty] {
        match &self[*ty] {
            Type::Void => &[],
            Type::Tuple(members) => members,
            Type::Bool | Type::U32 | Type::U64 | Type::F32 | Type::Image(_) | Type::Sampler => std::slice::from_ref(ty),
        }
    }
}

impl Index<Ty> for Types {
    type Output = Type;

    fn index(&self, ty: Ty) -> &Type {
        &self.list[ty.index()]
    }
}
