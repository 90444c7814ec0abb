//! The interface variables and execution modes of a stage, and the operations that only some stages have.

use airlift_abi::{Component, Feature, Interpolation, Port, StageVariable, SystemValue, binding};
use airlift_air::entry::Qualifier;
use spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass, Word};

use super::body::Body;
use super::emitter::{Emitter, PortVariable};
use super::module::{ImageType, NO_ID, Type};
use super::textures::ImageOptions;
use crate::lir::{Axis, StageOp, Ty};
use crate::stages::{Form, form_of, system_value};

impl Emitter<'_> {
    /// Declares the whole interface, since even an input that is never read may ask for a run at each sample.
    pub(super) fn declare_stage(&mut self, entry: Word) {
        let target = self.target;
        for input in &target.interface.inputs {
            self.port(StorageClass::Input, input);
        }
        for output in &target.interface.outputs {
            self.port(StorageClass::Output, output);
        }
        let mut objects = self.program.memory.objects.iter();
        let writes_buffers = objects.any(|(id, object)| object.is_buffer() && target.layout.usage[id].written);
        if let Some(feature) = target.stage.feature_for_stores
            && (writes_buffers || self.descriptors.any_is_written())
        {
            self.module.feature(feature);
        }
        for mode in (target.stage.execution_modes)(target.interface) {
            self.module.mode(entry, mode, &[]);
        }
    }

    fn port(&mut self, class: StorageClass, variable: &StageVariable) -> PortVariable {
        let key = (class, variable.port.clone());
        if let Some(&declared) = self.ports.get(&key) {
            return declared;
        }
        let declared = match variable.port {
            Port::Colour { index, .. } if class == StorageClass::Input => {
                self.input_attachment(index, variable.component)
            }
            Port::Attribute(_) | Port::Varying { .. } | Port::Colour { .. } | Port::System(_) => {
                let ty = self.port_type(variable);
                let id = self.module.variable(class, ty, None);
                let interpolation = self.connect(id, class, variable);
                if class == StorageClass::Input && self.target.stage.interpolates_inputs {
                    self.interpolate(id, interpolation);
                }
                PortVariable { id, ty }
            }
        };
        self.ports.insert(key, declared);
        declared
    }

    /// A fragment function reads its own colour attachment through a descriptor.
    fn input_attachment(&mut self, index: u32, component: Component) -> PortVariable {
        self.module.capability(Capability::InputAttachment);
        let component = self.module.ty(Type::declared(component));
        let ty = self.module.ty(Type::Image(ImageType {
            component,
            dim: Dim::DimSubpassData,
            depth: false,
            arrayed: false,
            multisampled: false,
            storage: true,
            format: ImageFormat::Unknown,
        }));
        let id = self.descriptor(ty, binding::colour_input(index));
        self.module.decorate(id, Decoration::InputAttachmentIndex, &[index]);
        PortVariable { id, ty }
    }

    fn port_type(&mut self, variable: &StageVariable) -> Word {
        let module = &mut self.module;
        let element = Type::declared(variable.component);
        match form_of(&variable.port) {
            Form::Vector => module.vector(element, variable.components),
            Form::Bool => module.ty(Type::Bool),
            Form::Array => {
                let element = module.ty(element);
                let length = module.u32(variable.components);
                module.ty(Type::Array(element, length))
            }
        }
    }

    /// Decorates a variable with what it is connected to, and gives the interpolation that it would have as an input.
    fn connect(&mut self, id: Word, class: StorageClass, variable: &StageVariable) -> Interpolation {
        let module = &mut self.module;
        match variable.port {
            Port::Attribute(location) => module.decorate(id, Decoration::Location, &[location]),
            Port::Varying { location, interpolation, .. } => {
                module.decorate(id, Decoration::Location, &[location]);
                return interpolation;
            }
            Port::Colour { index, source } => {
                module.decorate(id, Decoration::Location, &[index]);
                if source > 0 {
                    module.decorate(id, Decoration::Index, &[source]);
                    module.feature(Feature::DualSrcBlend);
                }
            }
            Port::System(value) => {
                let row = system_value(value);
                module.decorate(id, Decoration::BuiltIn, &[row.builtin(class) as Word]);
                if let Some(needs) = row.needs {
                    module.require(needs.capability, needs.feature);
                    if let Some(extension) = needs.extension {
                        module.extension(extension, needs.feature);
                    }
                }
                if value == SystemValue::Position && self.target.interface.qualifiers.contains(&Qualifier::Invariant) {
                    module.decorate(id, Decoration::Invariant, &[]);
                }
                // Vulkan wants every integer input of a fragment to be flat, even a built-in one.
                if variable.component != Component::Float && form_of(&variable.port) != Form::Bool {
                    return Interpolation::Flat;
                }
            }
        }
        Interpolation::default()
    }

    fn interpolate(&mut self, id: Word, interpolation: Interpolation) {
        let module = &mut self.module;
        if interpolation == Interpolation::Flat {
            module.decorate(id, Decoration::Flat, &[]);
        }
        if interpolation.is_linear() {
            module.decorate(id, Decoration::NoPerspective, &[]);
        }
        if interpolation.is_centroid() {
            module.decorate(id, Decoration::Centroid, &[]);
        }
        if interpolation.is_per_sample() {
            module.decorate(id, Decoration::Sample, &[]);
            module.require(Capability::SampleRateShading, Feature::SampleRateShading);
        }
    }
}

