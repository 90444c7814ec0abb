//! Finds the function constants of a module.

use rustc_hash::FxHashSet;

use super::node::Node;
use crate::attributes::FUNCTION_CONSTANT_INFIX;
use crate::error::{Error, Result};
use crate::ir::{FUNCTION_CONSTANT_SECTION, GlobalId, Module};
use crate::limits;

/// A value that is given when a pipeline is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionConstant {
    /// Its Metal index.
    pub index: u32,
    /// Its name in the source.
    pub name: String,
    /// Metal's name for its type.
    pub type_name: String,
    /// The global that holds it.
    pub global: GlobalId,
}

/// The constants that `!air.function_constants` lists, and any others that the name of a global
/// describes. Each global holds a scalar or a vector of up to four numbers.
pub(super) fn decode(module: &Module) -> Result<Vec<FunctionConstant>> {
    let mut constants = Vec::new();
    let mut seen = FxHashSet::default();
    for &id in module.metadata.list("air.function_constants") {
        // The global, its type, name and index, and whether the host must give it, which the code does not rely on.
        let node = Node::new(module, id).at_most(5, "air.function_constants")?;
        let (Some(global), Some(index)) = (node.global(0), node.number(3)) else {
            return Err(Error::unsupported("an item of `air.function_constants` without its global or its index"));
        };
        if seen.insert(global) {
            let type_name = node.string(1).unwrap_or_default().to_owned();
            let name = node.string(2).unwrap_or_default().to_owned();
            constants.push(FunctionConstant { index, name, type_name, global });
        }
    }
    for (id, global) in &module.globals {
        if global.section.as_deref() == Some(FUNCTION_CONSTANT_SECTION) && !seen.contains(&id) {
            let Some(constant) = from_symbol(id, &global.name) else {
                return Err(Error::unsupported(format_args!(
                    "a function constant without an index (`{}`)",
                    global.name
                )));
            };
            constants.push(constant);
        }
    }
    for constant in &constants {
        limits::CONSTANT_INDICES.check(u64::from(constant.index) + 1)?;
        let (element, count) = module.types.elements(module.globals[constant.global].ty);
        let index = constant.index;
        if let Some(bits) = module.types.wide_bits(element) {
            return Err(Error::unsupported(format_args!("function constant {index}, an integer of {bits} bits,")));
        }
        if !module.types.is_number(element) || count > 4 {
            return Err(Error::unsupported(format_args!("function constant {index}, not a scalar or a short vector,")));
        }
    }
    constants.sort_by_key(|constant| constant.index);
    Ok(constants)
}

/// The symbol is `<name>.MTL_FC_INIT_<index>_<type>`, with name and type mangled as in C++.
fn from_symbol(global: GlobalId, symbol: &str) -> Option<FunctionConstant> {
    let (name, rest) = symbol.rsplit_once(FUNCTION_CONSTANT_INFIX)?;
    let (index, ty) = rest.split_once('_').unwrap_or((rest, ""));
    let name = demangle_name(name).unwrap_or(name).to_owned();
    Some(FunctionConstant {
        index: index.parse().ok()?,
        name,
        type_name: demangle_type(ty).unwrap_or_default(),
        global,
    })
}

/// `_ZL5scale` is `scale`: a prefix, an `L` for internal linkage, a length and the name.
fn demangle_name(symbol: &str) -> Option<&str> {
    let rest = symbol.strip_prefix("_Z")?.trim_start_matches('L');
    let (length, name) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    (length.parse() == Ok(name.len())).then_some(name)
}

/// `j` is `uint`, and `Dv2_j` is `uint2`.
fn demangle_type(mangled: &str) -> Option<String> {
    let (count, scalar) = mangled.strip_prefix("Dv").and_then(|rest| rest.split_once('_')).unwrap_or(("", mangled));
    let scalar = match scalar {
        "b" => "bool",
        "a" | "c" => "char",
        "h" => "uchar",
        "s" => "short",
        "t" => "ushort",
        "i" => "int",
        "j" => "uint",
        "l" => "long",
        "m" => "ulong",
        "Dh" => "half",
        "DF16b" | "u6__bf16" => "bfloat",
        "f" => "float",
        _ => return None,
    };
    Some(format!("{scalar}{count}"))
}
