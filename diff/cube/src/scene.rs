//! The cube, its skin and its motion, which both sides share.

use std::f64::consts::TAU;

use airdiff_case::{Channels, Encoding, PixelFormat, Texture, Vertices};
use airlift_abi::TextureKind;

pub(crate) const BACKGROUND: [f32; 4] = [0.08, 0.09, 0.12, 1.0];
const SKIN_SIZE: u32 = 512;

type Vector = [f64; 3];

fn bytes(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = u8> {
    values.into_iter().flat_map(|value| (value as f32).to_le_bytes())
}

/// The position, normal and texture coordinate of each corner. No face is culled, so only the depth
/// test hides those behind.
pub(crate) fn vertices() -> Vertices {
    let mut vertices = Vertices::new(36);
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        for [u, v] in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]] {
            let (mut position, mut normal) = ([0.0; 4], [0.0; 4]);
            (position[axis], normal[axis]) = (side, side);
            (position[(axis + 1) % 3], position[(axis + 2) % 3]) = (2.0 * u - 1.0, 2.0 * v - 1.0);
            // Faces repeat the skin once, twice and three times, so that each is sampled at other levels.
            let uv = [u, v, 0.0, 0.0].map(|it| it * (axis + 1) as f64);
            for (index, values) in (0..).zip([position, normal, uv]) {
                vertices.attributes.entry(index).or_default().extend(bytes(values));
            }
        }
    }
    vertices
}

/// A chequered gradient that no turn or mirror maps onto itself, with every level.
pub(crate) fn skin() -> Texture {
    let level = |level: u32| {
        let size = SKIN_SIZE >> level;
        let texel = move |n: u32| {
            let [x, y] = [n % size, n / size].map(|at| (at << level) * 256 / SKIN_SIZE);
            let light = (x / 32 + y / 32) % 2 == 0 || size < 8;
            [64 + x * 3 / 4, 64 + y * 3 / 4, 255 - (x + y) / 4].map(|it| if light { it } else { it / 3 } as u8)
        };
        (0..size * size).map(texel).flat_map(|[r, g, b]| [r, g, b, 255]).collect()
    };
    let format = PixelFormat { channels: Channels::Rgba, width: 1, encoding: Encoding::Unorm };
    let levels = (0..=SKIN_SIZE.ilog2()).map(level).collect();
    Texture { kind: TextureKind::D2, format, size: [SKIN_SIZE, SKIN_SIZE, 1], levels }
}

/// The transform into Metal's clip space, and the light in the cube's own axes, at `time` from 0 to 1.
pub(crate) fn uniforms(time: f64, [width, height]: [u32; 2]) -> Vec<u8> {
    let [(yaw_sin, yaw_cos), (tilt_sin, tilt_cos)] =
        [0.1 + 0.93 * time, 0.07 + 0.41 * time].map(|it| (TAU * it).sin_cos());
    let turned = |[x, y, z]: Vector| {
        let [x, z] = [yaw_cos * x + yaw_sin * z, yaw_cos * z - yaw_sin * x];
        [x, tilt_cos * y - tilt_sin * z, tilt_sin * y + tilt_cos * z]
    };
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(turned);
    let (zoom, distance, near, far) = (2.4, 5.0, 1.0, 10.0);
    let project = |[x, y, z]: Vector, w: f64| {
        [x * zoom * f64::from(height) / f64::from(width), y * zoom, (z - near * w) * far / (far - near), z]
    };
    let columns = axes.map(|axis| project(axis, 0.0)).into_iter().chain([project([0.0, 0.0, distance], 1.0)]);
    let light = axes.map(|[x, y, z]| 0.36 * x + 0.48 * y - 0.8 * z);
    bytes(columns.flatten().chain(light).chain([0.0])).collect()
}
