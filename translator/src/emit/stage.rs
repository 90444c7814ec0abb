//! The interface variables and execution modes of vertex and fragment functions.

use airlift_abi::{Component, Feature, Interpolation, Port, Stage, StageVariable, SystemValue, binding};
use airlift_air::entry::Promise;
use rspirv::spirv::{
    BuiltIn, Capability, Decoration, Dim, ExecutionMode, ImageFormat, ImageOperands, Op, StorageClass, Word,
};

use super::Emitter;
use super::function::Body;
use super::images::scalar;
use super::module::{Type, ids};
use crate::lir::{GraphicsOp, Ty};

/// The built-in of a system value, and the capability and feature that it takes.
fn builtin(value: SystemValue, stage: Stage) -> (BuiltIn, Option<(Capability, Feature)>) {
    let base = Some((Capability::DrawParameters, Feature::ShaderDrawParameters));
    match value {
        SystemValue::VertexId => (BuiltIn::VertexIndex, None),
        SystemValue::InstanceId => (BuiltIn::InstanceIndex, None),
        SystemValue::BaseVertex => (BuiltIn::BaseVertex, base),
        SystemValue::BaseInstance => (BuiltIn::BaseInstance, base),
        SystemValue::Position if stage == Stage::Vertex => (BuiltIn::Position, None),
        SystemValue::Position => (BuiltIn::FragCoord, None),
        SystemValue::PointSize => (BuiltIn::PointSize, None),
        SystemValue::ClipDistance => {
            (BuiltIn::ClipDistance, Some((Capability::ClipDistance, Feature::ShaderClipDistance)))
        }
        SystemValue::RenderTargetArrayIndex => {
            (BuiltIn::Layer, Some((Capability::ShaderLayer, Feature::ShaderOutputLayer)))
        }
        SystemValue::ViewportArrayIndex => {
            (BuiltIn::ViewportIndex, Some((Capability::ShaderViewportIndex, Feature::ShaderOutputViewportIndex)))
        }
        SystemValue::FrontFacing => (BuiltIn::FrontFacing, None),
        SystemValue::PointCoord => (BuiltIn::PointCoord, None),
        SystemValue::PrimitiveId => (BuiltIn::PrimitiveId, Some((Capability::Geometry, Feature::GeometryShader))),
        SystemValue::SampleId => (BuiltIn::SampleId, Some((Capability::SampleRateShading, Feature::SampleRateShading))),
        SystemValue::SampleMask => (BuiltIn::SampleMask, None),
        SystemValue::Depth => (BuiltIn::FragDepth, None),
        _ => (BuiltIn::FragStencilRefEXT, Some((Capability::StencilExportEXT, Feature::ShaderStencilExport))),
    }
}

fn is_array(variable: &StageVariable) -> bool {
    matches!(variable.port, Port::System(SystemValue::ClipDistance | SystemValue::SampleMask))
}

impl Emitter<'_> {
    /// Declares the whole interface, since even an input that is never read may ask for a run at each sample.
    pub(super) fn stage(&mut self, entry: Word) {
        let (interface, stage) = (self.target.interface, self.target.stage);
        interface.inputs.iter().for_each(|input| _ = self.port(StorageClass::Input, input));
        interface.outputs.iter().for_each(|output| _ = self.port(StorageClass::Output, output));
        let writes_buffers =
            self.target.layout.usage.iter().any(|(object, it)| it.written && self.target.objects.is_buffer(object));
        if writes_buffers || self.descriptors.writes {
            let vertex = stage == Stage::Vertex;
            self.m.feature(if vertex {
                Feature::VertexPipelineStoresAndAtomics
            } else {
                Feature::FragmentStoresAndAtomics
            });
        }
        let writes_depth = interface.outputs.iter().any(|output| output.port == Port::System(SystemValue::Depth));
        let writes_stencil = interface.outputs.iter().any(|output| output.port == Port::System(SystemValue::Stencil));
        for (applies, mode) in [
            (stage == Stage::Fragment, ExecutionMode::OriginUpperLeft),
            (interface.early_tests, ExecutionMode::EarlyFragmentTests),
            (writes_depth, ExecutionMode::DepthReplacing),
            (writes_depth && interface.promises.contains(&Promise::Greater), ExecutionMode::DepthGreater),
            (writes_depth && interface.promises.contains(&Promise::Less), ExecutionMode::DepthLess),
            (writes_stencil, ExecutionMode::StencilRefReplacingEXT),
        ] {
            if applies {
                self.m.mode(entry, mode, &[]);
            }
        }
    }

    /// The variable of a port, and its type.
    fn port(&mut self, class: StorageClass, variable: &StageVariable) -> (Word, Word) {
        if let Some(&found) = self.ports.get(&(class, variable.port.clone())) {
            return found;
        }
        let (m, element) = (&mut self.m, scalar(variable.component));
        let found = match variable.port {
            Port::Colour { index, .. } if class == StorageClass::Input => {
                m.capability(Capability::InputAttachment);
                let element = m.ty(element);
                let ty =
                    m.ty(Type::Image(element, [Dim::DimSubpassData as u32, 0, 0, 0, 2, ImageFormat::Unknown as u32]));
                let id = self.descriptor(ty, binding::colour_input(index));
                self.m.decorate(id, Decoration::InputAttachmentIndex, &[index]);
                (id, ty)
            }
            _ => {
                let ty = match variable.port {
                    Port::System(SystemValue::FrontFacing) => m.ty(Type::Bool),
                    _ if is_array(variable) => {
                        let (element, length) = (m.ty(element), m.u32(variable.components));
                        m.ty(Type::Array(element, length))
                    }
                    _ => m.vector(element, variable.components),
                };
                let id = m.variable(class, ty, None);
                self.decorate_port(id, class, variable);
                (id, ty)
            }
        };
        self.ports.insert((class, variable.port.clone()), found);
        found
    }

    fn decorate_port(&mut self, id: Word, class: StorageClass, variable: &StageVariable) {
        let (m, stage, mut interpolation) = (&mut self.m, self.target.stage, Interpolation::default());
        match variable.port {
            Port::Attribute(location) => m.decorate(id, Decoration::Location, &[location]),
            Port::Varying { location, interpolation: how, .. } => {
                m.decorate(id, Decoration::Location, &[location]);
                interpolation = how;
            }
            Port::Colour { index, source } => {
                m.decorate(id, Decoration::Location, &[index]);
                if source > 0 {
                    m.decorate(id, Decoration::Index, &[source]);
                    m.feature(Feature::DualSrcBlend);
                }
            }
            Port::System(value) => {
                let (builtin, needs) = builtin(value, stage);
                m.decorate(id, Decoration::BuiltIn, &[builtin as u32]);
                needs.into_iter().for_each(|(capability, feature)| m.require(capability, feature));
                match value {
                    SystemValue::Position if self.target.interface.promises.contains(&Promise::Invariant) => {
                        m.decorate(id, Decoration::Invariant, &[]);
                    }
                    SystemValue::Stencil => m.extension("SPV_EXT_shader_stencil_export", Feature::ShaderStencilExport),
                    SystemValue::FrontFacing => {}
                    _ if variable.component != Component::Float => interpolation = Interpolation::Flat,
                    _ => {}
                }
            }
        }
        let qualifiers = [
            (interpolation == Interpolation::Flat, Decoration::Flat),
            (interpolation.is_linear(), Decoration::NoPerspective),
            (interpolation.is_centroid(), Decoration::Centroid),
            (interpolation.is_per_sample(), Decoration::Sample),
        ];
        for (_, decoration) in
            qualifiers.into_iter().filter(|it| it.0 && (stage, class) == (Stage::Fragment, StorageClass::Input))
        {
            m.decorate(id, decoration, &[]);
            if decoration == Decoration::Sample {
                m.require(Capability::SampleRateShading, Feature::SampleRateShading);
            }
        }
    }
}

