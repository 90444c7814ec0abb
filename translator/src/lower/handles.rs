//! Which textures and samplers a handle may stand for.
//!
//! A descriptor cannot be a value in SPIR-V without descriptor indexing, which lavapipe lacks. So an
//! operation on a handle that is chosen at run time is made once for each candidate, under the
//! condition that the handle is that one. A handle that is none of them reads zeros and writes nothing.

use airlift_abi::{Component, TextureKind};
use airlift_air::entry::Access;
use airlift_air::intrinsic::{TextureCall, TextureOp};
use airlift_air::ir::Value;

use super::Lowerer;
use crate::analysis::pointers::Candidates as Objects;
use crate::codegen::Codegen;
use crate::error::{Error, Result};
use crate::lir::{Image, ObjectId, ObjectKind, Sampler, Val, Vals};

/// The most copies of one operation.
const MAX_CANDIDATES: usize = 256;

/// Things of which one is meant, each with the condition that it is.
pub(super) type Candidates<T> = Vec<(Val, T)>;

/// A texture or sampler operand.
struct Handle {
    low: Val,
    high: Val,
    targets: Objects,
}

/// Runs `operation` for the candidate that is meant. With `together`, it runs for all of them, since a
/// branch would part the quad that an implied level needs.
pub(super) fn choose<T: Copy>(
    b: &Codegen,
    candidates: &[(Val, T)],
    together: bool,
    operation: &dyn Fn(T) -> Vals,
) -> Vals {
    let (first, second) = candidates.split_at(candidates.len() / 2);
    let Some(in_first) = first.iter().map(|it| it.0).reduce(|x, y| b.or(x, y)) else {
        return second.first().map_or_else(Vals::new, |only| operation(only.1));
    };
    let half = |taken| choose(b, if taken { first } else { second }, together, operation);
    if !together {
        return b.branch(in_first, half);
    }
    half(true).into_iter().zip(half(false)).map(|(x, y)| b.select(in_first, x, y)).collect()
}

/// Whether the handle is one of the candidates. If it is not, [`choose`] takes the last.
pub(super) fn is_any<T>(b: &Codegen, candidates: &[(Val, T)]) -> Val {
    candidates.iter().fold(b.bool(false), |any, candidate| b.or(any, candidate.0))
}

/// The view through which a call reaches a texture with this access.
fn image(call: TextureCall, index: u32, component: Component, access: Access) -> Result<Image> {
    let filters = matches!(call.op, TextureOp::Sample | TextureOp::Gather);
    let storage = matches!(access, Access::Write | Access::ReadWrite);
    if (filters && storage) || (call.op == TextureOp::Write && !storage) {
        return Err(Error::unsupported(format_args!("a use of texture {index} that its access does not allow")));
    }
    if storage && (call.depth || call.kind.is_multisample()) {
        return Err(Error::unsupported("a depth or multisample texture with write access"));
    }
    let by_face = call.kind.is_cube() && (access != Access::Sample || call.op == TextureOp::Read);
    let view = if by_face && !filters { TextureKind::D2Array } else { call.kind };
    let storage_level = storage.then_some(0);
    Ok(Image { index: index as u8, storage_level, kind: call.kind, view, component, depth: call.depth })
}

