//! Gives function constants their values.

use std::collections::BTreeMap;

use airlift_air::entry::{Entry, Location};
use airlift_air::ir::{Block, Function, GlobalId, Inst, Module, Op, Terminator, Value};

use super::{Settings, image};
use crate::error::{Error, Result};

/// Makes each given value the initialiser of its constant. Like Metal, it ignores a value for an
/// index that the function lacks.
pub(crate) fn specialise(module: &mut Module, entry: &Entry, values: &BTreeMap<u32, Vec<u8>>) -> Result<()> {
    for constant in &entry.constants {
        let Some(bytes) = values.get(&constant.index) else { continue };
        let ty = module.globals[constant.global].ty;
        let layout = module.types.layout(ty).clone();
        let fits = [layout.store_size, layout.size].contains(&(bytes.len() as u64));
        let value = image::constant(module, ty, bytes).filter(|_| fits).ok_or_else(|| {
            let (index, name, size, given) = (constant.index, &constant.name, layout.store_size, bytes.len());
            Error::invalid(format_args!("function constant {index} (`{name}`) takes {size} bytes, not {given}"))
        })?;
        let global = &mut module.globals[constant.global];
        (global.init, global.constant) = (Some(value), true);
    }
    Ok(())
}

/// The index that an argument is bound at.
pub(crate) fn index_of(module: &Module, location: Location, name: &str, budget: usize) -> Result<u32> {
    match location {
        Location::Fixed(index) => Ok(index),
        Location::Computed(global) => {
            initial_value(module.clone(), global, budget)?.and_then(|index| index.try_into().ok()).ok_or_else(|| {
                Error::unsupported(format_args!("an index for `{name}` from a function constant that is not given"))
            })
        }
    }
}

/// Folds a function that returns the global, with the static initialisers before it.
pub(crate) fn initial_value(mut module: Module, global: GlobalId, budget: usize) -> Result<Option<u64>> {
    let (ty, address) = (module.globals[global].ty, module.address_of(global));
    let mut probe = Function::new(&module.types, "", Vec::new(), ty);
    let block = probe.blocks.push(Block::default());
    let value = probe.append(block, Inst::new(Op::Load { align: 1, volatile: false }, ty, [Value::Const(address)]));
    probe.blocks[block].terminator = Terminator::Return(Some(value));
    let id = module.functions.push(probe);
    let settings = Settings { keep_calls: false, unroll_exchanges: false, budget };
    super::simplify(&mut module, id, &[], settings, &mut |_, _| ())?;
    Ok(match module.functions[id].blocks[block].terminator {
        Terminator::Return(Some(value)) => module.constants.bits(value),
        _ => None,
    })
}
