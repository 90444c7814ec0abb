//! The functions and globals that an entry point can reach.

use cranelift_entity::EntitySet;

use crate::ir::{ConstId, ConstantKind, FuncId, GlobalId, Module, Op, Value};

/// What an entry point and the static initialisers name, directly or through what they name.
pub(super) struct Reach {
    pub functions: EntitySet<FuncId>,
    pub globals: EntitySet<GlobalId>,
}

impl Reach {
    pub fn of(module: &Module, entry: FuncId) -> Self {
        let mut walk = Walk {
            module,
            reach: Self { functions: EntitySet::new(), globals: EntitySet::new() },
            seen_constants: EntitySet::new(),
            functions: module.static_initialisers().chain([entry]).collect(),
            constants: Vec::new(),
        };
        loop {
            if let Some(id) = walk.constants.pop() {
                walk.visit_constant(id);
            } else if let Some(id) = walk.functions.pop() {
                walk.visit_function(id);
            } else {
                return walk.reach;
            }
        }
    }
}

struct Walk<'a> {
    module: &'a Module,
    reach: Reach,
    seen_constants: EntitySet<ConstId>,
    /// What is left to visit.
    functions: Vec<FuncId>,
    constants: Vec<ConstId>,
}

impl Walk<'_> {
    fn visit_function(&mut self, id: FuncId) {
        if !self.reach.functions.insert(id) {
            return;
        }
        let function = &self.module.functions[id];
        for (_, inst) in function.instructions() {
            for &arg in &inst.args {
                self.add_operand(arg);
            }
            if let Op::Call(callee) = inst.op {
                self.functions.push(callee);
            }
        }
        for operand in function.blocks.values().filter_map(|block| block.terminator.operand()) {
            self.add_operand(operand);
        }
    }

    fn add_operand(&mut self, operand: Value) {
        if let Value::Const(id) = operand {
            self.constants.push(id);
        }
    }

    fn visit_constant(&mut self, id: ConstId) {
        if !self.seen_constants.insert(id) {
            return;
        }
        match &self.module.constants[id].kind {
            &ConstantKind::Function(function) => self.functions.push(function),
            &ConstantKind::Global(global) => {
                self.reach.globals.insert(global);
                self.constants.extend(self.module.globals[global].init);
            }
            ConstantKind::Aggregate(operands) | ConstantKind::Expr(_, operands) => self.constants.extend(operands),
            ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Zero => {}
            ConstantKind::Bits(_) | ConstantKind::Wide(_) => {}
        }
    }
}
