//! Draws one side of a run, as an application would: from files, with no translator.

use std::collections::BTreeMap;

use airdiff_vulkan::{Device, Frame, Runner, Scene};

use crate::run::{Finished, write_json};
use crate::shaders::Shaders;
use crate::{Capture, Error, Run, Side, scene};

/// Draws every frame, writes the captures, and last of all notes that the device was torn down cleanly.
pub fn play(run: &Run, side: Side) -> Result<(), Error> {
    run.claim_side(side)?;
    let Shaders { vertex, fragment } = match side {
        Side::Translated => Shaders::translated(&run.bundle())?,
        Side::Reference => Shaders::reference(),
    };
    let scene = Scene {
        size: run.size,
        vertex: (&vertex.spirv, &vertex.reflection),
        fragment: (&fragment.spirv, &fragment.reflection),
        vertices: &scene::vertices(),
        textures: &[(0, scene::texture())].into(),
        samplers: &BTreeMap::new(),
        background: scene::BACKGROUND,
    };
    let captured = run.captured();
    let frame = |number: u32| Frame {
        uniforms: scene::uniforms(f64::from(number) / f64::from(run.frames), run.size),
        capture: captured.contains(&number),
    };
    let frames: Vec<Frame> = (0..run.frames).map(frame).collect();

    let device = Device::open(&run.device)?;
    let pictures = device.animate(&scene, &frames)?;
    let listing = device.description().listing.clone();
    device.close()?;

    for (&frame, rgba) in captured.iter().zip(pictures) {
        let (pixels, _) = rgba.as_chunks();
        let pixels = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        Capture { label: run.label(side, frame), size: run.size, pixels }.write(&run.picture(side, frame))?;
    }
    let device = format!("{}, {}", listing.name, listing.driver);
    write_json(&run.finished(side), &Finished { token: run.token.clone(), frames: run.frames, device })
}

/// Takes back a side's note that it finished.
pub fn retract(run: &Run, side: Side) {
    // There is usually no note, since the side failed before it wrote one.
    let _ = std::fs::remove_file(run.finished(side));
}
