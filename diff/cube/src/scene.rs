//! The cube, its texture and its motion, which both sides share.

use std::f64::consts::TAU;

use airdiff_case::{Channels, Encoding, PixelFormat, Texture, Vertices};
use airlift_abi::TextureKind;

pub(crate) const BACKGROUND: [f32; 4] = [0.08, 0.09, 0.12, 1.0];
const TEXTURE_SIZE: u32 = 512;
/// The squares on each axis of the texture's chequerboard.
const SQUARES: u32 = 8;
/// The corners of the two triangles of a face, by their place in it.
const FACE: [[f64; 2]; 6] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];

// The camera looks along z at the centre of the cube.
const FOCAL_LENGTH: f64 = 2.4;
const DISTANCE: f64 = 5.0;
const NEAR: f64 = 1.0;
const FAR: f64 = 10.0;
/// The unit vector towards the light.
const LIGHT: Vector = [0.36, 0.48, -0.8];

type Vector = [f64; 3];

/// The bytes of the values as floats.
fn bytes(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = u8> {
    values.into_iter().flat_map(|value| (value as f32).to_le_bytes())
}

/// The position, normal and texture coordinate of each corner. No face is culled, so only the depth
/// test hides those behind.
pub(crate) fn vertices() -> Vertices {
    let mut vertices = Vertices::new(6 * FACE.len() as u32);
    for axis in 0..3 {
        for side in [-1.0, 1.0] {
            for corner in FACE {
                for (index, values) in (0..).zip(attributes(axis, side, corner)) {
                    vertices.attributes.entry(index).or_default().extend(bytes(values));
                }
            }
        }
    }
    vertices
}

/// The attributes of a corner of the face that lies at `side` on `axis`.
fn attributes(axis: usize, side: f64, [u, v]: [f64; 2]) -> [[f64; 4]; 3] {
    let mut position = [0.0; 4];
    position[axis] = side;
    position[(axis + 1) % 3] = 2.0 * u - 1.0;
    position[(axis + 2) % 3] = 2.0 * v - 1.0;
    let mut normal = [0.0; 4];
    normal[axis] = side;
    // Faces repeat the texture once, twice and three times, so that each is sampled at other levels.
    let repeats = (axis + 1) as f64;
    [position, normal, [u * repeats, v * repeats, 0.0, 0.0]]
}

/// A chequered gradient that no turn or mirror maps onto itself, with every level.
pub(crate) fn texture() -> Texture {
    let format = PixelFormat { channels: Channels::Rgba, width: 1, encoding: Encoding::Unorm };
    let levels = (0..=TEXTURE_SIZE.ilog2()).map(|level| texels(TEXTURE_SIZE >> level)).collect();
    Texture { kind: TextureKind::D2, format, size: [TEXTURE_SIZE, TEXTURE_SIZE, 1], levels }
}

/// The level that has `size` texels on each axis.
fn texels(size: u32) -> Vec<u8> {
    let mut texels = Vec::new();
    for row in 0..size {
        for column in 0..size {
            // A level with fewer texels than squares has the gradient alone.
            let is_dark = size >= SQUARES && (column * SQUARES / size + row * SQUARES / size) % 2 == 1;
            let x = column * 256 / size;
            let y = row * 256 / size;
            let light = [64 + x * 3 / 4, 64 + y * 3 / 4, 255 - (x + y) / 4];
            let colour = if is_dark { light.map(|channel| channel / 3) } else { light };
            texels.extend(colour.map(|channel| channel as u8));
            texels.push(u8::MAX);
        }
    }
    texels
}

/// The transform into Metal's clip space, and the light in the cube's own axes, at `time` from 0 to 1.
pub(crate) fn uniforms(time: f64, size: [u32; 2]) -> Vec<u8> {
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|axis| turned(axis, time));
    let mut values = Vec::new();
    // The columns of a transform are what it makes of the three axes and of the origin.
    for axis in axes {
        values.extend(projected(axis, 0.0, size));
    }
    values.extend(projected([0.0, 0.0, DISTANCE], 1.0, size));
    for [x, y, z] in axes {
        values.push(LIGHT[0] * x + LIGHT[1] * y + LIGHT[2] * z);
    }
    // The light is padded to four components.
    values.push(0.0);
    bytes(values).collect()
}

/// Turns a vector about y and then about x. Neither angle makes a whole turn, so no frame repeats another.
fn turned([x, y, z]: Vector, time: f64) -> Vector {
    let (yaw_sin, yaw_cos) = (TAU * (0.1 + 0.93 * time)).sin_cos();
    let (tilt_sin, tilt_cos) = (TAU * (0.07 + 0.41 * time)).sin_cos();
    let yawed_x = yaw_cos * x + yaw_sin * z;
    let yawed_z = yaw_cos * z - yaw_sin * x;
    [yawed_x, tilt_cos * y - tilt_sin * yawed_z, tilt_sin * y + tilt_cos * yawed_z]
}

/// The perspective projection of a point, whose `w` is 1, or of a direction, whose `w` is 0.
fn projected([x, y, z]: Vector, w: f64, [width, height]: [u32; 2]) -> [f64; 4] {
    let depth = (z - NEAR * w) * FAR / (FAR - NEAR);
    [x * FOCAL_LENGTH * f64::from(height) / f64::from(width), y * FOCAL_LENGTH, depth, z]
}
