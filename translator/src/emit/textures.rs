//! The instructions that sample, read, write and query images.

use airlift_abi::Component;
use spirv::{Capability, ImageOperands, Op, Word};

use super::body::{Body, Ids};
use super::memory_model::Direction;
use super::module::{NO_ID, Type};
use crate::error::{Error, Result};
use crate::lir::{self, Filtering, Image, Mode, Node, Sampler, TextureOp, Ty};

/// The optional operands of an image instruction. They must be added in the order of their bits.
pub(super) struct ImageOptions {
    mask: ImageOperands,
    ids: Ids,
}

impl ImageOptions {
    pub fn none() -> Self {
        Self { mask: ImageOperands::NONE, ids: Ids::new() }
    }

    fn add(&mut self, bits: ImageOperands, ids: &[Word]) {
        self.mask |= bits;
        self.ids.extend_from_slice(ids);
    }

    /// All the operands of the instruction.
    fn after(self, operands: &[Word]) -> Vec<Word> {
        if self.mask.is_empty() { operands.to_vec() } else { [operands, &[self.mask.bits()], &self.ids].concat() }
    }
}

impl Body<'_, '_> {
    /// Gives the id of the result, or [`NO_ID`] if there is none.
    pub(super) fn texture(&mut self, op: TextureOp, node: &Node, args: &[Word]) -> Result<Word> {
        let float = self.module().scalar(Ty::F32);
        // Without descriptor indexing, the descriptor of each instruction must be known here.
        let op_of = |position: usize| self.function.nodes[node.args[position]].op;
        let unknown = || Error::internal("a descriptor is not known when emitting");
        let lir::Op::Image(image) = op_of(0) else { return Err(unknown()) };
        Ok(match op {
            TextureOp::Filter(filtering) => {
                let lir::Op::Sampler(sampler) = op_of(1) else { return Err(unknown()) };
                self.filter(image, sampler, filtering, float, &args[2..])
            }
            TextureOp::Fetch => self.fetch(image, &args[1..]),
            TextureOp::Store => {
                self.store_texel(image, &args[1..]);
                NO_ID
            }
            TextureOp::Size if image.ty().has_levels() => self.query(Op::ImageQuerySizeLod, image, image.ty().sizes()),
            TextureOp::Size => self.query(Op::ImageQuerySize, image, image.ty().sizes()),
            TextureOp::Levels => self.query(Op::ImageQueryLevels, image, 1),
            TextureOp::Samples => self.query(Op::ImageQuerySamples, image, 1),
        })
    }

    /// The low IR has no signed type, so `count` signed components are cast `to` another type on the way in and out.
    pub(super) fn cast_if_signed(&mut self, value: Word, component: Component, count: u32, to: Type) -> Word {
        if component != Component::Sint {
            return value;
        }
        let ty = self.module().vector(to, count);
        self.op(Op::Bitcast, ty, &[value])
    }

    /// An instruction that gives four components.
    pub(super) fn texel(&mut self, op: Op, component: Component, operands: &[Word], options: ImageOptions) -> Word {
        let ty = self.module().vector(Type::declared(component), 4);
        let texel = self.op(op, ty, &options.after(operands));
        self.cast_if_signed(texel, component, 4, Type::Int(32))
    }

    fn load_image(&mut self, image: Image) -> Word {
        let declared = self.emitter.image(image);
        self.op(Op::Load, declared.ty, &[declared.variable])
    }

    /// Adds what the memory model needs to order the accesses to a storage image.
    fn add_coherence(&mut self, options: &mut ImageOptions, image: Image, direction: Direction) {
        let is_coherent = self.emitter.is_coherent(image);
        if let Some(scope) = self.emitter.target.memory_model.texel_scope(is_coherent) {
            options.add(direction.image_operands(), &[self.module().scope(scope)]);
        }
    }

    fn fetch(&mut self, image: Image, args: &[Word]) -> Word {
        let (coordinate, level_or_sample) = args.split_at(image.ty().coordinates());
        let operands = [self.load_image(image), self.compose(Type::Int(32), coordinate)];
        let mut options = ImageOptions::none();
        if image.view.is_multisample() {
            options.add(ImageOperands::SAMPLE, level_or_sample);
        } else if image.ty().has_levels() {
            options.add(ImageOperands::LOD, level_or_sample);
        }
        self.add_coherence(&mut options, image, Direction::Read);
        let op = if image.storage_level.is_some() { Op::ImageRead } else { Op::ImageFetch };
        self.texel(op, image.component, &operands, options)
    }

