//! What a SPIR-V module itself says that it needs, whatever its metadata claims.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use serde::{Deserialize, Serialize};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, Scope, StorageClass, Word};

use crate::bad_spirv::BadSpirv;

/// The name of the entry point that the runner starts.
const ENTRY_POINT: &str = "main";
/// The size of a Boolean in workgroup memory, by Vulkan's rule for the limit.
const BOOL_BYTES: u64 = 4;

/// The interface of the entry point `main`. It passes between processes, so SPIR-V's enumerants are numbers here.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Interface {
    model: u32,
    capabilities: Vec<u32>,
    builtins: BTreeSet<u32>,
    /// The set and binding of each descriptor that its code uses.
    pub descriptors: BTreeSet<(u32, u32)>,
    /// Whether any of those is not a storage buffer.
    pub has_other_descriptors: bool,
    pub has_push_constants: bool,
    pub specialization_constants: BTreeSet<u32>,
    /// Its workgroup size, if the `LocalSize` mode alone decides that.
    pub local_size: Option<[u32; 3]>,
    /// Whether lanes of a subgroup exchange values or wait for each other.
    pub uses_subgroups: bool,
    /// The bytes of all its workgroup variables.
    pub workgroup_bytes: u64,
    /// The bytes of the smallest of those that have no name. Those that stand for arguments have none.
    pub least_unnamed_workgroup_bytes: Option<u64>,
}

impl Interface {
    /// Reads a module that has been validated.
    pub fn of(module: &Module) -> Result<Self, BadSpirv> {
        let entry = module.entry_points.iter().find_map(|entry| match &entry.operands[..] {
            [Operand::ExecutionModel(model), Operand::IdRef(function), Operand::LiteralString(name), ..] => {
                (name == ENTRY_POINT).then_some((*model, *function))
            }
            _ => None,
        });
        let (model, function) = entry.ok_or_else(|| BadSpirv::NoEntryPoint(ENTRY_POINT.to_owned()))?;
        let globals = Globals::of(module);
        let builtins: BTreeSet<u32> = decorated(module, Decoration::BuiltIn).into_values().collect();
        let capabilities = module.capabilities.iter().filter_map(|inst| match inst.operands[..] {
            [Operand::Capability(capability)] => Some(capability as u32),
            _ => None,
        });
        let mut interface = Self {
            model: model as u32,
            capabilities: capabilities.collect(),
            local_size: local_size(module, function).filter(|_| !builtins.contains(&(BuiltIn::WorkgroupSize as u32))),
            builtins,
            descriptors: BTreeSet::new(),
            has_other_descriptors: false,
            has_push_constants: false,
            specialization_constants: decorated(module, Decoration::SpecId).into_values().collect(),
            uses_subgroups: code(module).any(|inst| globals.has_subgroup_scope(inst)),
            workgroup_bytes: 0,
            least_unnamed_workgroup_bytes: None,
        };
        interface.add_variables(module, &globals);
        Ok(interface)
    }

    fn add_variables(&mut self, module: &Module, globals: &Globals) {
        let used: HashSet<Word> =
            code(module).flat_map(|inst| &inst.operands).filter_map(Operand::id_ref_any).collect();
        let named: HashSet<Word> =
            module.debug_names.iter().filter_map(|it| it.operands.first()?.id_ref_any()).collect();
        let sets = decorated(module, Decoration::DescriptorSet);
        let bindings = decorated(module, Decoration::Binding);
        for inst in module.types_global_values.iter().filter(|inst| inst.class.opcode == Op::Variable) {
            let (Some(id), Some(&Operand::StorageClass(class))) = (inst.result_id, inst.operands.first()) else {
                continue;
            };
            if !used.contains(&id) {
                continue;
            }
            if let Some(&binding) = bindings.get(&id) {
                self.descriptors.insert((sets.get(&id).copied().unwrap_or(0), binding));
                self.has_other_descriptors |= class != StorageClass::StorageBuffer;
            }
            self.has_push_constants |= class == StorageClass::PushConstant;
            if class == StorageClass::Workgroup {
                let bytes = inst.result_type.map_or(0, |pointer| globals.size(pointer));
                self.workgroup_bytes = self.workgroup_bytes.saturating_add(bytes);
                if !named.contains(&id) {
                    let least = self.least_unnamed_workgroup_bytes.unwrap_or(bytes);
                    self.least_unnamed_workgroup_bytes = Some(least.min(bytes));
                }
            }
        }
    }

    pub fn is_compute(&self) -> bool {
        self.model == ExecutionModel::GLCompute as u32
    }