impl Body<'_, '_> {
    /// The bits of the first component of the stage's [free input](crate::stages::Rules::free_input), if it has one.
    pub(super) fn free_input(&mut self) -> Option<Word> {
        let (value, component, components) = self.emitter.target.stage.free_input?;
        let wanted = StageVariable::new(Port::System(value), component, components);
        // The function may have declared it already, with another type.
        let declared = self.emitter.target.interface.inputs.iter().find(|input| input.port == wanted.port);
        let variable = declared.unwrap_or(&wanted);
        let PortVariable { id, ty } = self.emitter.port(StorageClass::Input, variable);
        let element = self.module().ty(Type::declared(variable.component));
        let word = self.module().scalar(Ty::U32);

        let whole = self.op(Op::Load, ty, &[id]);
        let first = if variable.components > 1 { self.extract(element, whole, 0) } else { whole };
        Some(if element == word { first } else { self.op(Op::Bitcast, word, &[first]) })
    }

    /// Gives the id of the result, or [`NO_ID`] if there is none.
    pub(super) fn stage_op(&mut self, op: StageOp, args: &[Word]) -> Word {
        let interface = self.emitter.target.interface;
        let float = self.module().scalar(Ty::F32);
        match op {
            StageOp::Input(slot) => self.stage_input(&interface.inputs[slot.index as usize]),
            StageOp::Output(slot) => {
                self.stage_output(&interface.outputs[slot.index as usize], args);
                NO_ID
            }
            // It is the z of the fragment's position.
            StageOp::OwnDepth => {
                let position = StageVariable::new(Port::System(SystemValue::Position), Component::Float, 4);
                let position = self.stage_input(&position);
                self.extract(float, position, 2)
            }
            StageOp::Derivative(axis) => {
                self.module().capability(Capability::DerivativeControl);
                match axis {
                    Axis::X => self.op(Op::DPdxFine, float, args),
                    Axis::Y => self.op(Op::DPdyFine, float, args),
                }
            }
            // `OpKill` would end the invocation, and its quad could then take no more derivatives.
            StageOp::Discard => {
                let module = self.module();
                module.extension("SPV_EXT_demote_to_helper_invocation", Feature::ShaderDemoteToHelperInvocation);
                module.capability(Capability::DemoteToHelperInvocation);
                self.void_op(Op::DemoteToHelperInvocation, &[]);
                NO_ID
            }
        }
    }

    fn stage_input(&mut self, input: &StageVariable) -> Word {
        let variable = self.emitter.port(StorageClass::Input, input);
        let value = self.op(Op::Load, variable.ty, &[variable.id]);
        let word = self.module().scalar(Ty::U32);
        if let Port::Colour { .. } = input.port {
            return self.read_attachment(value, input);
        }
        match form_of(&input.port) {
            Form::Vector => self.cast_if_signed(value, input.component, input.components, Type::Int(32)),
            // The only such input is the sample mask, of which Metal has one word.
            Form::Array => self.extract(word, value, 0),
            Form::Bool => {
                let one = self.module().u32(1);
                let zero = self.module().u32(0);
                self.op(Op::Select, word, &[value, one, zero])
            }
        }
    }

    fn read_attachment(&mut self, attachment: Word, input: &StageVariable) -> Word {
        let module = self.module();
        let pair = module.vector(Type::Int(32), 2);
        let zero = module.u32(0);
        // The coordinate counts from this fragment's own position.
        let here = module.constant_of(Op::ConstantComposite, pair, &[zero, zero]);
        let texel = self.texel(Op::ImageRead, input.component, &[attachment, here], ImageOptions::none());
        let component = self.module().ty(Type::held(input.component));
        if input.components == 1 { self.extract(component, texel, 0) } else { texel }
    }

    fn stage_output(&mut self, output: &StageVariable, components: &[Word]) {
        let variable = self.emitter.port(StorageClass::Output, output);
        let value = if form_of(&output.port) == Form::Array {
            self.op(Op::CompositeConstruct, variable.ty, components)
        } else {
            let value = self.compose(Type::held(output.component), components);
            self.cast_if_signed(value, output.component, output.components, Type::Signed)
        };
        self.void_op(Op::Store, &[variable.id, value]);
    }
}
