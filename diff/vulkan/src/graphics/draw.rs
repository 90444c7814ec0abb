//! Runs a vertex or fragment module by itself.

use std::collections::BTreeMap;

use airdiff_case::{Draw, Fragments, Surface, Target, Texture, VERTEX_BYTES, Vertices};
use airlift_abi::binding::SpecConstant;
use airlift_abi::{Component, Feature, Port, Reflection, Stage, StageVariable, SystemValue, TextureKind, binding};
use ash::vk::{self, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
use rspirv::spirv::{BuiltIn, ExecutionModel};

use super::image::{Image, Part, Shape};
use super::pass::{self, Attachments, Raster};
use super::shaders::{Relayed, Sink, relay};
use super::{Descriptor, Objects, capture};
use crate::{Error, Job};

type Surfaces = BTreeMap<u32, Vec<u8>>;

/// Runs a draw with these descriptors, and gives its outputs or targets by the numbers of their surfaces.
pub(crate) fn draw(
    objects: &Objects<'_>,
    job: &Job<'_>,
    draw: &Draw,
    descriptors: Vec<(u32, Descriptor)>,
) -> Result<Surfaces, Error> {
    if let Some(flaw) = draw.flaw() {
        return Err(Error::BadJob(flaw));
    }
    let module = (job.spirv, job.plan.pipelines.first().map_or(&[][..], Vec::as_slice));
    let run = Run { objects, module, reflection: job.reflection, descriptors };
    match (draw, job.reflection.stage) {
        (Draw::Vertices(vertices), Stage::Vertex) => run.vertices(vertices),
        (Draw::Fragments(fragments), Stage::Fragment) => run.fragments(fragments),
        (_, stage) => Err(Error::BadJob(format!("the draw is not for the {stage:?} stage"))),
    }
}

/// One vertex after another, each with its bytes of every column. A column that is too short gives zeros.
pub(super) fn interleave(columns: &[&[u8]], count: usize) -> Vec<u8> {
    let cell = |column: &[u8], vertex: usize| column.as_chunks().0.get(vertex).copied().unwrap_or([0; VERTEX_BYTES]);
    (0..count).flat_map(|vertex| columns.iter().flat_map(move |column| cell(column, vertex))).collect()
}

/// The location and class of each attribute of a vertex module.
pub(super) fn attributes(reflection: &Reflection) -> Vec<(u32, Component)> {
    let attribute = |it: &StageVariable| if let Port::Attribute(n) = it.port { Some((n, it.component)) } else { None };
    reflection.inputs.iter().filter_map(attribute).collect::<BTreeMap<_, _>>().into_iter().collect()
}

struct Run<'a> {
    objects: &'a Objects<'a>,
    module: pass::Stage<'a>,
    reflection: &'a Reflection,
    descriptors: Vec<(u32, Descriptor)>,
}

