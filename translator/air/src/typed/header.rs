//! What Metal's loader reads about a module as a whole: its triple, versions, limits, options and constructors.

use rustc_hash::FxHashSet;

use super::error::PrintError;
use crate::ir::{AddressSpace, ConstantKind, FuncId, Global, MdId, MdOperand, Metadata, Module, Type, TypeId, Value};
use crate::print::{Dialect, Pointee};
use crate::version::AirVersion;

const CONSTRUCTORS: &str = "llvm.global_ctors";
const DESTRUCTORS: &str = "llvm.global_dtors";
/// The priority of a constructor that asks for none.
const DEFAULT_PRIORITY: u64 = 65535;

const FLAGS: &str = "llvm.module.flags";
/// How a linker joins two values of a flag: it fails, warns, overrides one, or takes the larger.
/// The others either are newer than LLVM 14 or take lists, which no flag of Metal's is.
const FLAG_BEHAVIOURS: [u64; 4] = [1, 2, 4, TAKE_LARGER];
const TAKE_LARGER: u64 = 7;

/// The limits that Apple's compiler states as flags.
const LIMITS: [(&str, u64); 6] = [
    ("air.max_device_buffers", 31),
    ("air.max_constant_buffers", 31),
    ("air.max_threadgroup_buffers", 31),
    ("air.max_textures", 128),
    ("air.max_read_write_textures", 8),
    ("air.max_samplers", 16),
];

/// Apple's defaults, but for fast math, which each instruction asks for itself.
const COMPILE_OPTIONS: [&str; 3] =
    ["air.compile.denorms_disable", "air.compile.fast_math_disable", "air.compile.framebuffer_fetch_enable"];

/// Makes the module state `version`, and adds what it lacks.
pub(super) fn write(module: &mut Module, version: AirVersion) {
    let is_same_version = AirVersion::of_metadata(module) == Some(version);
    let triple_agrees =
        module.triple.starts_with("air64-apple-") || AirVersion::of_triple(&module.triple) == Some(version);
    if !(is_same_version && triple_agrees) {
        module.triple = version.triple();
    }

    write_flags(module);
    // LLVM checks the form of its lists. Apple's compiler writes only these two.
    let Metadata { named, nodes } = &mut module.metadata;
    named.retain(|(name, list)| match name.as_str() {
        _ if list.is_empty() => false,
        FLAGS => true,
        "llvm.ident" => list.iter().all(|&id| matches!(nodes[id][..], [MdOperand::String(_)])),
        _ => !name.starts_with("llvm."),
    });

    let numbers = [version.major, version.minor, 0].map(|part| number(module, part.into()));
    set_list(module, "air.version", [numbers.into()]);
    if !is_same_version || module.metadata.list("air.language_version").is_empty() {
        let mut language = vec![MdOperand::String("Metal".into())];
        language.extend(version.language().map(|part| number(module, part.into())));
        set_list(module, "air.language_version", [language]);
    }
    if module.metadata.list("air.compile_options").is_empty() {
        set_list(module, "air.compile_options", COMPILE_OPTIONS.map(|option| vec![MdOperand::String(option.into())]));
    }
}

/// Keeps the flags that Apple's compiler writes too, and adds the limits that are missing.
fn write_flags(module: &mut Module) {
    let mut keys = FxHashSet::default();
    let mut flags = Vec::new();
    for &id in module.metadata.list(FLAGS) {
        let flag = &module.metadata.nodes[id];
        if let [MdOperand::Const(behaviour), MdOperand::String(key), MdOperand::Const(_)] = &flag[..]
            && module.constants.bits(Value::Const(*behaviour)).is_some_and(|it| FLAG_BEHAVIOURS.contains(&it))
            && (key.starts_with("air.") || matches!(&**key, "SDK Version" | "wchar_size" | "frame-pointer"))
            && keys.insert(key.clone())
        {
            flags.push(flag.clone());
        }
    }
    for (key, limit) in LIMITS.into_iter().filter(|&(key, _)| !keys.contains(key)) {
        flags.push(vec![number(module, TAKE_LARGER), MdOperand::String(key.into()), number(module, limit)]);
    }
    set_list(module, FLAGS, flags);
}

