//! Makes a vertex module keep its outputs.
//!
//! Transform feedback would do this, but MoltenVK lacks it. So the module gets a new entry point that
//! calls the old one, and copies each output variable to a record in a storage buffer.

use airdiff_case::Vertices;
use airlift_abi::{Component, Port, StageVariable, SystemValue};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use super::shaders::{Sink, array_buffer, function, multiply_add, number, variable, vector};
use crate::Error;

/// The binding of the records, which the ABI leaves free.
pub(super) const BINDING: u32 = 126;

/// The module, changed to write the components of `outputs` in turn for each vertex of `draw`.
pub(super) fn capturing(spirv: &[u32], outputs: &[StageVariable], draw: &Vertices) -> Result<Vec<u32>, Error> {
    let module = dr::load_words(spirv).map_err(|error| Error::BadJob(error.to_string()))?;
    let old_main = module.entry_points.first().and_then(|entry| entry.operands.get(1)?.id_ref_any());
    let old_main = old_main.ok_or_else(|| Error::BadJob("the module has no entry point".to_owned()))?;
    let mut b = Builder::new_from_module(module);
    let (void, uint, float) = (b.type_void(), b.type_int(32, 0), b.type_float(32, None));
    let records = array_buffer(&mut b, uint, 4, BINDING);
    let mut added = vec![records];
    let mut builtin = |b: &mut Builder, class, builtin, ty| {
        find(b.module_ref(), class, Sink::BuiltIn(builtin)).unwrap_or_else(|| {
            added.push(variable(b, class, ty, Sink::BuiltIn(builtin)));
            (added[added.len() - 1], ty)
        })
    };
    let vertex = builtin(&mut b, StorageClass::Input, BuiltIn::VertexIndex, uint);
    let instance = builtin(&mut b, StorageClass::Input, BuiltIn::InstanceIndex, uint);
    // Vulkan asks every module that draws points for a size.
    let (point_size, _) = builtin(&mut b, StorageClass::Output, BuiltIn::PointSize, float);

    let main = function(&mut b, |b| {
        let one = b.constant_bit32(float, 1f32.to_bits());
        b.store(point_size, one, None, [])?;
        b.function_call(void, None, old_main, [])?;
        let [vertex, instance] =
            [(vertex, draw.base_vertex), (instance, draw.base_instance)].map(|((id, ty), base)| {
                let (value, base) = (b.load(ty, None, id, None, [])?, number(b, base));
                b.i_sub(uint, None, value, base)
            });
        let words = outputs.iter().map(|output| output.components).sum();
        let [zero, count, words] = [0, draw.count, words].map(|value| number(b, value));
        let record = multiply_add(b, instance?, count, vertex?)?;
        let (word_pointer, mut offset) = (b.type_pointer(None, StorageClass::StorageBuffer, uint), 0);
        for output in outputs {
            let found = sink(output).and_then(|sink| find(b.module_ref(), StorageClass::Output, sink));
            let (id, ty) =
                found.ok_or_else(|| Error::BadJob(format!("the module lacks the output {:?}", output.port)))?;
            let (whole, scalar) = (b.load(ty, None, id, None, [])?, vector(b, output.component, 1));
            for component in 0..output.components {
                let mut value =
                    if ty == scalar { whole } else { b.composite_extract(scalar, None, whole, [component])? };
                if output.component != Component::Uint {
                    value = b.bitcast(uint, None, value)?;
                }
                let within = number(b, offset + component);
                let index = multiply_add(b, record, words, within)?;
                let place = b.access_chain(word_pointer, None, records, [zero, index])?;
                b.store(place, value, None, [])?;
            }
            offset += output.components;
        }
        Ok(())
    })?;

    let mut module = b.module();
    module.entry_points[0].operands.extend(added.into_iter().map(Operand::IdRef));
    let users = module.entry_points.iter_mut().chain(&mut module.execution_modes);
    for operand in users.flat_map(|it| &mut it.operands).filter(|it| **it == Operand::IdRef(old_main)) {
        *operand = Operand::IdRef(main);
    }
    Ok(module.assemble())
}

fn sink(output: &StageVariable) -> Option<Sink> {
    Some(Sink::BuiltIn(match output.port {
        Port::Varying { location, .. } => return Some(Sink::Location(location)),
        Port::System(SystemValue::Position) => BuiltIn::Position,
        Port::System(SystemValue::PointSize) => BuiltIn::PointSize,
        Port::System(SystemValue::ClipDistance) => BuiltIn::ClipDistance,
        Port::System(SystemValue::RenderTargetArrayIndex) => BuiltIn::Layer,
        Port::System(SystemValue::ViewportArrayIndex) => BuiltIn::ViewportIndex,
        _ => return None,
    }))
}

/// The variable at a place, and the type of its contents.
fn find(module: &dr::Module, class: StorageClass, place: Sink) -> Option<(Word, Word)> {
    let wanted: [Operand; 2] = match place {
        Sink::Location(location) => [Decoration::Location.into(), location.into()],
        Sink::BuiltIn(builtin) => [Decoration::BuiltIn.into(), builtin.into()],
    };
    let defined = |id| module.types_global_values.iter().find(|it| it.result_id == Some(id));
    module.annotations.iter().filter(|it| it.operands.get(1..) == Some(&wanted)).find_map(|annotation| {
        let global = defined(annotation.operands[0].id_ref_any()?)?;
        let fits = global.class.opcode == Op::Variable && global.operands.first() == Some(&class.into());
        Some((global.result_id.filter(|_| fits)?, defined(global.result_type?)?.operands.get(1)?.id_ref_any()?))
    })
}
