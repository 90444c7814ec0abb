//! Copies a module without the functions, globals, constants and metadata that nothing names.

use std::collections::HashMap;

use airlift_air::ir::{ConstId, ConstantKind, FuncId, GlobalId, MdId, MdOperand, Module, Op, Value};

use super::tidy::map_operands;

pub(super) fn compact(old: &Module) -> Module {
    let new = Module { triple: old.triple.clone(), types: old.types.clone(), ..Module::default() };
    let (functions, globals, nodes, constants, unfilled) = Default::default();
    let mut copier = Copier { old, new, functions, globals, nodes, constants, unfilled };
    for (name, nodes) in old.metadata.named.iter().filter(|(_, nodes)| !nodes.is_empty()) {
        let nodes = nodes.iter().map(|&node| copier.node(node)).collect();
        copier.new.metadata.named.push((name.clone(), nodes));
    }
    for initialiser in old.static_initialisers().filter(|&id| old.functions[id].size() > 1) {
        copier.function(initialiser);
    }
    // Contents are copied from a list, since calls, initial values and nodes may form long chains and cycles.
    while let Some(item) = copier.unfilled.pop() {
        copier.fill(item);
    }
    copier.new
}

/// Something in the new module that still names things of the old one.
enum Unfilled {
    Function(FuncId),
    Global(GlobalId),
    Node(MdId),
}

struct Copier<'a> {
    old: &'a Module,
    new: Module,
    functions: HashMap<FuncId, FuncId>,
    globals: HashMap<GlobalId, GlobalId>,
    nodes: HashMap<MdId, MdId>,
    constants: HashMap<ConstId, ConstId>,
    unfilled: Vec<Unfilled>,
}

impl Copier<'_> {
    fn function(&mut self, id: FuncId) -> FuncId {
        *self.functions.entry(id).or_insert_with(|| {
            let new = self.new.functions.push(self.old.functions[id].clone());
            self.unfilled.push(Unfilled::Function(new));
            new
        })
    }

    fn global(&mut self, id: GlobalId) -> GlobalId {
        *self.globals.entry(id).or_insert_with(|| {
            let new = self.new.globals.push(self.old.globals[id].clone());
            self.unfilled.push(Unfilled::Global(new));
            new
        })
    }

    fn node(&mut self, id: MdId) -> MdId {
        *self.nodes.entry(id).or_insert_with(|| {
            let new = self.new.metadata.nodes.push(self.old.metadata.nodes[id].clone());
            self.unfilled.push(Unfilled::Node(new));
            new
        })
    }

    fn constant(&mut self, id: ConstId) -> ConstId {
        if let Some(&new) = self.constants.get(&id) {
            return new;
        }
        let mut constant = self.old.constants[id].clone();
        match &mut constant.kind {
            ConstantKind::Aggregate(parts) | ConstantKind::Expr(_, parts) => {
                parts.iter_mut().for_each(|part| *part = self.constant(*part));
            }
            ConstantKind::Global(global) => *global = self.global(*global),
            ConstantKind::Function(function) => *function = self.function(*function),
            ConstantKind::Bits(_) | ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
        }
        let new = self.new.constants.intern(constant.ty, constant.kind);
        self.constants.insert(id, new);
        new
    }

    fn fill(&mut self, item: Unfilled) {
        match item {
            Unfilled::Global(id) => self.new.globals[id].init = self.new.globals[id].init.map(|it| self.constant(it)),
            Unfilled::Node(id) => {
                let mut operands = std::mem::take(&mut self.new.metadata.nodes[id]);
                for operand in &mut operands {
                    match operand {
                        MdOperand::Const(constant) => *constant = self.constant(*constant),
                        MdOperand::Node(node) => *node = self.node(*node),
                        MdOperand::Null | MdOperand::String(_) => {}
                    }
                }
                self.new.metadata.nodes[id] = operands;
            }
            Unfilled::Function(id) => {
                let mut function = self.new.functions[id].clone();
                let (arena, mut numbers) = (std::mem::take(&mut function.insts), HashMap::new());
                for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
                    let new = function.insts.push(arena[*inst].clone());
                    numbers.insert(std::mem::replace(inst, new), new);
                    if let Op::Call(callee) = &mut function.insts[new].op {
                        *callee = self.function(*callee);
                    }
                }
                // A use of an instruction that is gone becomes one that the verifier rejects.
                let gone = Value::Param(u32::MAX);
                map_operands(&mut function, |value| match value {
                    Value::Const(constant) => Value::Const(self.constant(constant)),
                    Value::Inst(inst) => numbers.get(&inst).map_or(gone, |&new| Value::Inst(new)),
                    Value::Param(_) => value,
                });
                self.new.functions[id] = function;
            }
        }
    }
}
