//! The cube's shaders, twice: as AIR for the translator, and as SPIR-V that glslang made from GLSL.

use std::path::Path;

use airlift_abi::{
    AddressMode, BufferArgument, Bundle, Calls, Component, Filter, Flow, ImageBinding, Memory, Port, Reflection,
    SamplerBinding, SamplerSource, SamplerState, Simd, Stage, StageVariable, Tier,
};

use crate::Error;

/// The cube's shaders in AIR.
pub const SOURCE: &str = include_str!("../shaders/cube.ll");
/// The vertex and the fragment function in [`SOURCE`].
pub const FUNCTIONS: [&str; 2] = ["cube_vertex", "cube_fragment"];

/// A SPIR-V module and its interface.
pub(crate) struct Shader {
    pub spirv: Vec<u32>,
    pub reflection: Reflection,
}

/// The two modules of a pipeline.
pub(crate) struct Shaders {
    pub vertex: Shader,
    pub fragment: Shader,
}

impl Shaders {
    /// Loads the translated functions from a bundle, and links them.
    pub(crate) fn translated(bundle: &Path) -> Result<Self, Error> {
        let bundle = Bundle::open(bundle)?;
        let load = |name| bundle.load(name).map(|(spirv, reflection)| Shader { spirv, reflection });
        let [vertex_name, fragment_name] = FUNCTIONS;
        let vertex = load(vertex_name)?;
        let mut fragment = load(fragment_name)?;
        fragment.spirv = airlift_abi::link(&vertex.reflection, &fragment.reflection, &fragment.spirv)?;
        Ok(Self { vertex, fragment })
    }

    /// The modules that glslang made, and their interfaces as the GLSL declares them.
    pub(crate) fn reference() -> Self {
        let mut vertex = Shader::from_glslang(Stage::Vertex, include_bytes!("../shaders/reference.vert.spv"));
        // The uniforms and the texture both have Metal index 0, which is the default.
        vertex.reflection.buffers.push(BufferArgument::default());
        for index in 0..3 {
            vertex.reflection.inputs.push(StageVariable::new(Port::Attribute(index), Component::Float, 4));
        }

        let mut fragment = Shader::from_glslang(Stage::Fragment, include_bytes!("../shaders/reference.frag.spv"));
        fragment.reflection.images.push(ImageBinding::default());
        fragment.reflection.samplers.push(trilinear_sampler());
        Self { vertex, fragment }
    }
}

impl Shader {
    /// A module whose interface is still empty.
    fn from_glslang(stage: Stage, bytes: &[u8]) -> Self {
        let (words, _) = bytes.as_chunks();
        // Nothing was translated, but every reflection has a tier.
        let tier = Tier::new(Calls::Inline, Memory::Typed, Flow::Direct, Simd::Native);
        Self {
            spirv: words.iter().copied().map(u32::from_le_bytes).collect(),
            reflection: Reflection::new("main", stage, tier),
        }
    }
}

/// The sampler that the AIR has as a `constexpr sampler`.
fn trilinear_sampler() -> SamplerBinding {
    let mut state = SamplerState::default();
    state.min = Filter::Linear;
    state.mag = Filter::Linear;
    state.mip = Some(Filter::Linear);
    state.address = [AddressMode::Repeat; 3];
    let mut sampler = SamplerBinding::default();
    sampler.binding = 1;
    sampler.source = SamplerSource::Constant(state);
    sampler
}