impl Lowerer<'_> {
    fn handle(&mut self, value: Value) -> Result<Handle> {
        let [low, high] = self.address(value)?;
        let mut targets = self.candidates(value)?;
        // Without the pointer analysis, even a handle that is a constant has every candidate.
        let is_named = |object| self.b.as_constant(self.is_start_of([low, high], object)) == Some(1);
        if targets.objects().any(is_named) {
            targets.places.retain(|place| is_named(place.0));
        }
        Ok(Handle { low, high, targets })
    }

    fn is_object(&self, handle: &Handle, object: ObjectId) -> Val {
        self.is_start_of([handle.low, handle.high], object)
    }

    /// Whether the handle is this number, as read from an argument buffer.
    fn is_resident(&self, handle: &Handle, number: u32) -> Val {
        self.b.and(self.b.eq(handle.high, 0), self.b.eq(handle.low, number))
    }

    /// None if the handle can only be null.
    pub(super) fn images(&mut self, call: TextureCall, handle: Value) -> Result<Candidates<Image>> {
        let may_be_resident = self.points.may_be_resident(handle);
        let (handle, handles, mut found) = (self.handle(handle)?, self.cx.handles, Candidates::new());
        for object in handle.targets.objects() {
            let ObjectKind::Texture(index) = self.cx.objects.table[object].kind else { continue };
            let Some(&(declared, access)) = handles.textures.get(&object) else { continue };
            let component = declared.map(|it| it.component).or(call.component).unwrap_or_default();
            // Handles of several types may share an array or a struct, and following pointers does not tell them apart.
            let fits =
                declared.is_none_or(|it| it.kind == call.kind) && call.component.is_none_or(|it| it == component);
            match image(call, index, component, access) {
                Ok(image) if fits => found.push((self.is_object(&handle, object), image)),
                Err(error) if handle.targets.places.len() == 1 => return Err(error),
                _ => {}
            }
        }
        // An argument seems to come from a buffer if a store to an array beside it cannot be told from one to it.
        let is_argument = !may_be_resident && !found.is_empty() && self.resident_type(call).is_err();
        if !is_argument && handle.targets.objects().any(|object| object == ObjectId::ADDRESSES) {
            let (component, access) = self.resident_type(call)?;
            for number in handles.resident_textures.clone()? {
                found.push((self.is_resident(&handle, number), image(call, number, component, access)?));
            }
        }
        if found.is_empty() && !handle.targets.places.is_empty() {
            return Err(Error::unsupported(format_args!("a {} texture that no argument declares", call.kind.name())));
        }
        Ok(found)
    }

    /// The class and access of the textures in argument buffers that a call may mean.
    fn resident_type(&self, call: TextureCall) -> Result<(Component, Access)> {
        let allows = |access| match call.op {
            TextureOp::Sample | TextureOp::Gather => access == Access::Sample,
            TextureOp::Read => access != Access::Write,
            TextureOp::Write => matches!(access, Access::Write | Access::ReadWrite),
            _ => true,
        };
        let mut types = self.cx.handles.residents.texture_types().filter_map(|(ty, access)| {
            let fits =
                (ty.kind, ty.depth) == (call.kind, call.depth) && call.component.is_none_or(|it| it == ty.component);
            (fits && allows(access)).then_some((ty.component, access))
        });
        let first = types
            .next()
            .ok_or_else(|| Error::unsupported("a texture that may be in a buffer whose type does not list it"))?;
        // A texture that is ever written must be read as storage, or the read may miss the write.
        types.try_fold(first, |(component, access), other| match other {
            (other, _) if other != component => Err(Error::unsupported(
                "a query of a texture in an argument buffer that has several types of its shape",
            )),
            (_, Access::ReadWrite) => Ok((component, Access::ReadWrite)),
            _ => Ok((component, access)),
        })
    }

    /// Each pair of a texture and a sampler that a call may mean.
    pub(super) fn with_samplers(
        &mut self,
        images: &[(Val, Image)],
        handle: Value,
    ) -> Result<Candidates<(Image, Sampler)>> {
        let (handle, mut samplers) = (self.handle(handle)?, Candidates::new());
        for object in handle.targets.objects() {
            match self.cx.objects.table[object].kind {
                ObjectKind::Sampler(index) => {
                    samplers.push((self.is_object(&handle, object), Sampler::Index(index as u8)))
                }
                ObjectKind::Addresses => {
                    let resident = |number| (self.is_resident(&handle, number), Sampler::Index(number as u8));
                    samplers.extend(self.cx.handles.resident_samplers.clone()?.map(resident));
                }
                _ => samplers
                    .extend(self.cx.handles.constants.get(&object).map(|&it| (self.is_object(&handle, object), it))),
            }
        }
        if samplers.is_empty() && !(handle.targets.places.is_empty() && self.b.as_constant(handle.low) == Some(0)) {
            return Err(Error::unsupported("a sampler that is neither an argument nor a listed `constexpr` sampler"));
        }
        if images.len() * samplers.len() > MAX_CANDIDATES {
            return Err(Error::unsupported(format_args!(
                "a sample that chooses among over {MAX_CANDIDATES} pairs of a texture and a sampler"
            )));
        }
        let pairs = images.iter().flat_map(|image| samplers.iter().map(move |sampler| (image, sampler)));
        Ok(pairs.map(|(image, sampler)| (self.b.and(image.0, sampler.0), (image.1, sampler.1))).collect())
    }
}
