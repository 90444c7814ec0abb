//! Texture calls: their operands and results, reads, writes and queries.

use airlift_abi::binding::SpecConstant;
use airlift_abi::{Component, TextureKind};
use airlift_air::intrinsic::{TextureCall, TextureOp};
use airlift_air::ir::Inst;

use super::Lowerer;
use super::handles::{choose, is_any};
use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::{self, Image, Ty, Val, Vals};

/// The levels of Metal's largest texture.
pub(super) const MAX_LEVELS: u8 = 15;

/// The operands of a call, as 32-bit components.
pub(super) struct Operands {
    pub call: TextureCall,
    values: Vec<Vals>,
}

impl Operands {
    /// Nothing if the call lacks the operand.
    pub fn vector(&self, position: Option<u8>) -> &[Val] {
        position.map_or(&[], |position| &self.values[usize::from(position)])
    }

    pub fn scalar(&self, position: Option<u8>) -> Option<Val> {
        self.vector(position).first().copied()
    }
}

impl Lowerer<'_> {
    pub(super) fn texture(&mut self, call: TextureCall, inst: &Inst) -> Result<Vals> {
        let (b, at) = (self.b, call.operands);
        let mut values = Vec::new();
        for (position, &arg) in (0..).map(Some).zip(&inst.args) {
            let signed = position == at.offset || (position == at.texel && call.component == Some(Component::Sint));
            let parts = self.parts(self.type_of(arg))?;
            values.push(
                parts.iter().zip(self.value(arg)?).map(|(part, it)| part.class.to_component(b, it, signed)).collect(),
            );
        }
        let (operands, images) = (Operands { call, values }, self.images(call, inst.args[0])?);
        let (exists, components) = match call.op {
            TextureOp::Sample | TextureOp::Gather => {
                let sampler = at.sampler.ok_or_else(|| Error::internal("a sample has no sampler"))?;
                let pairs = self.with_samplers(&images, inst.args[usize::from(sampler)])?;
                (is_any(b, &pairs), self.filter(&operands, &pairs)?)
            }
            TextureOp::Fence => {
                self.fence();
                return Ok(Vals::new());
            }
            TextureOp::Write => {
                b.when(is_any(b, &images), || _ = choose(b, &images, false, &|image| direct(b, &operands, image)));
                return Ok(Vals::new());
            }
            _ => (is_any(b, &images), choose(b, &images, false, &|image| direct(b, &operands, image))),
        };
        // A null handle, or one without a descriptor, gives zeros. So does the residency byte that may
        // follow the texel: no texture here is sparse.
        let parts = self.parts(inst.ty)?;
        let mut result: Vals = parts.iter().map(|part| b.constant(part.class.ty(), 0)).collect();
        for (n, component) in components.into_iter().take(call.texel_components()).enumerate() {
            result[n] = b.select(exists, parts[n].class.of_component(b, component), result[n]);
        }
        Ok(result)
    }
}

/// The size of a view's first level on each axis, then any layers.
pub(super) fn size(b: &Codegen, image: Image) -> Vals {
    b.texture(lir::TextureOp::Size, image, &[Ty::U32; 3][..image.ty().sizes()], &[])
}

fn size_at(b: &Codegen, size: Val, level: Val) -> Val {
    b.max(b.shr(size, b.and(level, 31)), 1, false)
}

fn levels(b: &Codegen, image: Image) -> Val {
    match image.storage_level {
        Some(_) => b.add(b.spec(SpecConstant::TextureLastLevel(image.index.into())), 1),
        None => b.texture(lir::TextureOp::Levels, image, &[Ty::U32], &[])[0],
    }
}

fn direct(b: &Codegen, operands: &Operands, image: Image) -> Vals {
    let level = operands.scalar(operands.call.operands.level).unwrap_or(b.u32(0));
    let number = match operands.call.op {
        TextureOp::Size(axis) => size_at(b, size(b, image)[usize::from(axis)], level),
        TextureOp::Layers => {
            let slices = size(b, image)[image.view.axes()];
            if image.view == image.kind { slices } else { b.udiv(slices, 6) }
        }
        TextureOp::Levels => levels(b, image),
        TextureOp::Samples => b.texture(lir::TextureOp::Samples, image, &[Ty::U32], &[])[0],
        _ if image.storage_level.is_none() || image.kind.axes() == 1 => return access(b, operands, image, level),
        // Each level of a storage image is a descriptor of its own.
        _ => {
            let views = (0..MAX_LEVELS).map(|n| (b.eq(level, u32::from(n)), Image { storage_level: Some(n), ..image }));
            let mut views: Vec<_> = views.filter(|view| b.as_constant(view.0) != Some(0)).collect();
            views.extend(views.is_empty().then_some((b.bool(true), image)));
            return choose(b, &views, false, &|view| access(b, operands, view, level));
        }
    };
    Vals::from_slice(&[number])
}

/// Reads or writes a texel. Out of range, Metal reads zeros and drops a write, and Vulkan promises nothing.
fn access(b: &Codegen, operands: &Operands, image: Image, level: Val) -> Vals {
    let (at, sizes) = (operands.call.operands, size(b, image));
    let mut place = Vals::from_slice(operands.vector(at.coordinate));
    place.iter_mut().zip(operands.vector(at.offset)).for_each(|(axis, &offset)| *axis = b.add(*axis, offset));
    let within_view = if image.storage_level.is_some() { b.u32(0) } else { level };
    let mut limits: Vec<_> = place.iter().zip(&sizes).map(|(&axis, &it)| (axis, size_at(b, it, within_view))).collect();
    let (layer, slices) = (operands.scalar(at.layer), sizes[sizes.len() - 1]);
    match operands.scalar(at.face) {
        Some(face) => {
            let layer = layer.unwrap_or(b.u32(0));
            limits.extend([(face, b.u32(6)), (layer, b.udiv(slices, 6))]);
            place.push(b.add(b.mul(layer, 6), face));
        }
        None => {
            limits.extend(layer.map(|layer| (layer, slices)));
            place.extend(layer);
        }
    }
    if b.as_constant(level) != Some(0) {
        limits.push((level, if image.kind == TextureKind::Buffer { b.u32(1) } else { levels(b, image) }));
    }
    let sample = operands.scalar(at.sample);
    limits.extend(sample.map(|sample| (sample, b.texture(lir::TextureOp::Samples, image, &[Ty::U32], &[])[0])));
    let inside = limits.into_iter().fold(b.bool(true), |all, (value, limit)| b.and(all, b.ult(value, limit)));
    if operands.call.op == TextureOp::Write {
        let args = [&place, operands.vector(at.texel)].concat();
        b.when(inside, || _ = b.texture(lir::TextureOp::Store, image, &[], &args));
        return Vals::new();
    }
    place.extend(sample.or(image.ty().has_levels().then_some(level)));
    let safe: Vals = place.into_iter().map(|value| b.select(inside, value, 0)).collect();
    let ty = Ty::of_component(image.component);
    let texel = b.texture(lir::TextureOp::Fetch, image, &[ty; 4], &safe);
    let (zero, one) = (b.constant(ty, 0), if ty == Ty::F32 { b.f32(1.0) } else { b.u32(1) });
    let alpha = b.select(b.ne(b.spec(SpecConstant::TextureOpaque(image.index.into())), 0), one, zero);
    texel.into_iter().zip([zero, zero, zero, alpha]).map(|(read, outside)| b.select(inside, read, outside)).collect()
}
