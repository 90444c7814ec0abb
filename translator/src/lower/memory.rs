//! Loads and stores, a scalar at a time. Neighbours are merged once the function is structured.

use airlift_abi::binding::SpecConstant;
use airlift_air::ir::TypeId;
use smallvec::SmallVec;

use super::pointer::{Pointer, Position};
use super::values::{Class, Part};
use super::{Context, Lowerer};
use crate::codegen::Piece;
use crate::error::{Error, Result};
use crate::lir::{Access, BufferSet, ObjectId, ObjectKind, Place, Val, Vals};
use crate::resources::VARIABLES_HIGH;
use crate::simplify::address::align_at;

/// Device addresses below this are an offset from the null pointer.
const NULL_PAGE: u32 = 1 << 16;

/// A position in one known object.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub object: ObjectId,
    /// A `U64` for [`ObjectId::ADDRESSES`].
    pub offset: Val,
    pub place: Place,
    pub align: u32,
    pub volatile: bool,
    /// Whether it may be in a buffer that a function constant disables.
    optional: bool,
    buffers: BufferSet,
}

impl Spot {
    /// An access of `bytes`, `at` bytes further on, and its offset.
    pub fn access(self, cx: Context, at: u32, bytes: u32) -> (Access, Val) {
        let (place, align) = (self.place.advanced(at.into(), 0), align_at(self.align, at.into()).min(16));
        let access = Access {
            object: self.object,
            bytes: bytes as u8,
            align: align as u8,
            place,
            volatile: self.volatile,
            buffers: self.buffers,
        };
        (access, if at == 0 { self.offset } else { cx.b.add(self.offset, at) })
    }

    fn by_address(self) -> Self {
        Self { object: ObjectId::ADDRESSES, place: Place::ANYWHERE, ..self }
    }

    /// By device address, all buffers are one object.
    fn either(self, other: Self) -> Self {
        Self { optional: self.optional || other.optional, buffers: self.buffers | other.buffers, ..self }
    }

    /// Cuts `length` bytes from `start` on into aligned accesses: the position and size of each.
    fn cuts(self, start: u32, length: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        let cut = move |at: u32| {
            (at < start + length).then(|| (at, align_at(self.align, at.into()).min(1 << (start + length - at).ilog2())))
        };
        std::iter::successors(cut(start), move |&(at, bytes)| cut(at + bytes))
    }

    pub fn read(self, cx: Context, class: Class, start: u32) -> Val {
        let mut pieces = SmallVec::<[Piece; 4]>::new();
        for (at, bytes) in self.cuts(start, class.bits().div_ceil(8)) {
            let (access, offset) = self.access(cx, at, bytes);
            pieces.extend(self.words(cx, access, offset).into_iter().map(|word| (word, 8 * bytes.min(4))));
        }
        class.assemble(cx.b, &cx.b.regroup(&pieces, class.widths()))
    }

    fn words(self, cx: Context, access: Access, offset: Val) -> Vals {
        let (b, object) = (cx.b, &cx.objects.table[self.object]);
        match object.kind {
            ObjectKind::Constant(index) => {
                let spec = |word| b.spec(SpecConstant::ConstantWord { index, word });
                let word = |at: usize| {
                    let number = b.add(b.shr(offset, 2), at as u32);
                    let word = (1..object.bytes.div_ceil(4))
                        .fold(spec(0), |other, n| b.select(b.eq(number, n), spec(n), other));
                    b.shr(word, b.shl(b.and(offset, 3), 3))
                };
                (0..access.words()).map(word).collect()
            }
            ObjectKind::Private(_) => cx.recall.load(b, access, offset),
            ObjectKind::Buffer { index, .. } if self.optional => {
                b.load(access, b.select(b.eq(b.spec(SpecConstant::BufferUnbound(index)), 0), offset, 0))
            }
            _ if self.optional => b.branch(b.ult(offset, NULL_PAGE), |null| match null {
                true => (0..access.words()).map(|_| b.u32(0)).collect(),
                false => b.load(access, offset),
            }),
            _ => b.load(access, offset),
        }
    }

    pub fn write(self, cx: Context, class: Class, start: u32, value: Val) {
        let (b, kind) = (cx.b, &cx.objects.table[self.object].kind);
        // An unknown pointer has constants among its candidates, but no defined run comes here with one.
        if b.is_undef(value) || cx.objects.is_read_only(self.object) {
            return;
        }
        let cuts = self.cuts(start, class.bits().div_ceil(8));
        let widths = cuts.clone().flat_map(|(_, bytes)| Class::Int(8 * bytes).widths());
        let mut words = b.regroup(&class.pieces(b, value), widths).into_iter();
        for (at, bytes) in cuts {
            let (access, offset) = self.access(cx, at, bytes);
            let value: Vals = words.by_ref().take(access.words()).collect();
            match kind {
                ObjectKind::Private(_) => cx.recall.store(b, access, offset, &value),
                _ => b.store(access, offset, &value),
            }
        }
    }
}