impl Run<'_> {
    fn need(&self, feature: Feature) -> Result<(), Error> {
        if self.objects.device.capabilities.profile.has(feature) { Ok(()) } else { Err(Error::MissingFeature(feature)) }
    }

    fn vertices(mut self, draw: &Vertices) -> Result<Surfaces, Error> {
        self.need(Feature::VertexPipelineStoresAndAtomics)?;
        let (objects, outputs, attributes) = (self.objects, &self.reflection.outputs, attributes(self.reflection));
        let record = 4 * outputs.iter().map(|output| output.components as usize).sum::<usize>().max(1);
        let total = (draw.count * draw.instances) as usize;
        let records = objects.buffer(&vec![0xa5; record * total], vk::BufferUsageFlags::STORAGE_BUFFER)?;
        self.descriptors.push((capture::BINDING, Descriptor::Buffer(records.whole())));
        let bound = objects.bind(&[(vk::ShaderStageFlags::VERTEX, &self.descriptors)])?;

        let column = |(index, _): &(u32, _)| draw.attributes.get(index).map_or(&[][..], Vec::as_slice);
        let mut bytes = vec![0; draw.base_vertex as usize * attributes.len() * VERTEX_BYTES];
        bytes.extend(interleave(&attributes.iter().map(column).collect::<Vec<_>>(), draw.count as usize));
        let vertices = objects.buffer(&bytes, vk::BufferUsageFlags::VERTEX_BUFFER)?.raw;
        let attachments = Attachments { size: [1, 1], layers: 0..1, ..Attachments::default() };
        let (pass, spirv) = (objects.pass(&attachments)?, capture::capturing(self.module.0, outputs, draw)?);
        // A scene uses the other answer to Metal's clip space, the negative viewport.
        let constants = [self.module.1, &[(SpecConstant::NegateY.id(), 1)]].concat();
        let pipeline = objects.pipeline(&pass, &bound, &Raster::new((&spirv, &constants), None, &attributes))?;
        // SAFETY: the pass is running, and the buffer reaches the last vertex.
        objects.render(&pass, (pipeline, &bound, vertices), |raw, commands| unsafe {
            raw.cmd_draw(commands, draw.count, draw.instances, draw.base_vertex, draw.base_instance);
        })?;

        let (records, mut start) = (objects.read(records)?, 0);
        let surface = |output: &StageVariable| {
            let part = start..start + 4 * output.components as usize;
            start = part.end;
            let mut bytes: Vec<u8> = records.chunks(record).flat_map(|it| &it[part.clone()]).copied().collect();
            if output.port == Port::System(SystemValue::Position) {
                // Back into Metal's clip space, by the sign bit of y.
                bytes.iter_mut().skip(7).step_by(16).for_each(|byte| *byte ^= 0x80);
            }
            (Surface::Output(output.position).number(), bytes)
        };
        Ok(outputs.iter().map(surface).collect())
    }

    /// What the runner's vertex module passes on, each with its bytes for the corners.
    fn corners(&self, draw: &Fragments) -> Result<Vec<(Relayed, Vec<u8>)>, Error> {
        let clip = |&[x, y, z, w]: &[f32; 4]| {
            let [x, y] = [x, y].map(|pixels| 2.0 * pixels / Fragments::VIEWPORT - 1.0);
            [x * w, y * w, z * w, w].map(f32::to_le_bytes)
        };
        let each = |word: u32| word.to_le_bytes().repeat(4 * draw.corners.len());
        let scalar = |builtin, component, word| ((Sink::BuiltIn(builtin), component, 1), each(word));
        let mut columns = vec![(
            (Sink::BuiltIn(BuiltIn::Position), Component::Float, 4),
            draw.corners.iter().flat_map(clip).flatten().collect(),
        )];
        if draw.corners.len() == 1 {
            columns.push(scalar(BuiltIn::PointSize, Component::Float, draw.point_size.to_bits()));
        }
        for input in &self.reflection.inputs {
            match &input.port {
                Port::Varying { link, location, .. } => {
                    let relayed = (Sink::Location(*location), input.component, input.components);
                    columns.push((relayed, draw.varyings.get(link).cloned().unwrap_or_default()));
                }
                Port::System(SystemValue::RenderTargetArrayIndex) => {
                    self.need(Feature::ShaderOutputLayer)?;
                    columns.push(scalar(BuiltIn::Layer, Component::Uint, draw.layer));
                }
                Port::System(SystemValue::ViewportArrayIndex) => {
                    self.need(Feature::ShaderOutputViewportIndex)?;
                    columns.push(scalar(BuiltIn::ViewportIndex, Component::Uint, draw.viewport));
                }
                _ => {}
            }
        }
        Ok(columns)
    }

    fn target(&self, draw: &Fragments, target: &Target, layers: u32) -> Result<Image, Error> {
        let kind = if draw.multisample { TextureKind::D2MultisampleArray } else { TextureKind::D2Array };
        let (size, levels) = ([draw.size[0], draw.size[1], layers], vec![target.bytes.repeat(layers as usize)]);
        let texture = Texture { kind, format: target.format, size, levels };
        if draw.multisample {
            return self.objects.multisampled(&texture, Usage::SAMPLED);
        }
        let image = self.objects.image(Shape::of(&texture), Usage::COLOR_ATTACHMENT | Usage::INPUT_ATTACHMENT)?;
        self.objects.upload(image, &image.level(0), &texture.levels[0])?;
        Ok(image)
    }

    fn depth_stencil(&self, draw: &Fragments, layers: u32) -> Result<Image, Error> {
        let shape = match draw.stencil {
            true => Shape::flat(vk::Format::D32_SFLOAT_S8_UINT, Aspect::DEPTH | Aspect::STENCIL, draw.size, layers),
            false => Shape::flat(vk::Format::D32_SFLOAT, Aspect::DEPTH, draw.size, layers),
        };
        let image = self.objects.image(shape, Usage::DEPTH_STENCIL_ATTACHMENT)?;
        for (aspect, clear) in [(Aspect::DEPTH, &1f32.to_le_bytes()[..]), (Aspect::STENCIL, &[0])] {
            if shape.aspects.contains(aspect) {
                let bytes = clear.repeat(draw.area() * layers as usize);
                self.objects.upload(image, &Part { aspect, ..image.level(0) }, &bytes)?;
            }
        }
        Ok(image)
    }

    /// Attaches each target that the module writes or fetches.
    fn attach(&mut self, draw: &Fragments, layer: u32) -> Result<Attachments, Error> {
        let (size, multisample) = (draw.size, draw.multisample);
        let mut attachments = Attachments { size, layers: 0..layer + 1, multisample, ..Attachments::default() };
        for (&index, target) in &draw.targets {
            let port = Port::Colour { index, source: 0 };
            let uses = |all: &[StageVariable]| {
                all.iter().any(|it| it.port == port && it.component == target.format.component())
            };
            let image = self.target(draw, target, layer + 1)?;
            attachments.colours.extend(uses(&self.reflection.outputs).then_some((index, image)));
            attachments.inputs.extend(uses(&self.reflection.inputs).then_some((index, image)));
        }
        for input in &self.reflection.inputs {
            let Port::Colour { index, .. } = input.port else { continue };
            let image = attachments.inputs.get(&index).filter(|_| !multisample);
            let image = image.ok_or_else(|| Error::Lacks(format!("a single-sample target {index} to fetch")))?;
            let view = self.objects.view(*image, TextureKind::D2Array, 0..1, 0..layer + 1)?;
            let descriptor = Descriptor::image(vk::DescriptorType::INPUT_ATTACHMENT, view);
            self.descriptors.push((binding::colour_input(index), descriptor));
        }
        attachments.depth_stencil =
            (draw.depth || draw.stencil).then(|| self.depth_stencil(draw, layer + 1)).transpose()?;
        Ok(attachments)
    }

    fn fragments(mut self, draw: &Fragments) -> Result<Surfaces, Error> {
        let (objects, reflection) = (self.objects, self.reflection);
        let asked =
            |value, n: u32| if reflection.inputs.iter().any(|it| it.port == Port::System(value)) { n } else { 0 };
        let layer = asked(SystemValue::RenderTargetArrayIndex, draw.layer);
        let attachments = self.attach(draw, layer)?;
        let (relayed, columns): (Vec<_>, Vec<_>) = self.corners(draw)?.into_iter().unzip();
        let corners = interleave(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>(), draw.corners.len());
        // The primitives before this one lie outside the viewport.
        let mut hidden = corners.clone();
        hidden.chunks_mut(columns.len() * VERTEX_BYTES).for_each(|it| it[..4].copy_from_slice(&4096f32.to_le_bytes()));
        let bytes = [hidden.repeat(draw.primitive as usize), corners].concat();
        let vertices = objects.buffer(&bytes, vk::BufferUsageFlags::VERTEX_BUFFER)?.raw;

        let attributes: Vec<_> = (0..columns.len() as u32).map(|location| (location, Component::Uint)).collect();
        let vertex = relay(ExecutionModel::Vertex, &relayed)?;
        let mut state = Raster::new((&vertex, &[]), Some(self.module), &attributes);
        if draw.corners.len() == 3 {
            state.topology = vk::PrimitiveTopology::TRIANGLE_LIST;
        }
        state.viewport = [Fragments::VIEWPORT; 2];
        state.viewports = asked(SystemValue::ViewportArrayIndex, draw.viewport) + 1;
        state.dual_source = reflection.outputs.iter().any(|it| it.port == Port::Colour { index: 0, source: 1 });
        let (pass, bound) =
            (objects.pass(&attachments)?, objects.bind(&[(vk::ShaderStageFlags::FRAGMENT, &self.descriptors)])?);
        let count = (draw.primitive + 1) * draw.corners.len() as u32;
        let inputs = (objects.pipeline(&pass, &bound, &state)?, &bound, vertices);
        // SAFETY: the pass is running, and the buffer has that many vertices.
        objects.render(&pass, inputs, |raw, commands| unsafe { raw.cmd_draw(commands, count, 1, 0, 0) })?;

        let (mut surfaces, part) = (Surfaces::new(), |aspect| Part { aspect, level: 0, layers: layer..layer + 1 });
        for (&index, target) in &draw.targets {
            let bytes = match attachments.colours.get(&index) {
                Some(&image) if draw.multisample => objects.samples(image, layer, target.format.component())?,
                Some(&image) => objects.download(image, &part(Aspect::COLOR), target.bytes.len())?,
                None => target.bytes.clone(),
            };
            surfaces.insert(Surface::Target(index).number(), bytes);
        }
        let planes =
            [(draw.depth, Surface::Depth, Aspect::DEPTH, 4), (draw.stencil, Surface::Stencil, Aspect::STENCIL, 1)];
        for (wanted, surface, aspect, bytes) in planes {
            let Some(image) = attachments.depth_stencil.filter(|_| wanted) else { continue };
            surfaces.insert(surface.number(), objects.download(image, &part(aspect), bytes * draw.area())?);
        }
        Ok(surfaces)
    }
}
