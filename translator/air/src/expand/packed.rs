//! Loads and stores a vector whose elements are not whole bytes as the integer that has its bits.

use crate::ir::{CastOp, Function, Inst, Module, Op, Type, TypeId, Value};

pub(super) fn access_as_integers(module: &mut Module) {
    for id in module.functions.keys() {
        let function = &module.functions[id];
        if function.insts.values().any(|inst| packed_bits(module, function, inst).is_some()) {
            module.functions[id] = rewritten(module, function.clone());
        }
    }
}

/// How many bits an access moves, if it is of such a vector and they fit an integer.
fn packed_bits(module: &Module, function: &Function, inst: &Inst) -> Option<u32> {
    let ty = match inst.op {
        Op::Load { .. } => inst.ty,
        Op::Store { .. } => module.type_of(function, inst.args[0]),
        _ => return None,
    };
    let Type::Vector(element, count) = module.types[ty] else { return None };
    let width = module.types.scalar_bits(element).filter(|bits| !matches!(bits, 8 | 16 | 32 | 64))?;
    width.checked_mul(count).filter(|&bits| bits <= 64)
}

fn rewritten(module: &mut Module, mut function: Function) -> Function {
    let cast = |ty: TypeId, value: Value| Inst::new(Op::Cast(CastOp::Bitcast), ty, [value]);
    for block in function.blocks.keys() {
        for id in std::mem::take(&mut function.blocks[block].insts) {
            if let Some(bits) = packed_bits(module, &function, &function.insts[id]) {
                let (integer, inst) = (module.types.intern(Type::Int(bits)), function.insts[id].clone());
                if let Op::Load { .. } = inst.op {
                    let (vector, loaded) = (inst.ty, function.append(block, Inst { ty: integer, ..inst }));
                    function.insts[id] = cast(vector, loaded);
                } else {
                    function.insts[id].args[0] = function.append(block, cast(integer, inst.args[0]));
                }
            }
            function.blocks[block].insts.push(id);
        }
    }
    function
}
