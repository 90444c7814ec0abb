//! Makes pointers, disguises them, and finds them again in whatever bytes they have got to.

use super::features::Feature;
use super::state::{Disguise, Generator};
use crate::language::{Binary, Expr, ExprKind, Place, PlaceKind, Space, Type, Variable};
use crate::shadow::Value;

impl Disguise {
    fn apply(&self, address: Expr) -> Expr {
        match self.clone() {
            Self::Moved(bytes) => address.advance(bytes),
            Self::Plus(key) => address.binary(Binary::Add, key),
            Self::Minus(key) => address.binary(Binary::Sub, key),
            Self::Xor(key) => address.binary(Binary::Xor, key),
            Self::Tagged(bits) => address.binary(Binary::Or, Expr::literal(bits)),
            Self::Rotated(bits) => address.binary(Binary::RotateLeft, Expr::literal(bits)),
        }
    }

    fn undo(&self, word: Expr) -> Option<Expr> {
        Some(match self.clone() {
            Self::Moved(_) if word.ty.target().is_none() => return None,
            Self::Moved(bytes) => word.advance(negated(bytes)),
            Self::Plus(key) => word.binary(Binary::Sub, key),
            Self::Minus(key) => word.binary(Binary::Add, key),
            Self::Xor(key) => word.binary(Binary::Xor, key),
            Self::Tagged(bits) => word.binary(Binary::And, Expr::literal(!bits)),
            Self::Rotated(bits) => word.binary(Binary::RotateLeft, Expr::literal(64 - bits)),
        })
    }
}

fn negated(value: Expr) -> Expr {
    Expr::literal(0).binary(Binary::Sub, value)
}

type PointerMaker<G> = fn(&mut G, &Type) -> Option<Expr>;

