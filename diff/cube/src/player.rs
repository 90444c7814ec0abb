//! Draws one side of a run, as an application would: from files, with no translator.

use std::collections::BTreeMap;

use airdiff_vulkan::{Device, Frame, Runner, Scene};
use airlift_abi::{
    AddressMode, BufferArgument, Bundle, Calls, Component, Filter, Flow, ImageBinding, Memory, Port, Reflection,
    SamplerBinding, SamplerSource, SamplerState, Simd, Stage, StageVariable, Tier,
};

use crate::run::{Finished, write_json};
use crate::{Capture, Error, FUNCTIONS, Run, Side, scene};

type Shader = (Vec<u32>, Reflection);

fn translated(run: &Run) -> Result<[Shader; 2], Error> {
    let bundle = Bundle::open(run.bundle())?;
    let (vertex, (spirv, fragment)) = (bundle.load(FUNCTIONS[0])?, bundle.load(FUNCTIONS[1])?);
    let linked = airlift_abi::link(&vertex.1, &fragment, &spirv)?;
    Ok([vertex, (linked, fragment)])
}

/// The modules that glslang made, and their interfaces as the GLSL declares them.
fn reference() -> [Shader; 2] {
    let words = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let tier = Tier::new(Calls::Inline, Memory::Typed, Flow::Direct, Simd::Native);
    let [mut vertex, mut fragment] = [Stage::Vertex, Stage::Fragment].map(|it| Reflection::new("main", it, tier));
    vertex.buffers.push(BufferArgument::default());
    vertex.inputs.extend((0..3).map(|index| StageVariable::new(Port::Attribute(index), Component::Float, 4)));
    let (mut state, mut sampler) = (SamplerState::default(), SamplerBinding::default());
    (state.min, state.mag, state.mip) = (Filter::Linear, Filter::Linear, Some(Filter::Linear));
    state.address = [AddressMode::Repeat; 3];
    (sampler.binding, sampler.source) = (1, SamplerSource::Constant(state));
    (fragment.images, fragment.samplers) = (vec![ImageBinding::default()], vec![sampler]);
    [
        (words(include_bytes!("../shaders/reference.vert.spv")), vertex),
        (words(include_bytes!("../shaders/reference.frag.spv")), fragment),
    ]
}

/// Draws every frame, writes the captures, and last of all notes that the device was torn down cleanly.
pub fn play(run: &Run, side: Side) -> Result<(), Error> {
    run.claim_side(side)?;
    let [vertex, fragment] = if side == Side::Translated { translated(run)? } else { reference() };
    let scene = Scene {
        size: run.size,
        vertex: (&vertex.0, &vertex.1),
        fragment: (&fragment.0, &fragment.1),
        vertices: &scene::vertices(),
        textures: &[(0, scene::skin())].into(),
        samplers: &BTreeMap::new(),
        background: scene::BACKGROUND,
    };
    let captured = run.captured();
    let frame = |number: u32| Frame {
        uniforms: scene::uniforms(f64::from(number) / f64::from(run.frames), run.size),
        capture: captured.contains(&number),
    };
    let device = Device::open(&run.device)?;
    let pictures = device.animate(&scene, &(0..run.frames).map(frame).collect::<Vec<_>>())?;
    let listing = device.description().listing.clone();
    device.close()?;

    for (&frame, rgba) in captured.iter().zip(pictures) {
        let pixels = rgba.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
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