    fn store_texel(&mut self, image: Image, args: &[Word]) {
        let (coordinate, texel) = args.split_at(image.ty().coordinates());
        let coordinate = self.compose(Type::Int(32), coordinate);
        let texel = self.compose(Type::held(image.component), texel);
        let loaded = self.load_image(image);
        let texel = self.cast_if_signed(texel, image.component, 4, Type::Signed);
        let mut options = ImageOptions::none();
        self.add_coherence(&mut options, image, Direction::Write);
        self.void_op(Op::ImageWrite, &options.after(&[loaded, coordinate, texel]));
    }

    /// A query that gives `count` numbers.
    fn query(&mut self, op: Op, image: Image, count: usize) -> Word {
        self.module().capability(Capability::ImageQuery);
        let ty = self.module().vector(Type::Int(32), count as u32);
        let mut operands = Ids::from_slice(&[self.load_image(image)]);
        if op == Op::ImageQuerySizeLod {
            operands.push(self.module().u32(0));
        }
        self.op(op, ty, &operands)
    }

    fn sampled_image(&mut self, image: Image, sampler: Sampler, compare: bool) -> Word {
        let loaded_image = self.load_image(image);
        let image_type = self.emitter.image(image).ty;
        let sampler = self.emitter.sampler(sampler, image.component != Component::Float, compare);
        let sampler_type = self.module().ty(Type::Sampler);
        let ty = self.module().ty(Type::SampledImage(image_type));
        let loaded_sampler = self.op(Op::Load, sampler_type, &[sampler]);
        self.op(Op::SampledImage, ty, &[loaded_image, loaded_sampler])
    }

    fn filter(&mut self, image: Image, sampler: Sampler, filtering: Filtering, float: Word, args: &[Word]) -> Word {
        let (coordinate, rest) = args.split_at(filtering.coordinates(image.ty()));
        let (reference, of_mode) = rest.split_at(filtering.references());
        let mut operands = vec![self.sampled_image(image, sampler, filtering.compare)];
        operands.push(self.compose(Type::Float(32), coordinate));
        operands.extend(reference);

        let mut options = ImageOptions::none();
        let (plain_op, comparing_op) = match filtering.mode {
            Mode::Biased => {
                if of_mode != [self.module().constant(Ty::F32, 0)] {
                    options.add(ImageOperands::BIAS, of_mode);
                }
                (Op::ImageSampleImplicitLod, Op::ImageSampleDrefImplicitLod)
            }
            Mode::Level => {
                options.add(ImageOperands::LOD, of_mode);
                (Op::ImageSampleExplicitLod, Op::ImageSampleDrefExplicitLod)
            }
            Mode::Gradients => {
                let gradients = of_mode.chunks(image.ty().axes());
                let gradients: Ids = gradients.map(|gradient| self.compose(Type::Float(32), gradient)).collect();
                options.add(ImageOperands::GRAD, &gradients);
                (Op::ImageSampleExplicitLod, Op::ImageSampleDrefExplicitLod)
            }
            Mode::Gather(channel) => {
                if !filtering.compare {
                    operands.push(self.module().u32(channel.into()));
                }
                (Op::ImageGather, Op::ImageDrefGather)
            }
            Mode::ImpliedLevel => return self.implied_level(float, &operands),
        };
        if filtering.offset != [0; 3] {
            let offset = self.signed_constant(&filtering.offset[..image.ty().axes()]);
            options.add(ImageOperands::CONST_OFFSET, &[offset]);
        }

        let op = if filtering.compare { comparing_op } else { plain_op };
        if filtering.gives_one_float() {
            self.op(op, float, &options.after(&operands))
        } else {
            self.texel(op, image.component, &operands, options)
        }
    }

    fn implied_level(&mut self, float: Word, operands: &[Word]) -> Word {
        self.module().capability(Capability::ImageQuery);
        let pair = self.module().vector(Type::Float(32), 2);
        // The first of the two is clamped to the levels that exist.
        let levels = self.op(Op::ImageQueryLod, pair, operands);
        self.extract(float, levels, 1)
    }

    fn signed_constant(&mut self, values: &[i8]) -> Word {
        let module = self.module();
        let scalar = module.ty(Type::Signed);
        let ty = module.vector(Type::Signed, values.len() as u32);
        let components: Ids =
            values.iter().map(|&value| module.constant_of(Op::Constant, scalar, &[value as Word])).collect();
        if let [only] = components[..] { only } else { module.constant_of(Op::ConstantComposite, ty, &components) }
    }
}