impl Body<'_, '_> {
    /// Gives the id of the result, or 0 if there is none.
    pub(super) fn graphics(&mut self, op: GraphicsOp, args: &[Word]) -> Word {
        let (interface, float) = (self.e.target.interface, self.e.m.scalar(Ty::F32));
        match op {
            GraphicsOp::Filter(image, sampler, how) => return self.filter(image, sampler, how, args),
            GraphicsOp::Fetch(image) => return self.fetch(image, args),
            GraphicsOp::Size(image) => return self.query(Op::ImageQuerySize, image),
            GraphicsOp::Levels(image) => return self.query(Op::ImageQueryLevels, image),
            GraphicsOp::Samples(image) => return self.query(Op::ImageQuerySamples, image),
            GraphicsOp::Input(position) => return self.stage_input(&interface.inputs[position as usize]),
            GraphicsOp::OwnDepth => {
                let position =
                    self.stage_input(&StageVariable::new(Port::System(SystemValue::Position), Component::Float, 4));
                return self.extract(float, position, 2);
            }
            GraphicsOp::Derivative { y } => {
                self.e.m.capability(Capability::DerivativeControl);
                return self.op(if y { Op::DPdyFine } else { Op::DPdxFine }, float, args);
            }
            GraphicsOp::Store(image) => self.store_texel(image, args),
            GraphicsOp::Output(position) => self.stage_output(&interface.outputs[position as usize], args),
            GraphicsOp::Discard => {
                self.e.m.extension("SPV_EXT_demote_to_helper_invocation", Feature::ShaderDemoteToHelperInvocation);
                self.e.m.capability(Capability::DemoteToHelperInvocation);
                self.act(Op::DemoteToHelperInvocation, Vec::new());
            }
        }
        0
    }

    fn stage_input(&mut self, input: &StageVariable) -> Word {
        let (id, ty) = self.e.port(StorageClass::Input, input);
        let (value, word) = (self.op(Op::Load, ty, &[id]), self.e.m.scalar(Ty::U32));
        match input.port {
            Port::Colour { .. } => {
                let (pair, zero) = (self.e.m.vector(Type::Int(32), 2), self.e.m.u32(0));
                let here = self.e.m.global(Op::ConstantComposite, Some(pair), ids(&[zero, zero]));
                let texel = self.texel(Op::ImageRead, input.component, &[value, here], ImageOperands::NONE, &[]);
                let element = if input.component == Component::Float { self.e.m.scalar(Ty::F32) } else { word };
                if input.components == 1 { self.extract(element, texel, 0) } else { texel }
            }
            Port::System(SystemValue::FrontFacing) => {
                let [yes, no] = [1, 0].map(|number| self.e.m.u32(number));
                self.op(Op::Select, word, &[value, yes, no])
            }
            _ if is_array(input) => self.extract(word, value, 0),
            _ => self.recast(value, input.component, input.components, Type::Int(32)),
        }
    }

    fn stage_output(&mut self, output: &StageVariable, components: &[Word]) {
        let (id, ty) = self.e.port(StorageClass::Output, output);
        let value = if is_array(output) {
            self.op(Op::CompositeConstruct, ty, components)
        } else {
            let unsigned = if output.component == Component::Float { Type::Float(32) } else { Type::Int(32) };
            let value = self.compose(unsigned, components);
            self.recast(value, output.component, output.components, Type::Signed)
        };
        self.act(Op::Store, ids(&[id, value]));
    }
}