    pub fn has_builtin(&self, builtin: BuiltIn) -> bool {
        self.builtins.contains(&(builtin as u32))
    }

    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.capabilities.iter().copied().filter_map(Capability::from_u32)
    }
}

/// The integer constants of a module, and the sizes of its types.
#[derive(Default)]
struct Globals {
    numbers: HashMap<Word, u64>,
    /// Without padding. A pointer has the size of what it points to.
    sizes: HashMap<Word, u64>,
}

impl Globals {
    /// One pass is enough, since each is defined before it is used.
    fn of(module: &Module) -> Self {
        let mut globals = Self::default();
        for inst in &module.types_global_values {
            let Some(id) = inst.result_id else { continue };
            match (inst.class.opcode, &inst.operands[..]) {
                (Op::Constant | Op::SpecConstant, &[Operand::LiteralBit32(bits)]) => {
                    globals.numbers.insert(id, bits.into())
                }
                (Op::Constant | Op::SpecConstant, &[Operand::LiteralBit64(bits)]) => globals.numbers.insert(id, bits),
                _ => globals.sizes.insert(id, globals.size_of_type(inst)),
            };
        }
        globals
    }

    fn size_of_type(&self, inst: &Instruction) -> u64 {
        match (inst.class.opcode, &inst.operands[..]) {
            (Op::TypeBool, _) => BOOL_BYTES,
            (Op::TypeInt | Op::TypeFloat, &[Operand::LiteralBit32(bits), ..]) => u64::from(bits / 8),
            (Op::TypeVector | Op::TypeMatrix, &[Operand::IdRef(element), Operand::LiteralBit32(count)]) => {
                self.size(element).saturating_mul(count.into())
            }
            (Op::TypeArray, &[Operand::IdRef(element), Operand::IdRef(length)]) => {
                self.size(element).saturating_mul(self.numbers.get(&length).copied().unwrap_or(0))
            }
            (Op::TypeStruct | Op::TypePointer, parts) => {
                parts.iter().filter_map(Operand::id_ref_any).map(|part| self.size(part)).fold(0, u64::saturating_add)
            }
            _ => 0,
        }
    }

    fn size(&self, ty: Word) -> u64 {
        self.sizes.get(&ty).copied().unwrap_or(0)
    }

    /// The first scope of an instruction says which invocations take part.
    fn has_subgroup_scope(&self, inst: &Instruction) -> bool {
        let Some(Operand::IdScope(scope)) = inst.operands.first() else { return false };
        inst.class.opcode != Op::MemoryBarrier && self.numbers.get(scope) == Some(&(Scope::Subgroup as u64))
    }
}

fn code(module: &Module) -> impl Iterator<Item = &Instruction> {
    module.functions.iter().flat_map(|function| function.all_inst_iter())
}

fn local_size(module: &Module, entry: Word) -> Option<[u32; 3]> {
    use Operand::LiteralBit32 as Number;
    module.execution_modes.iter().find_map(|inst| match inst.operands[..] {
        [Operand::IdRef(id), Operand::ExecutionMode(ExecutionMode::LocalSize), Number(x), Number(y), Number(z)] => {
            (id == entry).then_some([x, y, z])
        }
        _ => None,
    })
}

/// The number that a decoration gives each id that has it.
fn decorated(module: &Module, wanted: Decoration) -> BTreeMap<Word, u32> {
    let mut numbers = BTreeMap::new();
    for inst in module.annotations.iter().filter(|inst| inst.class.opcode == Op::Decorate) {
        match inst.operands[..] {
            [Operand::IdRef(id), Operand::Decoration(kind), Operand::LiteralBit32(number)] if kind == wanted => {
                numbers.insert(id, number);
            }
            [Operand::IdRef(id), Operand::Decoration(kind), Operand::BuiltIn(builtin)] if kind == wanted => {
                numbers.insert(id, builtin as u32);
            }
            _ => {}
        }
    }
    numbers
}

/// Gives a valid module another `LocalSize`.
pub(crate) fn set_local_size(spirv: &mut [u32], size: [u32; 3]) {
    const HEADER_WORDS: usize = 5;
    // The first word of an instruction has its length in the high half, and its opcode in the low one.
    const MODE_WITH_THREE_NUMBERS: u32 = 6 << 16 | Op::ExecutionMode as u32;
    let mut at = HEADER_WORDS;
    while let Some(rest @ &mut [first, ..]) = spirv.get_mut(at..) {
        if let [MODE_WITH_THREE_NUMBERS, _entry, mode, x, y, z, ..] = rest
            && *mode == ExecutionMode::LocalSize as u32
        {
            [*x, *y, *z] = size;
        }
        at += (first as usize >> 16).max(1);
    }
}
