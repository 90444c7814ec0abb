//! Gives function constants their values, and works out the numbers that follow from them.
//!
//! In AIR a function constant is a global with an undefined initialiser. Static initialisers read it, and compute other
//! globals from it, such as the index of an argument or whether the argument exists.

use std::collections::BTreeMap;

use airlift_air::entry::{Entry, FunctionConstant, Location};
use airlift_air::ir::{Block, Function, GlobalId, Inst, Layout, Module, Op, Terminator, Value};

use super::driver::simplify;
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::pass::Unobserved;
use crate::query::image;

/// Makes each given value the initialiser of its constant. Like Metal, it ignores a value for an
/// index that the function lacks. Says whether it changed anything.
pub(crate) fn specialise(module: &mut Module, entry: &Entry, values: &BTreeMap<u32, Vec<u8>>) -> Result<bool> {
    let mut changed = false;
    for constant in &entry.constants {
        let Some(bytes) = values.get(&constant.index) else { continue };
        let ty = module.globals[constant.global].ty;
        let &Layout { store_size, size, .. } = module.types.layout(ty);
        // A vector of three elements may come with its padding or without.
        let fits = [store_size, size].contains(&(bytes.len() as u64));
        let value = if fits { image::constant(module, ty, bytes) } else { None };
        let Some(value) = value else {
            let FunctionConstant { index, name, .. } = constant;
            return Err(Error::invalid(format_args!(
                "function constant {index} (`{name}`) takes {store_size} bytes, not {}",
                bytes.len()
            )));
        };
        let global = &mut module.globals[constant.global];
        global.init = Some(value);
        global.constant = true;
        changed = true;
    }
    Ok(changed)
}

/// The index that the argument `name` is bound at.
pub(crate) fn index_of(module: &Module, location: Location, name: &str, budget: usize) -> Result<u32> {
    let global = match location {
        Location::Fixed(index) => return Ok(index),
        Location::Computed(global) => global,
    };
    let index = initial_value(module.clone(), global, budget)?;
    index.and_then(|index| index.try_into().ok()).ok_or_else(|| {
        Error::unsupported(format_args!("an index for `{name}` from a function constant that is not given"))
    })
}

/// The number that a global holds once the static initialisers have run, if that is known now.
///
/// The passes work it out: they get a function that returns the global, with the initialisers as its prologue.
pub(crate) fn initial_value(mut module: Module, global: GlobalId, budget: usize) -> Result<Option<u64>> {
    let ty = module.globals[global].ty;
    let address = module.address_of(global);
    let mut probe = Function::new(&module.types, "", Vec::new(), ty);
    let block = probe.blocks.push(Block::default());
    let value = probe.append(block, Inst::new(Op::Load { align: 1, volatile: false }, ty, [Value::Const(address)]));
    probe.blocks[block].terminator = Terminator::Return(Some(value));
    let id = module.functions.push(probe);
    let settings = Settings { keep_calls: false, unroll_exchanges: false, budget };
    simplify(&mut module, id, &[], settings, &mut Unobserved)?;
    Ok(match module.functions[id].blocks[block].terminator {
        Terminator::Return(Some(value)) => module.constants.bits(value),
        _ => None,
    })
}
