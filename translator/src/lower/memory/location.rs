//! Reads and writes scalars in one known object.
//!
//! An access of the low IR is aligned to its size, and a scalar of AIR need not be. So a scalar is cut into *chunks*,
//! each as large as its alignment and the remaining bytes allow. An `i64` that is aligned to 2 takes four chunks of two
//! bytes. An `i24` that is aligned to 4 takes one of two bytes and one of one.

use airlift_abi::binding::SpecConstant;
use smallvec::SmallVec;

use crate::codegen::{Codegen, Piece};
use crate::lir::{Access, BufferSet, ObjectId, ObjectKind, Place, Val, Vals};
use crate::lower::class::Class;
use crate::lower::context::Context;
use crate::query::address::align_at;

/// Device addresses below this are an offset from the null pointer.
const NULL_PAGE: u32 = 1 << 16;
/// No access is wider, so no greater alignment is of any use.
pub(crate) const MAX_ALIGNMENT: u32 = 16;

/// What an instruction says about its access, besides where it is.
#[derive(Clone, Copy)]
pub(crate) struct MemoryOperands {
    /// The address is a multiple of this power of two.
    pub align: u32,
    /// Whether other threadgroups may change the memory meanwhile.
    pub volatile: bool,
}

impl MemoryOperands {
    /// Those of a plain access to a scalar that is aligned to its size.
    pub fn natural(class: Class) -> Self {
        Self { align: class.bytes(), volatile: false }
    }
}

/// A position in one known object.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub object: ObjectId,
    /// A `U32`, or the address as a `U64` for [`ObjectId::ADDRESSES`].
    pub offset: Val,
    /// What is known about the offset.
    pub place: Place,
    pub operands: MemoryOperands,
    /// Whether it may be in a buffer that a function constant disables.
    pub optional: bool,
    /// The buffers that it may be in.
    pub buffers: BufferSet,
}

/// Bytes that one access covers.
#[derive(Clone, Copy)]
struct Chunk {
    /// How far from the location they start.
    at: u32,
    bytes: u32,
}

impl Location {
    /// An access of `bytes` that starts `at` bytes further on, and its offset.
    pub fn access(self, b: &Codegen, at: u32, bytes: u32) -> (Access, Val) {
        let access = Access {
            object: self.object,
            bytes: bytes as u8,
            align: align_at(self.operands.align, at.into()).min(MAX_ALIGNMENT) as u8,
            place: self.place.advanced(at.into(), 0),
            volatile: self.operands.volatile,
            buffers: self.buffers,
        };
        let offset = if at == 0 { self.offset } else { b.add(self.offset, at) };
        (access, offset)
    }

    /// Reads the scalar that starts `start` bytes further on.
    pub fn read(self, cx: Context, class: Class, start: u32) -> Val {
        let mut pieces = SmallVec::<[Piece; 4]>::new();
        for chunk in self.chunks(class, start) {
            let (access, offset) = self.access(cx.b, chunk.at, chunk.bytes);
            pieces.extend(self.load(cx, access, offset).into_iter().zip(access.widths()));
        }
        class.assemble(cx.b, &cx.b.regroup(&pieces, class.widths()))
    }

    /// Writes the scalar that starts `start` bytes further on.
    pub fn write(self, cx: Context, class: Class, start: u32, scalar: Val) {
        let b = cx.b;
        // An unknown pointer has constants among its candidates, but no defined run comes here with one.
        if b.is_undef(scalar) || cx.objects.is_read_only(self.object) {
            return;
        }
        let chunks = self.chunks(class, start);
        let widths = chunks.iter().flat_map(|chunk| Class::Int(8 * chunk.bytes).widths());
        let mut words = b.regroup(&class.pieces(b, scalar), widths).into_iter();
        for chunk in chunks {
            let (access, offset) = self.access(b, chunk.at, chunk.bytes);
            let value: Vals = words.by_ref().take(access.words()).collect();
            if cx.objects.table[self.object].is_private() {
                cx.forwarding.store(b, access, offset, &value);
            } else {
                b.store(access, offset, &value);
            }
        }
    }

    fn chunks(self, class: Class, start: u32) -> SmallVec<[Chunk; 4]> {
        let end = start + class.bytes();
        let mut chunks = SmallVec::new();
        let mut at = start;
        while at < end {
            let largest_that_fits = 1 << (end - at).ilog2();
            let bytes = align_at(self.operands.align, at.into()).min(largest_that_fits);
            chunks.push(Chunk { at, bytes });
            at += bytes;
        }
        chunks
    }

    /// Loads the words of one chunk.
    ///
    /// Metal's compiler may move a load from a disabled buffer out of the branch that guards it. Its result is then
    /// unused, but it must not fault.
    fn load(self, cx: Context, access: Access, offset: Val) -> Vals {
        use ObjectKind::*;
        let b = cx.b;
        let object = &cx.objects.table[self.object];
        match object.kind {
            Constant(index) => load_function_constant(b, index, object.bytes, access, offset),
            Private(_) => cx.forwarding.load(b, access, offset),
            // The descriptor of an unbound buffer is a small stand-in, so the load stays at its start.
            Buffer { index, .. } if self.optional => b.load(access, b.select(cx.is_bound(index), offset, 0)),
            Addresses if self.optional => b.branch(b.ult(offset, NULL_PAGE), |is_null| {
                if is_null { Vals::from_elem(b.u32(0), access.words()) } else { b.load(access, offset) }
            }),
            Buffer { .. } | Addresses | AddressTable | Exchange | Shared | SharedArgument(_) => b.load(access, offset),
            // These have no bytes, and so no locations.
            Texture(_) | Sampler(_) => b.load(access, offset),
        }
    }
}

/// A function constant of `bytes` is no memory, but a specialization constant for each word. Selects choose among
/// those, and fold away if the offset is a constant. Bits above a narrow access are left for the caller to drop.
fn load_function_constant(b: &Codegen, index: u32, bytes: u32, access: Access, offset: Val) -> Vals {
    let constant_word = |word| b.spec(SpecConstant::ConstantWord { index, word });
    let mut words = Vals::new();
    for position in 0..access.words() as u32 {
        let wanted = b.add(b.shr(offset, 2), position);
        let mut word = constant_word(0);
        for number in 1..bytes.div_ceil(4) {
            word = b.select(b.eq(wanted, number), constant_word(number), word);
        }
        let bits_before = b.shl(b.and(offset, 3), 3);
        words.push(b.shr(word, bits_before));
    }
    words
}
