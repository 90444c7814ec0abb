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
    let bytes = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let mut buffers = BTreeMap::from([
        (0, bytes(&x)),
        (1, bytes(&weights)),
        (2, vec![0; 4 * x.len()]),
        (3, bytes(&[EPSILON])),
        (4, COLUMNS.to_le_bytes().to_vec()),
        (5, 1u32.to_le_bytes().to_vec()),
    ]);

    // Once for each launch. A threadgroup takes a row, and a thread four of its values.
    let threads = COLUMNS.div_ceil(4).next_multiple_of(32);
    let mut launch = Launch::new(Grid::Threads([ROWS * threads, 1, 1]), [threads, 1, 1]);
    for (&index, bytes) in &buffers {
        launch.buffers.insert(index, BufferRange { offset: 0, length: bytes.len() as u64 });
    }
    let plan = shader.reflection.plan(&launch, &gpu.profile.limits)?;
    gpu.run(&shader, &plan, &mut buffers)?;

    let got = buffers[&2].as_chunks().0.iter().map(|&word| f32::from_le_bytes(word));
    let want = x.chunks(COLUMNS as usize).flat_map(|row| {
        let mean_square = row.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>() / f64::from(COLUMNS);
        let scale = (mean_square + f64::from(EPSILON)).sqrt().recip();
        row.iter().zip(&weights).map(move |(&value, &weight)| f64::from(value) * scale * f64::from(weight))
    });
    let right = got.zip(want).filter(|&(got, want)| (f64::from(got) - want).abs() <= 3e-6 * want.abs()).count();
    println!("{}, {}: {right} of {} values agree with the CPU", gpu.profile.name, shader.reflection.tier, x.len());
    if right == x.len() { Ok(()) } else { Err("the result is wrong".into()) }
}