impl Generator<'_> {
    /// A value for a pointer of this type.
    pub fn pointer(&mut self, ty: &Type) -> Option<Expr> {
        let makers: [(u32, PointerMaker<Self>); 6] = [
            (6, |it, ty| it.address_of(ty)),
            (self.weight(Feature::PointerCopies, 3), |it, ty| {
                it.random.choose(it.stored_pointers().into_iter().filter(|pointer| pointer.ty == *ty))
            }),
            (self.weight(Feature::Selects, 1), |it, ty| Some(it.below(2).select(it.pointer(ty)?, it.pointer(ty)?))),
            (self.weight(Feature::Nulls, 1) * self.weight(Feature::Reassignments, 1), |_, ty| Some(Expr::null(ty))),
            (self.weight(Feature::FarPointers, 5), Self::far_pointer),
            (self.weight(Feature::Hints, 1), |it, ty| {
                let pointer = it.address_of(ty)?.advance(it.below(4));
                Some(Expr::new(ty, ExprKind::AlignDown(pointer, 4)))
            }),
        ];
        self.random.weighted(&makers)(self, ty).or_else(|| self.address_of(ty))
    }

    /// The address of some place of the right type. It is mostly in a variable whose address is still unused, or else in
    /// the one whose address was taken last. So each pointer may be in few objects, and it matters which.
    pub fn address_of(&mut self, ty: &Type) -> Option<Expr> {
        let (space, pointee) = ty.target()?;
        let fits = |place: &Place| place.space == space && place.ty == *pointee;
        let stays = self.random.one_in(3);
        let is_last_resort = |variable: &Variable| {
            if stays {
                self.taken.last() != Some(&variable.name)
            } else {
                self.taken.contains(&variable.name) || variable.ty.has_pointers()
            }
        };
        let place = self.named_place(is_last_resort, fits).or_else(|| self.place(fits))?;
        self.taken.extend(place.variable());
        Some(place.address())
    }

    fn far_pointer(&mut self, ty: &Type) -> Option<Expr> {
        let is_backward = self.random.one_in(2);
        let shift = if is_backward { *self.random.pick(&[2, 10, 22, 22]) } else { self.random.range(26..37) };
        let distance = self.known(self.random.range(1..8)).binary(Binary::ShiftLeft, Expr::literal(shift.into()));
        let disguise = Disguise::Moved(if is_backward { negated(distance) } else { distance });
        let address = self.address_of(ty)?;
        Some(self.disguised(address, disguise))
    }

    /// An address as an integer, often changed in a way that can be undone.
    pub fn address_word(&mut self) -> Option<Expr> {
        let address = self.any_pointer()?;
        let key = if self.random.one_in(3) { self.known(self.random.word() as u32) } else { self.any_pointer()? };
        let disguise = match self.random.range(0..8) {
            0 => Disguise::Plus(key),
            1..4 => Disguise::Minus(key),
            4 => Disguise::Xor(key),
            5 => Disguise::Tagged(self.random.range(1..4).into()),
            6 => Disguise::Rotated(8 * u64::from(self.random.range(1..8))),
            _ => return Some(address.cast(&Type::word())),
        };
        Some(self.disguised(address, disguise))
    }

    pub fn any_pointer(&mut self) -> Option<Expr> {
        let ty = self.random.pick(&self.pointer_types).clone();
        self.pointer(&ty)
    }

    fn disguised(&mut self, address: Expr, disguise: Disguise) -> Expr {
        let result = disguise.apply(address);
        self.disguises.push(disguise);
        result
    }

    /// The pointers that the variables hold, including those that are null or far away.
    pub fn stored_pointers(&self) -> Vec<Expr> {
        self.pointers_in(&self.named_places())
    }

    /// The pointers that can be got out of these places, as they are and without their disguises.
    pub fn pointers_in(&self, places: &[Place]) -> Vec<Expr> {
        let mut pointers = Vec::new();
        for word in places.iter().flat_map(|place| self.words_in(place)) {
            let undone = self.disguises.iter().filter_map(|disguise| disguise.undo(word.clone()));
            pointers.extend(undone.filter_map(|word| self.as_pointer(word)));
            let is_null = word.ty.target().is_some() && self.lead().known(&word) == Some(0);
            let has_its_space = || self.space_of(&word) == word.ty.target().map(|(space, _)| space);
            if is_null || word.ty.target().is_some() && has_its_space() {
                pointers.push(word);
            } else if word.ty.target().is_none() {
                pointers.extend(self.as_pointer(word));
            }
        }
        pointers
    }

    /// Expressions for the words in a place that may be addresses.
    fn words_in(&self, place: &Place) -> Vec<Expr> {
        let Some(contents) = self.lead().contents(place) else { return Vec::new() };
        let is_word = place.ty == Type::word() && self.has(Feature::AddressNumbers) && !contents.is_number();
        if is_word && self.random.one_in(2) {
            // If clang sees what was stored, it cancels the disguise against its undoing.
            return vec![place.viewed_as(&Type::volatile_word(), Expr::literal(0)).load().cast(&place.ty)];
        }
        if place.ty.target().is_some() || is_word {
            return vec![place.load()];
        }
        if !self.has(Feature::Pieces) || !matches!(*place.kind, PlaceKind::Variable(_)) {
            return Vec::new();
        }
        let is_address = |bytes: &[_]| Value(bytes.to_vec()).as_term().is_some_and(|term| term.as_constant().is_none());
        let starts = (0..).zip(contents.0.windows(8)).filter(|(_, bytes)| is_address(bytes));
        starts.filter_map(|(offset, _)| self.word_at(place, offset)).collect()
    }

    /// Reads the eight bytes at an offset in a place: at once, or in smaller pieces that are put together.
    fn word_at(&self, place: &Place, offset: u32) -> Option<Expr> {
        let start = place.viewed_as(&Type::unsigned(8), self.known(offset));
        let piece = Type::unsigned(*self.random.pick(&[16, 32, 32]));
        if self.random.one_in(3) && self.lead().locate(&start.viewed_as(&piece, Expr::literal(0))).is_some() {
            let shifted = |position: u32| {
                let part = start.viewed_as(&piece, Expr::literal(position.into())).load();
                part.binary(Binary::ShiftLeft, Expr::literal((8 * piece.size * position).into()))
            };
            return (0..8 / piece.size).map(shifted).reduce(|low, high| low.binary(Binary::Or, high));
        }
        let ty = if self.random.one_in(4) { Type::word() } else { self.random.pick(&self.pointer_types).clone() };
        let aligned = start.viewed_as(&ty, Expr::literal(0));
        if self.lead().locate(&aligned).is_some() {
            return Some(aligned.load());
        }
        Some(self.parts(&start.viewed_as(&self.unaligned(&ty)?, Expr::literal(0))).pop()?.load())
    }

    /// A word as a pointer that can be followed, if it is the address of something.
    fn as_pointer(&self, word: Expr) -> Option<Expr> {
        let space = self.space_of(&word)?;
        let pointer = match word.ty.target() {
            Some((own_space, _)) if own_space == space => word,
            _ => word.cast(&Type::word()).cast(&Type::pointer(space, &Type::unsigned(32))),
        };
        self.lead().locate(&pointer.pointee(Expr::literal(0))?).map(|_| pointer)
    }

    fn space_of(&self, word: &Expr) -> Option<Space> {
        let (object, _) = self.lead().evaluate(word)?.as_address()?;
        Some(self.lead().objects[object].space)
    }
}