impl Pointer {
    /// Runs `access` on the object that the pointer is in. `None` if it is in none: then the access is undefined.
    pub fn dispatch(&self, cx: Context, align: u32, volatile: bool, access: &dyn Fn(Spot) -> Vals) -> Option<Vals> {
        let b = cx.b;
        let mut variables = SmallVec::<[Spot; 2]>::new();
        let mut buffers = SmallVec::<[Spot; 2]>::new();
        for &(object, offsets) in &self.candidates.places {
            let place = offsets.place;
            let offset = match self.position {
                Position::Offset(offset) => offset,
                Position::Address([low, high]) if cx.is_addressed(object) => b.pack(low, high),
                Position::Address([low, _]) => cx.offset_in(object, low),
            };
            let spot = Spot { object, offset, place, align, volatile, optional: false, buffers: BufferSet::NONE };
            match cx.objects.table[object].kind {
                ObjectKind::Buffer { index, optional, .. } => {
                    buffers.push(Spot { optional, buffers: BufferSet::of(index), ..spot });
                }
                ObjectKind::Addresses if cx.addresses => buffers.push(Spot { buffers: BufferSet::INDIRECT, ..spot }),
                // The plan has made sure that no pointer is a device address. Handles have no bytes.
                ObjectKind::Addresses | ObjectKind::Texture(_) | ObjectKind::Sampler(_) => {}
                _ => variables.push(Spot { align: align.max(place.alignment()), ..spot }),
            }
        }
        if cx.addresses {
            buffers = buffers.into_iter().map(Spot::by_address).reduce(Spot::either).into_iter().collect();
        }
        buffers.sort_unstable_by_key(|spot| cx.objects.base(spot.object));
        let Position::Address([low, high]) = self.position else {
            return variables.first().or(buffers.first()).map(|&only| access(only));
        };
        // An unbound buffer is null, which is the base of none. The search must not take it for a bound one.
        if buffers.len() > 1
            && let Some(&optional) = buffers.iter().find(|spot| spot.optional)
        {
            buffers.insert(0, Spot { offset: b.u32(0), ..optional });
        }
        let in_variables = || search(cx, &variables, low, |base| base as u32, access);
        let in_buffers = || search(cx, &buffers, high, |base| (base >> 32) as u32, access);
        match (variables.is_empty(), buffers.is_empty()) {
            (true, true) => None,
            (false, true) => Some(in_variables()),
            (true, false) => Some(in_buffers()),
            (false, false) => {
                Some(b.branch(b.eq(high, VARIABLES_HIGH), |taken| if taken { in_variables() } else { in_buffers() }))
            }
        }
    }

    pub fn read(&self, cx: Context, class: Class, align: u32) -> Val {
        let value = self.dispatch(cx, align, false, &|spot| Vals::from_slice(&[spot.read(cx, class, 0)]));
        value.map_or_else(|| cx.b.undef(class.ty()), |value| value[0])
    }

    pub fn write(&self, cx: Context, class: Class, align: u32, value: Val) {
        self.dispatch(cx, align, false, &|spot| {
            spot.write(cx, class, 0, value);
            Vals::new()
        });
    }
}

/// Finds by halves which of `spots` an address is in. One `word` of the address tells, and their bases rise in it.
fn search(cx: Context, spots: &[Spot], word: Val, word_of: fn(u64) -> u32, access: &dyn Fn(Spot) -> Vals) -> Vals {
    if let &[only] = spots {
        return access(only);
    }
    let (lower, upper) = spots.split_at(spots.len() / 2);
    let is_lower = cx.b.ult(word, word_of(cx.objects.base(upper[0].object)));
    cx.b.branch(is_lower, |taken| search(cx, if taken { lower } else { upper }, word, word_of, access))
}

impl Lowerer<'_> {
    fn parts_in_memory(&mut self, ty: TypeId) -> Result<SmallVec<[(Class, u32); 4]>> {
        let placed = |part: &Part| Some((part.class, part.offset?));
        let parts = self.parts(ty)?.iter().map(placed).collect::<Option<_>>();
        parts.ok_or_else(|| Error::unsupported("a vector in memory whose elements are not whole bytes"))
    }

    pub(super) fn load(&mut self, pointer: &Pointer, ty: TypeId, align: u32, volatile: bool) -> Result<Vals> {
        let (cx, parts) = (self.cx, self.parts_in_memory(ty)?);
        let read = |spot: Spot| parts.iter().map(|&(class, at)| spot.read(cx, class, at)).collect();
        pointer.dispatch(cx, align, volatile, &read).map_or_else(|| self.undefined(ty), Ok)
    }

    pub(super) fn store(
        &mut self,
        pointer: &Pointer,
        ty: TypeId,
        value: &[Val],
        align: u32,
        volatile: bool,
    ) -> Result<()> {
        let (cx, parts) = (self.cx, self.parts_in_memory(ty)?);
        pointer.dispatch(cx, align, volatile, &|spot| {
            parts.iter().zip(value).for_each(|(&(class, at), &scalar)| spot.write(cx, class, at, scalar));
            Vals::new()
        });
        Ok(())
    }
}
