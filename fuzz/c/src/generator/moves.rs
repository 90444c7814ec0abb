//! Statements that move bytes without regard to their types.

use super::features::Feature;
use super::state::Generator;
use crate::language::{Binary, Expr, Place, Space, Stmt, Type};

impl Generator<'_> {
    pub fn copy_whole(&mut self) -> Option<()> {
        let holds_addresses = |place: &Place| place.ty.is_aggregate() && place.ty.has_pointers();
        let in_buffer =
            |place: &Place| holds_addresses(place) && matches!(place.space, Space::Device | Space::Constant);
        let tests: [&dyn Fn(&Place) -> bool; 3] = [&in_buffer, &holds_addresses, &|place| place.ty.is_aggregate()];
        let from = tests[*self.random.pick(&[0, 0, 0, 1, 2])..].iter().find_map(|test| self.place(test))?;
        self.copy_elsewhere(&from)
    }

    /// Copies a place to another of its type.
    pub fn copy_elsewhere(&mut self, from: &Place) -> Option<()> {
        let is_elsewhere = |place: &Place| self.lead().locate(place) != self.lead().locate(from);
        let to = self.place(|place| place.ty == from.ty && place.space != Space::Constant && is_elsewhere(place))?;
        if self.is_assignable(&to) && self.is_assignable(from) && !self.random.one_in(3) {
            return self.add(Stmt::Assign(to, from.load()));
        }
        let bytes = Expr::literal(to.ty.size.into());
        self.add(Stmt::Copy { to: to.address(), from: from.address(), bytes, may_overlap: self.random.one_in(4) })
    }

    /// Copies the bytes of something that holds a pointer, to anywhere that they fit.
    pub fn copy_bytes(&mut self) -> Option<()> {
        let is_whole = self.random.one_in(3);
        let from =
            self.place(|place| place.ty.size >= 8 && !self.holds_numbers(place) && (is_whole || place.ty.size == 8))?;
        let size = if self.random.one_in(2) { 8 } else { from.ty.size };
        let to = self.destination(size)?;
        let step = if self.random.one_in(4) { 1 } else { 8 };
        let start = |place: &Place| {
            let offset = self.random.range(0..=place.ty.size - size) / step * step;
            place.viewed_as(&Type::unsigned(8), self.known(offset))
        };
        let (to, from) = (start(&to), start(&from));
        let word = |place: &Place| self.lead().contents(&place.viewed_as(&Type::word(), Expr::literal(0)));
        let object = |place: &Place| Some(word(place)?.as_address()?.0);
        // If a pointer into the same object is there already, it does not show whether these bytes arrive.
        (object(&to).is_none() || object(&to) != object(&from)).then_some(())?;
        let piece = Type::unsigned(*self.random.pick(&[8, 16, 32, 32, 64]));
        match self.random.range(0..4) {
            0 => self.copy_range(&to, &from, 0, size),
            1 => {
                let cut = self.random.range(1..size);
                self.copy_range(&to, &from, cut, size)?;
                self.copy_range(&to, &from, 0, cut)
            }
            _ => self.for_each_piece(&to, &piece, size, |index| from.viewed_as(&piece, index).load()),
        }
    }

    /// A place of at least this size. It is mostly one that has held a pointer, or else a thread's own.
    fn destination(&self, size: u32) -> Option<Place> {
        let wanted = self.random.range(0..5);
        self.place(|place| {
            place.ty.size >= size
                && match wanted {
                    0 => true,
                    1 | 2 => place.space == Space::Thread,
                    _ => place.ty.has_pointers(),
                }
        })
    }

    fn copy_range(&mut self, to: &Place, from: &Place, start: u32, end: u32) -> Option<()> {
        let at = |place: &Place| place.viewed_as(&place.ty, Expr::literal(start.into())).address();
        self.add(Stmt::Copy {
            to: at(to),
            from: at(from),
            bytes: self.known(end - start),
            may_overlap: self.random.one_in(3),
        })
    }

    /// Stores the pieces of an address, which shifts cut out.
    pub fn store_in_pieces(&mut self) -> Option<()> {
        let address = self.any_pointer()?;
        let variable = self.variable(&Type::word());
        self.add(Stmt::Declare(variable.clone(), Some(address.cast(&Type::word()))))?;
        let to = self.destination(8)?;
        let piece = Type::unsigned(*self.random.pick(&[8, 16, 32, 32]));
        self.for_each_piece(&to, &piece, 8, |index| {
            let bits = index.binary(Binary::ShiftLeft, Expr::literal((8 * piece.size).ilog2().into()));
            variable.place().load().binary(Binary::ShiftRight, bits).cast(&piece)
        })
    }

    /// Makes null pointers of zero bytes.
    pub fn clear(&mut self) -> Option<()> {
        let place = self.writable_place(Type::has_pointers)?;
        self.clear_place(&place)
    }

    pub fn clear_place(&mut self, place: &Place) -> Option<()> {
        if self.random.one_in(3) {
            let piece = Type::unsigned(*self.random.pick(&[8, 32, 64]));
            let zero = self.known(0).cast(&piece);
            return self.for_each_piece(place, &piece, place.ty.size, |_| zero.clone());
        }
        let bytes = if self.random.one_in(3) { self.known(place.ty.size) } else { Expr::literal(place.ty.size.into()) };
        let byte = if self.random.one_in(4) { self.known(0) } else { Expr::literal(0) };
        self.add(Stmt::Fill { to: place.address(), byte, bytes })
    }

    /// A loop that assigns the first bytes of a place, piece by piece.
    fn for_each_piece(&mut self, to: &Place, piece: &Type, size: u32, value: impl Fn(Expr) -> Expr) -> Option<()> {
        let counter = self.variable(&Type::unsigned(32));
        let index = counter.place().load();
        let body = vec![Stmt::Assign(to.viewed_as(piece, index.clone()), value(index))];
        self.add(Stmt::Loop { counter, count: self.known(size / piece.size), body, until: None })
    }

    pub fn atomic(&mut self) -> Option<()> {
        // Not every device has atomics of other widths on memory that threads share.
        let moves_pointers = self.has(Feature::Pieces);
        let fits = |place: &Place| match place.space {
            Space::Thread => place.ty.is_int() && place.ty.size <= 8 || moves_pointers && place.ty.target().is_some(),
            Space::Device | Space::Threadgroup => place.ty.is_int() && place.ty.size == 4,
            Space::Constant => false,
        };
        // A member of a packed struct may be misaligned. The view asks for its natural alignment.
        let place = self.place(fits)?;
        let place = place.viewed_as(&place.ty, Expr::literal(0));
        let new = self.value(&place.ty)?;
        match self.random.range(0..4) {
            0 => {
                let old = self.variable(&place.ty);
                self.add(Stmt::Exchange { old, place, new })
            }
            1 => {
                let first = if self.random.one_in(2) { place.load() } else { self.value(&place.ty)? };
                let expected = self.variable(&place.ty);
                self.add(Stmt::Declare(expected.clone(), Some(first)))?;
                self.add(Stmt::CompareExchange { place, expected: expected.place(), new })
            }
            _ => {
                let operation = self.random.pick(&["add", "sub", "and", "or", "xor", "nand", "min", "max"]);
                place.ty.is_int().then_some(())?;
                self.add(Stmt::Update(place, format!("__atomic_fetch_{operation}(&$0, $1, 0)"), vec![new]))
            }
        }
    }
}
