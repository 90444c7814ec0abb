//! Runs MLX's RMS normalisation on Vulkan with nothing but airlift and ash, and checks the result.
//!
//! ```sh
//! cargo run --example rms_norm -- "$(airdiff corpus path mlx)"
//! ```

mod vulkan;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;

use airlift::abi::{BufferRange, Grid, Launch};
use airlift::{Library, Options};

const ROWS: u32 = 3;
const COLUMNS: u32 = 333;
const EPSILON: f32 = 1e-3;
/// The largest relative error that is accepted.
const TOLERANCE: f64 = 3e-6;

/// The indices of the kernel's buffer arguments.
mod argument {
    pub const INPUT: u32 = 0;
    pub const WEIGHTS: u32 = 1;
    pub const OUTPUT: u32 = 2;
    pub const EPSILON: u32 = 3;
    pub const COLUMNS: u32 = 4;
    pub const WEIGHT_STRIDE: u32 = 5;
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: rms_norm mlx.metallib")?;
    let gpu = vulkan::Gpu::open()?;

    // Once for each function.
    let mut options = Options::default();
    options.profile = gpu.profile.clone();
    let shader = Library::from_file(File::open(path)?)?.translate("rmsfloat32", &options)?;

    // What a Metal program would pass to `setBuffer`, by index.
    let x: Vec<f32> = (0..ROWS * COLUMNS).map(|n| (n as f32 * 0.37).sin()).collect();
    let weights: Vec<f32> = (0..COLUMNS).map(|n| 1.0 + n as f32 / 100.0).collect();
    let mut buffers = BTreeMap::from([
        (argument::INPUT, float_bytes(&x)),
        (argument::WEIGHTS, float_bytes(&weights)),
        (argument::OUTPUT, vec![0; size_of::<f32>() * x.len()]),
        (argument::EPSILON, float_bytes(&[EPSILON])),
        (argument::COLUMNS, COLUMNS.to_le_bytes().to_vec()),
        (argument::WEIGHT_STRIDE, 1u32.to_le_bytes().to_vec()),
    ]);

    // Once for each launch. A threadgroup takes a row, and a thread four of its values.
    let threads = COLUMNS.div_ceil(4).next_multiple_of(32);
    let mut launch = Launch::new(Grid::Threads([ROWS * threads, 1, 1]), [threads, 1, 1]);
    for (&index, bytes) in &buffers {
        launch.buffers.insert(index, BufferRange { offset: 0, length: bytes.len() as u64 });
    }
    let plan = shader.reflection.plan(&launch, &gpu.profile.limits)?;
    gpu.run(&shader, &plan, &mut buffers)?;

    let (words, _) = buffers[&argument::OUTPUT].as_chunks();
    let mut right = 0;
    for (&word, expected) in words.iter().zip(rms_norm_on_cpu(&x, &weights)) {
        let actual = f64::from(f32::from_le_bytes(word));
        if (actual - expected).abs() <= TOLERANCE * expected.abs() {
            right += 1;
        }
    }
    println!("{}, {}: {right} of {} values agree with the CPU", gpu.profile.name, shader.reflection.tier, x.len());
    if right == x.len() { Ok(()) } else { Err("the result is wrong".into()) }
}

fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Divides each row by its root mean square, and multiplies each column by its weight.
fn rms_norm_on_cpu(x: &[f32], weights: &[f32]) -> Vec<f64> {
    let mut result = Vec::new();
    for row in x.chunks(COLUMNS as usize) {
        let mean_square = row.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>() / f64::from(COLUMNS);
        let scale = (mean_square + f64::from(EPSILON)).sqrt().recip();
        for (&value, &weight) in row.iter().zip(weights) {
            result.push(f64::from(value) * scale * f64::from(weight));
        }
    }
    result
}
