//! Loads and stores a vector whose elements are not whole bytes as the integer that has its bits.
//!
//! LLVM packs such a vector, so its elements have no addresses of their own. A `load <4 x i1>` becomes a `load i4` and
//! a bitcast.

use airlift_air::ir::{CastOp, Function, Inst, Module, Op, Type, TypeId, Value};
use airlift_air::limits;

/// Says whether it changed anything.
pub(super) fn access_as_integers(module: &mut Module) -> bool {
    let mut changed = false;
    for id in module.functions.keys() {
        let function = &module.functions[id];
        if function.instructions().any(|(_, inst)| packed_bits(module, function, inst).is_some()) {
            module.functions[id] = rewritten(module, function.clone());
            changed = true;
        }
    }
    changed
}

/// How many bits an access moves, if it is of such a vector and they fit an integer.
fn packed_bits(module: &Module, function: &Function, inst: &Inst) -> Option<u32> {
    let ty = match inst.op {
        Op::Load { .. } => inst.ty,
        Op::Store { .. } => module.type_of(function, inst.args[0]),
        _ => return None,
    };
    let Type::Vector(element, count) = module.types[ty] else { return None };
    let width = module.types.scalar_bits(element)?;
    if matches!(width, 8 | 16 | 32) || width.is_multiple_of(64) {
        return None;
    }
    width.checked_mul(count).filter(|&bits| u64::from(bits) <= limits::INTEGER_BITS.max)
}

fn rewritten(module: &mut Module, mut function: Function) -> Function {
    let bitcast = |ty: TypeId, value: Value| Inst::new(Op::Cast(CastOp::Bitcast), ty, [value]);
    for block in function.blocks.keys() {
        for id in std::mem::take(&mut function.blocks[block].insts) {
            if let Some(bits) = packed_bits(module, &function, &function.insts[id]) {
                let integer = module.types.intern(Type::Int(bits));
                let access = function.insts[id].clone();
                if let Op::Load { .. } = access.op {
                    // The bitcast takes over the load's id, and so its users.
                    let vector = access.ty;
                    let loaded = function.append(block, Inst { ty: integer, ..access });
                    function.insts[id] = bitcast(vector, loaded);
                } else {
                    function.insts[id].args[0] = function.append(block, bitcast(integer, access.args[0]));
                }
            }
            function.blocks[block].insts.push(id);
        }
    }
    function
}
