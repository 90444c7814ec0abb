//! The textures, samplers and draw of a launch, from a seed and the function's metadata.
//!
//! Values lie where bounds stay tight: texels are of one sign and size, so that filtering them loses
//! little, and varyings mostly lie between 0 and 1, as coordinates and colours do.

use std::collections::BTreeMap;

use airdiff_case::{Channels, Draw, Encoding, Fragments, Launch, PixelFormat, Target, Texture, Vertices};
use airdiff_interp::Program;
use airlift_abi::handles::{HandleRange, STRUCTS_PER_POINTER};
use airlift_abi::{AddressMode, Border, Compare, Component, Filter, SamplerState, Stage, SystemValue, TextureKind};
use airlift_air::entry::{Access, Argument, Entry, Member, Residents, Role, StageRole, TextureType, component_of};
use half::f16;
use serde::{Deserialize, Serialize};

use crate::dice::Dice;
use crate::recipe::Recipe;

/// What a launch needs besides buffers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Scenery {
    seed: u32,
    textures: BTreeMap<u32, Wanted>,
    samplers: Vec<u32>,
    /// For a vertex or fragment function, its inputs and outputs that exist.
    stage: Option<Ports>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Wanted {
    kind: TextureKind,
    component: Component,
    depth: bool,
    /// If it is written, whether it is read too.
    access: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Ports {
    fragment: bool,
    attributes: BTreeMap<u32, Component>,
    varyings: BTreeMap<String, Component>,
    targets: BTreeMap<u32, Component>,
    values: Vec<SystemValue>,
    /// Whether it fetches a target or blends two sources, and whether its inputs differ between samples.
    reads_target: bool,
    sees_samples: bool,
    /// Whether it has outputs, even if function constants turn them all off.
    has_outputs: bool,
    /// Some versions of lavapipe read no buffer outside a primitive, so such a function gets whole blocks.
    has_buffers: bool,
}

/// Whether a function needs any scenery.
pub(crate) fn is_needed(entry: &Entry) -> bool {
    let is_handle = |input: &Argument| matches!(input.role, Role::Texture(_) | Role::Sampler(_));
    entry.stage != Stage::Kernel || entry.inputs.iter().any(is_handle) || !Residents::of(entry).members.is_empty()
}

impl Recipe {
    /// Adds what the arguments that exist under the recipe's constants need.
    pub(crate) fn add_scenery(&mut self, entry: &Entry, program: &Program, seed: u32) {
        let (mut scenery, mut ports) = (Scenery { seed, ..Scenery::default() }, Ports::default());
        let residents = Residents::of(entry);
        let mut handles = (
            HandleRange::TEXTURES.reserved(residents.textures.with_structs_per_pointer(STRUCTS_PER_POINTER)),
            HandleRange::SAMPLERS.reserved(residents.samplers.with_structs_per_pointer(STRUCTS_PER_POINTER)),
        );
        let arguments = entry.inputs.iter().map(|it| (it, false)).chain(entry.outputs.iter().map(|it| (it, true)));
        for ((argument, output), index) in arguments.zip(program.indices(&self.constants)) {
            let Some(index) = index else { continue };
            match &argument.role {
                Role::Stage(role) => ports.add(role, index, component_of(&argument.type_name), output),
                Role::Buffer(buffer) => each_handle(&buffer.members, 0, &mut |at, member, role| {
                    let handle = if matches!(role, Role::Texture(_)) { handles.0.next() } else { handles.1.next() };
                    if let Some((handle, fill)) = handle.zip(self.buffers.get_mut(&index)) {
                        scenery.add(role, &member.type_name, handle);
                        // The analysis takes a handle for the address of a buffer.
                        fill.pointers.retain(|pointer| pointer.0 != at as u64);
                        fill.words.push((at, 8, handle.into()));
                        fill.length = fill.length.max((at + 8).next_multiple_of(16));
                    }
                }),
                role @ (Role::Texture(resource) | Role::Sampler(resource)) => {
                    (0..resource.count.min(128))
                        .for_each(|n| scenery.add(role, &argument.type_name, index.saturating_add(n)));
                }
                _ => {}
            }
        }
        (ports.fragment, ports.has_outputs) = (entry.stage == Stage::Fragment, !entry.outputs.is_empty());
        ports.has_buffers = !self.buffers.is_empty();
        scenery.stage = (entry.stage != Stage::Kernel).then_some(ports);
        self.scenery = Some(scenery);
    }
}

/// Visits each texture and sampler in an argument buffer, with its offset.
fn each_handle(members: &[Member], start: usize, visit: &mut impl FnMut(usize, &Member, &Role)) {
    for member in members {
        for at in (0..member.array_length.clamp(1, 16))
            .map(|n| start + member.offset as usize + n as usize * member.size as usize)
        {
            match member.resource.as_deref() {
                Some(role @ (Role::Texture(resource) | Role::Sampler(resource))) => {
                    (0..resource.count.min(128) as usize).for_each(|n| visit(at + 8 * n, member, role));
                }
                _ if member.array_length <= 1 || start == 0 => each_handle(&member.members, at, visit),
                _ => {}
            }
        }
    }
}

impl Scenery {
    fn add(&mut self, role: &Role, type_name: &str, index: u32) {
        match (role, TextureType::parse(type_name)) {
            (Role::Texture(resource), Some(TextureType { kind, depth, component })) => {
                let written = matches!(resource.access, Access::Write | Access::ReadWrite);
                let access = written.then_some(resource.access == Access::ReadWrite);
                self.textures.insert(index, Wanted { kind, component, depth, access });
            }
            (Role::Sampler(_), _) => self.samplers.push(index),
            _ => {}
        }
    }

    pub fn fill(&self, launch: &mut Launch) {
        let dice = Dice::new(self.seed.into());
        let (size, mipmapped) = (dice.pick([[8, 8], [8, 8], [16, 8], [5, 7], [12, 10]]), dice.chance(60));
        launch
            .textures
            .extend(self.textures.iter().map(|(&index, wanted)| (index, wanted.texture(&dice, size, mipmapped))));
        let filters = self.textures.values().all(|wanted| wanted.component == Component::Float && !wanted.depth);
        launch.samplers.extend(self.samplers.iter().map(|&index| (index, sampler(&dice, filters))));
        if let Some(ports) = &self.stage {
            let draw = if ports.fragment {
                Draw::Fragments(ports.fragments(&dice))
            } else {
                Draw::Vertices(ports.vertices(&dice))
            };
            let drawing = Launch::drawing(draw);
            (launch.grid, launch.threads_per_threadgroup) = (drawing.grid, drawing.threads_per_threadgroup);
            launch.draw = drawing.draw;
        }
    }
}

impl Wanted {
    fn texture(self, dice: &Dice, [width, height]: [u32; 2], mipmapped: bool) -> Texture {
        let (kind, wide) = (self.kind, PixelFormat::wide(self.component));
        let format = match (self.access, self.component) {
            _ if self.depth => PixelFormat::DEPTH,
            // Every device can both read and write one 32-bit channel.
            (Some(true), _) => PixelFormat { channels: Channels::R, ..wide },
            _ if kind.is_multisample() || dice.chance(55) => wide,
            (None, Component::Float) if kind != TextureKind::Buffer => dice.pick([
                PixelFormat { width: 2, ..wide },
                PixelFormat { channels: Channels::Rg, ..wide },
                PixelFormat { width: 1, encoding: Encoding::Unorm, ..wide },
                PixelFormat { channels: Channels::Bgra, width: 1, encoding: Encoding::Unorm },
            ]),
            _ => PixelFormat { width: 2, ..wide },
        };
        let height = [1, if kind.is_cube() { width } else { height }, height][kind.axes() - 1];
        let third = if kind.is_array() || kind == TextureKind::D3 { 4 } else { 1 };
        let mut texture = Texture { kind, format, size: [width, height, third], levels: Vec::new() };
        let levels = if mipmapped && self.access.is_none() { texture.max_levels() } else { 1 };
        texture.levels = (0..levels).map(|level| texels(dice, format, texture.level_bytes(level))).collect();
        texture
    }
}

/// Floats from 0.5 to 1, or small integers.
fn texels(dice: &Dice, format: PixelFormat, length: usize) -> Vec<u8> {
    let width = usize::from(format.width);
    let channel = |_| {
        let value = dice.between(128, 255);
        let bits = match (format.encoding, width) {
            (Encoding::Float, 4) => (value as f32 / 256.0).to_bits().into(),
            (Encoding::Float, _) => f16::from_f32(value as f32 / 256.0).to_bits().into(),
            (Encoding::Sint, _) => value - 192,
            _ => value,
        };
        bits.to_le_bytes().into_iter().take(width)
    };
    (0..length / width).flat_map(channel).collect()
}

fn sampler(dice: &Dice, filters: bool) -> SamplerState {
    fn any<T: Copy>(dice: &Dice, names: &[(&str, T)]) -> T {
        names[dice.below(names.len())].1
    }
    let filter = || if filters { any(dice, Filter::NAMES) } else { Filter::Nearest };
    let mut state = SamplerState::default();
    (state.min, state.mag, state.mip) = (filter(), filter(), dice.chance(60).then(filter));
    state.address = [(); 3].map(|()| any(dice, AddressMode::NAMES));
    state.compare = dice.pick([Compare::Less, Compare::LessEqual, Compare::Greater, Compare::GreaterEqual]);
    // Vulkan has one border colour for all axes.
    if !state.address.contains(&AddressMode::ClampToZero) {
        state.border = any(dice, Border::NAMES);
    }
    state
}

/// Four components for each of `count` vertices.
fn components(dice: &Dice, component: Component, count: usize) -> Vec<u8> {
    let (least, most) = dice.pick([(5, 250), (5, 250), (5, 250), (-200, 500), (200, 1500)]);
    let word = |_| match component {
        Component::Float => (dice.between(least, most) as f32 / 255.0).to_le_bytes(),
        _ => (dice.below(4) as u32).to_le_bytes(),
    };
    (0..4 * count).flat_map(word).collect()
}

impl Ports {
    fn add(&mut self, role: &StageRole, index: u32, component: Component, output: bool) {
        match role {
            StageRole::Attribute(_) => _ = self.attributes.insert(index, component),
            StageRole::Varying { link, interpolation } if !output => {
                self.sees_samples |= interpolation.is_centroid() || interpolation.is_per_sample();
                self.varyings.insert(link.clone(), component);
            }
            StageRole::Varying { .. } => {}
            StageRole::Colour { source, .. } => {
                self.reads_target |= !output || *source > 0;
                self.targets.insert(index, component);
            }
            StageRole::System(value, _) => {
                self.sees_samples |= matches!(value, SystemValue::SampleId | SystemValue::SampleMask);
                self.values.push(*value);
            }
        }
    }

    fn vertices(&self, dice: &Dice) -> Vertices {
        let mut draw = Vertices::new(dice.pick([3, 4, 6, 35]));
        let has = |value| self.values.contains(&value);
        if has(SystemValue::InstanceId) || has(SystemValue::BaseInstance) {
            (draw.instances, draw.base_instance) = (2, dice.pick([0, 3]));
        }
        draw.base_vertex = if has(SystemValue::BaseVertex) || dice.chance(20) { 2 } else { 0 };
        let attribute = |(&index, &component)| (index, components(dice, component, draw.count as usize));
        Vertices { attributes: self.attributes.iter().map(attribute).collect(), ..draw }
    }

    fn fragments(&self, dice: &Dice) -> Fragments {
        let size = if self.has_buffers { [4, 4] } else { dice.pick([[4, 4], [6, 4], [5, 3]]) };
        let (mut draw, has) = (Fragments::covering(size), |value| self.values.contains(&value));
        if has(SystemValue::PointCoord) {
            (draw.corners, draw.point_size) = (vec![[2.0, 2.0, 0.5, 1.0]], 4.0);
        } else if dice.chance(50) {
            let corner = |[x, y]: [f32; 2]| [x, y, dice.between(1, 15) as f32 / 16.0, dice.pick([0.5, 1.0, 2.0])];
            let places = [[[0.25, 0.0625], [7.5, 0.75], [0.6875, 6.25]], [[0.0, 0.0], [8.0, 0.0], [0.0, 8.0]]];
            draw.corners = places[usize::from(self.has_buffers)].map(corner).to_vec();
            draw.corners.swap(1, dice.pick([1, 2]));
        }
        // A depth is attached only if it is the result: it would make a launch whose colours say nothing agree.
        (draw.depth, draw.stencil) = (has(SystemValue::Depth), has(SystemValue::Stencil));
        draw.depth |= !self.has_outputs;
        draw.multisample = self.sees_samples && !self.reads_target && !draw.depth && !draw.stencil;
        (draw.layer, draw.viewport, draw.primitive) =
            (dice.below(3) as u32, dice.below(3) as u32, dice.below(3) as u32);
        let corners = draw.corners.len();
        draw.varyings.extend(self.varyings.iter().map(|(link, &it)| (link.clone(), components(dice, it, corners))));
        for (&index, &component) in &self.targets {
            let format = PixelFormat::wide(component);
            draw.targets.insert(index, Target { format, bytes: texels(dice, format, draw.area() * format.bytes()) });
        }
        draw
    }
}
