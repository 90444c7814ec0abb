//! Loads and stores, a scalar at a time. Neighbours are merged once the function is structured.

use airlift_abi::binding::SpecConstant;
use airlift_air::ir::TypeId;
use smallvec::SmallVec;

use super::pointer::Pointer;
use super::values::{Class, Part};
use super::{Context, Lowerer};
use crate::error::{Error, Result};
use crate::lir::{Access, ObjectId, ObjectKind, Piece, Place, Ty, Val, Vals};
use crate::pointers::tag;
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
}

impl Spot {
    /// An access of `bytes`, `at` bytes further on, and its offset.
    pub fn access(self, cx: Context, at: u32, bytes: u32) -> (Access, Val) {
        let (place, align) = (self.place.advanced(at.into(), 0), align_at(self.align, at.into()).min(16));
        let access =
            Access { object: self.object, bytes: bytes as u8, align: align as u8, place, volatile: self.volatile };
        (access, if at == 0 { self.offset } else { cx.b.add(self.offset, at) })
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
            ObjectKind::Texture(_) | ObjectKind::Sampler(_) => (0..access.words()).map(|_| b.undef(Ty::U32)).collect(),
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
        if b.is_undef(value)
            || matches!(kind, ObjectKind::Constant(_) | ObjectKind::Texture(_) | ObjectKind::Sampler(_))
        {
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
    /// Runs `access` on the object that the pointer is in; `None` if it can be in none.
    pub fn dispatch(&self, cx: Context, align: u32, volatile: bool, access: &dyn Fn(Spot) -> Vals) -> Option<Vals> {
        let mut spots = SmallVec::<[Spot; 2]>::new();
        let mut by_address: Option<Spot> = None;
        for &(object, place) in &self.targets.places {
            let optional = matches!(cx.objects.table[object].kind, ObjectKind::Buffer { optional: true, .. });
            let spot = Spot { object, offset: self.low, place, align, volatile, optional };
            if !cx.objects.is_buffer(object) {
                spots.push(Spot { align: align.max(place.alignment()), ..spot });
            } else if cx.addresses {
                let (offset, optional) =
                    (cx.b.pack(self.low, self.high), optional || by_address.is_some_and(|s| s.optional));
                by_address =
                    Some(Spot { object: ObjectId::ADDRESSES, offset, place: Place::ANYWHERE, optional, ..spot });
            } else {
                spots.push(spot);
            }
        }
        spots.extend(by_address);
        (!spots.is_empty()).then(|| self.choose(cx, &spots, access))
    }

    fn choose(&self, cx: Context, spots: &[Spot], access: &dyn Fn(Spot) -> Vals) -> Vals {
        match spots {
            [only] => access(*only),
            _ => cx.b.branch(cx.b.eq(self.high, tag(spots[0].object)), |first| match first {
                true => access(spots[0]),
                false => self.choose(cx, &spots[1..], access),
            }),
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
