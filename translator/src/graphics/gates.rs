//! Outputs that a specialization constant may turn off.
//!
//! SPIR-V has no optional variables, so such an output is always written. While it is off it gets a
//! value that changes nothing: a full sample mask, layer 0, or zero bits, which lets outputs that share
//! a port be combined with `or`. A depth gets a NaN, which lowering replaces by the fragment's own.

use airlift_abi::{Port, StageVariable, SystemValue};
use airlift_air::entry::Entry;
use airlift_air::ir::{Inst, IntPredicate, Module, Op, Terminator, Type, TypeId, Value};

use crate::error::{Error, Result};

pub(super) fn neutralise(module: &mut Module, entry: &Entry, outputs: &[StageVariable]) -> Result<()> {
    let (types, result) = (entry.output_types(module), module.functions[entry.function].result);
    let is_struct = matches!(module.types[result], Type::Struct { .. });
    for output in outputs.iter().filter(|output| output.optional) {
        let (ty, Some(gate)) = (types[output.position as usize], entry.outputs[output.position as usize].gate) else {
            continue;
        };
        let neutral = match output.port {
            Port::System(SystemValue::Stencil) => {
                return Err(Error::unsupported(
                    "a stencil output that depends on a function constant which is not given",
                ));
            }
            Port::System(SystemValue::SampleMask) => module.scalar(ty, u64::MAX),
            Port::System(SystemValue::Depth) => module.scalar(ty, f32::NAN.to_bits().into()),
            Port::System(SystemValue::PointSize) => module.scalar(ty, 1f32.to_bits().into()),
            _ => module.zero(ty),
        };
        let gate_type = module.globals[gate].ty;
        let [address, off] = [module.address_of(gate), module.zero(gate_type)].map(Value::Const);
        let function = &mut module.functions[entry.function];
        for block in function.blocks.keys() {
            let Terminator::Return(Some(whole)) = function.blocks[block].terminator else { continue };
            let mut add = |op, ty, args: &[Value]| function.append(block, Inst::new(op, ty, args.iter().copied()));
            let gate = add(Op::Load { align: 1, volatile: false }, gate_type, &[address]);
            let on = add(Op::ICmp(IntPredicate::Ne), TypeId::I1, &[gate, off]);
            let value = if is_struct { add(Op::ExtractValue([output.position].into()), ty, &[whole]) } else { whole };
            let value = add(Op::Select, ty, &[on, value, Value::Const(neutral)]);
            let whole =
                if is_struct { add(Op::InsertValue([output.position].into()), result, &[whole, value]) } else { value };
            function.blocks[block].terminator = Terminator::Return(Some(whole));
        }
    }
    Ok(())
}
