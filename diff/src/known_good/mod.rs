//! Two small cases that every backend gets right, unless something is wrong with the machine.

use airdiff_case::{
    Buffer, Case, Draw, Expect, Fragments, Grid, Launch, ModuleSource, PixelFormat, Row, Surface, Target,
};
use airdiff_metal::Gpu;
use airlift_abi::Component;

use crate::{Error, Loader, Settings, Trial};

fn kernel() -> Case {
    let bytes = |words: [u32; 4]| words.map(u32::to_le_bytes).concat();
    let mut launch = Launch::new(Grid::Threadgroups([1; 3]), [4, 1, 1]);
    launch.buffers.insert(0, Buffer { bytes: bytes([2, 3, 4, 5]), ..Buffer::default() });
    let mut case = Case::new(ModuleSource::Text(include_str!("kernel.ll").to_owned()), "known_good_kernel", launch);
    case.expect.push(Expect::exactly(0, 0, bytes([4, 9, 16, 25])));
    case
}

fn draw() -> Case {
    let colour = [1.0, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat();
    let mut draw = Fragments::covering([1, 1]);
    draw.targets.insert(0, Target { format: PixelFormat::wide(Component::Float), bytes: vec![0; colour.len()] });
    let module = ModuleSource::Text(include_str!("fragment.ll").to_owned());
    let mut case = Case::new(module, "known_good_fragment", Launch::drawing(Draw::Fragments(draw)));
    case.expect.push(Expect::exactly(Surface::Target(0).number(), 0, colour));
    case
}

fn row_of(case: &Case, run: impl Fn(&Trial<'_>) -> Row) -> Result<Row, Error> {
    Ok(run(&Trial::new(&Loader::default().subject(case)?, case, &Settings::default())))
}

/// The row that a backend gives for the kernel.
pub fn kernel_row(run: impl Fn(&Trial<'_>) -> Row) -> Result<Row, Error> {
    row_of(&kernel(), run)
}

/// Its rows for the kernel and for the draw.
pub fn rows(run: impl Fn(&Trial<'_>) -> Row) -> Result<[Row; 2], Error> {
    Ok([kernel_row(&run)?, row_of(&draw(), &run)?])
}

/// What is wrong in a row, in one line.
pub fn complaint(row: &Row) -> String {
    format!("{}: {}: {}", row.entry, row.verdict, row.reason.as_deref().unwrap_or_default())
}

/// How a GPU fails either case. A refusal says nothing about its health.
pub fn examine_metal(gpu: &dyn Gpu) -> Option<String> {
    match rows(|trial| trial.on_metal(gpu).0) {
        Ok(rows) => rows.iter().find(|row| row.verdict.is_finding()).map(complaint),
        Err(error) => Some(error.to_string()),
    }
}
