//! Copies a module without the functions, globals, constants and metadata that nothing names.

use std::collections::HashMap;

use airlift_air::edit::map_operands;
use airlift_air::ir::{ConstId, ConstantKind, FuncId, GlobalId, MdId, MdOperand, Module, Op, Value};

/// What remains is what the named metadata and the static initialisers reach.
pub(super) fn strip(old: &Module) -> Module {
    let mut copier = Copier {
        old,
        new: Module { triple: old.triple.clone(), types: old.types.clone(), ..Module::default() },
        functions: HashMap::new(),
        globals: HashMap::new(),
        nodes: HashMap::new(),
        constants: HashMap::new(),
        unfilled: Vec::new(),
    };
    for (name, nodes) in old.metadata.named.iter().filter(|(_, nodes)| !nodes.is_empty()) {
        let nodes = nodes.iter().map(|&node| copier.node(node)).collect();
        copier.new.metadata.named.push((name.clone(), nodes));
    }
    // An initialiser of size 1 only returns.
    for initialiser in old.static_initialisers().filter(|&id| old.functions[id].size() > 1) {
        copier.function(initialiser);
    }
    // Contents are copied from a list, since calls, initial values and nodes may form long chains and cycles.
    while let Some(item) = copier.unfilled.pop() {
        match item {
            Unfilled::Function(id) => copier.fill_function(id),
            Unfilled::Global(id) => copier.fill_global(id),
            Unfilled::Node(id) => copier.fill_node(id),
        }
    }
    copier.new
}

/// Something in the new module that still names things of the old one.
enum Unfilled {
    Function(FuncId),
    Global(GlobalId),
    Node(MdId),
}

/// Gives the new id for each old one, and copies the thing when it is first asked for.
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

    /// It may recurse, since the verifier limits how deeply constants nest.
    fn constant(&mut self, id: ConstId) -> ConstId {
        if let Some(&new) = self.constants.get(&id) {
            return new;
        }
        let mut constant = self.old.constants[id].clone();
        match &mut constant.kind {
            ConstantKind::Aggregate(parts) | ConstantKind::Expr(_, parts) => {
                for part in parts {
                    *part = self.constant(*part);
                }
            }
            ConstantKind::Global(global) => *global = self.global(*global),
            ConstantKind::Function(function) => *function = self.function(*function),
            ConstantKind::Bits(_) | ConstantKind::Wide(_) => {}
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
        }
        let new = self.new.constants.intern(constant.ty, constant.kind);
        self.constants.insert(id, new);
        new
    }

    fn fill_global(&mut self, id: GlobalId) {
        self.new.globals[id].init = self.new.globals[id].init.map(|init| self.constant(init));
    }

    fn fill_node(&mut self, id: MdId) {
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

    /// The function has been tidied, so its arena holds only instructions that are in use.
    fn fill_function(&mut self, id: FuncId) {
        let mut function = self.new.functions[id].clone();
        for inst in function.insts.values_mut() {
            if let Op::Call(callee) = &mut inst.op {
                *callee = self.function(*callee);
            }
        }
        map_operands(&mut function, |value| match value {
            Value::Const(constant) => Value::Const(self.constant(constant)),
            Value::Inst(_) | Value::Param(_) => value,
        });
        self.new.functions[id] = function;
    }
}
