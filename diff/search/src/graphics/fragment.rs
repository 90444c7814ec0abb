//! The draw that runs a fragment function: one primitive, and the attachments that it is drawn into.

use std::collections::BTreeMap;

use airdiff_case::{Fragments, PixelFormat, Target};
use airlift_abi::{Component, SystemValue};
use airlift_air::entry::{Entry, StageRole};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::components::{texels, vertex_data};
use crate::random::Choose;

/// The corners of a triangle that covers every pixel of a 4x4 attachment, and of one whose edges cut through it.
const COVERING: [[f32; 2]; 3] = [[0.0, 0.0], [8.0, 0.0], [0.0, 8.0]];
const CUTTING: [[f32; 2]; 3] = [[0.25, 0.0625], [7.5, 0.75], [0.6875, 6.25]];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FragmentInterface {
    varyings: BTreeMap<String, Component>,
    targets: BTreeMap<u32, Component>,
    /// Those of its inputs and of its outputs.
    system_values: Vec<SystemValue>,
    /// Whether it fetches a target or blends two sources.
    reads_target: bool,
    /// Whether a varying is interpolated elsewhere than at the pixel's centre.
    interpolates_off_centre: bool,
    /// Whether it has outputs, even if function constants turn them all off.
    has_outputs: bool,
    /// Whether it takes buffers. In some versions of lavapipe the helper fragments outside a primitive cannot read
    /// those, so the primitive of such a function covers whole blocks of pixels.
    has_buffers: bool,
}

impl FragmentInterface {
    pub fn new(entry: &Entry, has_buffers: bool) -> Self {
        Self { has_outputs: !entry.outputs.is_empty(), has_buffers, ..Self::default() }
    }

    pub fn add_input(&mut self, role: &StageRole, index: u32, component: Component) {
        match role {
            StageRole::Varying { link, interpolation } => {
                self.interpolates_off_centre |= interpolation.is_centroid() || interpolation.is_per_sample();
                self.varyings.insert(link.clone(), component);
            }
            StageRole::Colour { .. } => {
                self.reads_target = true;
                self.targets.insert(index, component);
            }
            StageRole::System(value, _) => self.system_values.push(*value),
            StageRole::Attribute(_) => {}
        }
    }

    pub fn add_output(&mut self, role: &StageRole, index: u32, component: Component) {
        match role {
            StageRole::Colour { source, .. } => {
                self.reads_target |= *source > 0;
                self.targets.insert(index, component);
            }
            StageRole::System(value, _) => self.system_values.push(*value),
            StageRole::Attribute(_) | StageRole::Varying { .. } => {}
        }
    }

    fn has(&self, value: SystemValue) -> bool {
        self.system_values.contains(&value)
    }

    pub fn draw(&self, rng: &mut impl Rng) -> Fragments {
        let size = if self.has_buffers { [4, 4] } else { rng.pick([[4, 4], [6, 4], [5, 3]]) };
        let mut draw = Fragments::covering(size);
        if self.has(SystemValue::PointCoord) {
            draw.corners = vec![[2.0, 2.0, 0.5, 1.0]];
            draw.point_size = 4.0;
        } else if rng.percent(50) {
            draw.corners = self.slanted_triangle(rng);
        }

        // A depth is attached only if it is the result. Any draw writes it, so it would make a launch count as an
        // agreement even where its colours show nothing.
        draw.depth = self.has(SystemValue::Depth) || !self.has_outputs;
        draw.stencil = self.has(SystemValue::Stencil);
        let tells_samples_apart =
            self.interpolates_off_centre || self.has(SystemValue::SampleId) || self.has(SystemValue::SampleMask);
        draw.multisample = tells_samples_apart && !self.reads_target && !draw.depth && !draw.stencil;
        draw.layer = rng.random_range(0..3);
        draw.viewport = rng.random_range(0..3);
        draw.primitive = rng.random_range(0..3);

        for (link, &component) in &self.varyings {
            draw.varyings.insert(link.clone(), vertex_data(component, draw.corners.len(), rng));
        }
        for (&index, &component) in &self.targets {
            let format = PixelFormat::wide(component);
            let bytes = texels(format, draw.area() * format.bytes(), rng);
            draw.targets.insert(index, Target { format, bytes });
        }
        draw
    }

    /// A triangle whose corners differ in depth and in w, and that faces either way.
    fn slanted_triangle(&self, rng: &mut impl Rng) -> Vec<[f32; 4]> {
        let mut corners = Vec::new();
        for [x, y] in if self.has_buffers { COVERING } else { CUTTING } {
            let z = rng.random_range(1..=15) as f32 / 16.0;
            let w = rng.pick([0.5, 1.0, 2.0]);
            corners.push([x, y, z, w]);
        }
        if rng.pick([false, true]) {
            corners.swap(1, 2);
        }
        corners
    }
}