fn number(module: &mut Module, value: u64) -> MdOperand {
    MdOperand::Const(module.scalar(TypeId::I32, value))
}

fn set_list(module: &mut Module, name: &str, nodes: impl IntoIterator<Item = Vec<MdOperand>>) {
    let nodes: Vec<MdId> = nodes.into_iter().map(|node| module.metadata.nodes.push(node)).collect();
    match module.metadata.named.iter_mut().find(|(other, _)| other == name) {
        Some((_, list)) => *list = nodes,
        None => module.metadata.named.push((name.to_owned(), nodes)),
    }
}

/// The priority and the function of each item of `llvm.global_ctors` or `llvm.global_dtors`.
pub(super) struct CallList {
    name: &'static str,
    calls: Vec<(u64, FuncId)>,
}

/// The two lists. A constructor that only its section marks is added, since Metal goes by the list.
pub(super) fn constructors(module: &Module) -> Result<[CallList; 2], PrintError> {
    let read = |name| {
        let calls = module.listed_calls(name).map(|call| match call.function {
            Some(id) if module.functions[id].params.is_empty() && module.functions[id].result == TypeId::VOID => {
                Ok((call.priority, id))
            }
            _ => Err(PrintError::NoForm(format!("an item of `{name}` that is no function of the type `void ()`"))),
        });
        Ok(CallList { name, calls: calls.collect::<Result<_, _>>()? })
    };
    let mut constructors = read(CONSTRUCTORS)?;
    let listed: FxHashSet<FuncId> = constructors.calls.iter().map(|&(_, id)| id).collect();
    let last = constructors.calls.iter().map(|&(priority, _)| priority).fold(DEFAULT_PRIORITY, u64::max);
    let unlisted = module.static_initialisers().filter(|id| !listed.contains(id));
    constructors.calls.extend(unlisted.filter(|&id| module.functions[id].result == TypeId::VOID).map(|id| (last, id)));
    Ok([constructors, read(DESTRUCTORS)?])
}

/// Writes the lists anew, since LLVM 14 wants a `void ()*` in each item, and three members.
pub(super) fn list_constructors(module: &mut Module, lists: &[CallList], dialect: &mut Dialect) {
    for list in lists {
        let existing = module.globals.iter().find(|(_, global)| global.name == list.name).map(|(id, _)| id);
        if existing.is_none() && list.calls.is_empty() {
            continue;
        }
        let pointee = Pointee::Function(TypeId::VOID, [].into());
        let function_type = dialect.pointers.to(&mut module.types, AddressSpace::THREAD, pointee);
        let key_type = module.types.intern(Type::Pointer(AddressSpace::THREAD));
        let fields = [TypeId::I32, function_type, key_type].into();
        let item_type = module.types.intern(Type::Struct { fields, packed: false });
        let mut items = Vec::new();
        for &(priority, function) in &list.calls {
            let priority = module.scalar(TypeId::I32, priority);
            let function = module.constants.intern(function_type, ConstantKind::Function(function));
            let key = module.zero(key_type);
            items.push(module.constants.intern(item_type, ConstantKind::Aggregate([priority, function, key].into())));
        }
        let ty = module.types.intern(Type::Array(item_type, items.len() as u64));
        // LLVM reads `[]` as undefined.
        let kind = if items.is_empty() { ConstantKind::Zero } else { ConstantKind::Aggregate(items.into()) };
        let init = Some(module.constants.intern(ty, kind));
        let name = list.name.to_owned();
        let global = Global { name, ty, space: AddressSpace::THREAD, constant: false, init, align: 8, section: None };
        match existing {
            Some(id) => module.globals[id] = global,
            None => _ = module.globals.push(global),
        }
    }
}
