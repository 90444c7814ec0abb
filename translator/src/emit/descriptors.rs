//! The image and sampler descriptors of a module, and the binding that each gets.

use std::collections::BTreeSet;

use airlift_abi::{ImageBinding, SamplerBinding, binding};
use spirv::Word;

use crate::lir::{Functions, Image, Op, TextureOp};

#[derive(Clone, Copy)]
pub(super) struct DeclaredImage {
    pub image: Image,
    pub described: ImageBinding,
    pub variable: Word,
    pub ty: Word,
}

#[derive(Clone, Copy)]
pub(super) struct DeclaredSampler {
    pub described: SamplerBinding,
    pub variable: Word,
}

#[derive(Default)]
pub(super) struct Descriptors {
    pub images: Vec<DeclaredImage>,
    pub samplers: Vec<DeclaredSampler>,
    /// How many have got a binding beyond the fixed ones.
    extra: u32,
    /// The textures that are read as storage, by Metal index.
    read_as_storage: BTreeSet<u8>,
    written: BTreeSet<Image>,
}

impl Descriptors {
    /// None is declared yet. A declaration depends on all the uses of its image, so those are surveyed first.
    pub fn new(functions: &Functions) -> Self {
        let mut this = Self::default();
        for function in functions.values() {
            for node in function.nodes.values() {
                let Op::Texture(op) = node.op else { continue };
                let Op::Image(image) = function.nodes[node.args[0]].op else { continue };
                if op == TextureOp::Fetch && image.storage_level.is_some() {
                    this.read_as_storage.insert(image.index);
                }
                if op == TextureOp::Store {
                    this.written.insert(image);
                }
            }
        }
        this
    }

    /// Whether it is a storage image of a texture that is also read, so that reads must see writes.
    pub fn is_read_back(&self, image: Image) -> bool {
        image.storage_level.is_some() && self.read_as_storage.contains(&image.index)
    }

    pub fn is_written(&self, image: Image) -> bool {
        self.written.contains(&image)
    }

    pub fn any_is_written(&self) -> bool {
        !self.written.is_empty()
    }

    /// The fixed binding of a Metal index if it is still free, or else the next extra one.
    pub fn take_binding(&mut self, fixed: Option<u32>) -> u32 {
        let is_free = |binding: &u32| {
            self.images.iter().all(|it| it.described.binding != *binding)
                && self.samplers.iter().all(|it| it.described.binding != *binding)
        };
        if let Some(fixed) = fixed.filter(is_free) {
            return fixed;
        }
        let next = binding::FIRST_EXTRA + self.extra;
        self.extra += 1;
        next
    }

    /// The descriptors by rising binding, as the reflection lists them.
    pub fn finish(self) -> (Vec<ImageBinding>, Vec<SamplerBinding>) {
        let mut images: Vec<_> = self.images.into_iter().map(|it| it.described).collect();
        let mut samplers: Vec<_> = self.samplers.into_iter().map(|it| it.described).collect();
        images.sort_by_key(|image| image.binding);
        samplers.sort_by_key(|sampler| sampler.binding);
        (images, samplers)
    }
}
