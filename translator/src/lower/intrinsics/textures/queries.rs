//! The dimensions of a texture.

use airlift_abi::binding::SpecConstant;

use crate::codegen::Codegen;
use crate::lir::{Image, TextureOp, Ty, Val, Vals};

/// The levels of Metal's largest texture.
pub(super) const MAX_LEVELS: u8 = 15;
/// A cube that is seen as an array has this many layers for each of its own.
pub(super) const CUBE_FACES: u32 = 6;

/// The size of a view's first level on each axis, and then the number of any layers.
pub(super) fn sizes(b: &Codegen, image: Image) -> Vals {
    b.texture(TextureOp::Size, image, &[Ty::U32; 3][..image.ty().sizes()], &[])
}

/// Each level is half as large as the one before, rounded down, and at least 1.
pub(super) fn size_of_level(b: &Codegen, first_size: Val, level: Val) -> Val {
    // The mask keeps the shift defined for a level that no texture has.
    let halved = b.shr(first_size, b.and(level, 31));
    b.max_unsigned(halved, 1)
}

pub(super) fn layers(b: &Codegen, image: Image) -> Val {
    let layers_of_view = sizes(b, image)[image.view.axes()];
    let is_cube_as_array = image.view != image.kind;
    if is_cube_as_array { b.udiv(layers_of_view, CUBE_FACES) } else { layers_of_view }
}

pub(super) fn levels(b: &Codegen, image: Image) -> Val {
    match image.storage_level {
        // A storage image shows only one level, so the host says how many the texture has.
        Some(_) => b.add(b.spec(SpecConstant::TextureLastLevel(image.index.into())), 1),
        None => b.texture(TextureOp::Levels, image, &[Ty::U32], &[])[0],
    }
}

pub(super) fn samples(b: &Codegen, image: Image) -> Val {
    b.texture(TextureOp::Samples, image, &[Ty::U32], &[])[0]
}
