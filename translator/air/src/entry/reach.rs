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
        let mut reach = Self { functions: EntitySet::new(), globals: EntitySet::new() };
        let mut functions: Vec<FuncId> = module.static_initialisers().chain([entry]).collect();
        let mut constants = Vec::<ConstId>::new();
        let mut seen = EntitySet::new();
        while let Some(id) = functions.pop() {
            if !reach.functions.insert(id) {
                continue;
            }
            let function = &module.functions[id];
            let mut values = Vec::from_iter(function.blocks.values().filter_map(|block| block.terminator.operand()));
            for (_, inst) in function.instructions() {
                values.extend_from_slice(&inst.args);
                if let Op::Call(callee) = inst.op {
                    functions.push(callee);
                }
            }
            constants
                .extend(values.iter().filter_map(|value| if let Value::Const(id) = *value { Some(id) } else { None }));
            while let Some(id) = constants.pop() {
                if !seen.insert(id) {
                    continue;
                }
                match &module.constants[id].kind {
                    &ConstantKind::Function(function) => functions.push(function),
                    &ConstantKind::Global(global) => {
                        reach.globals.insert(global);
                        constants.extend(module.globals[global].init);
                    }
                    ConstantKind::Aggregate(members) => constants.extend(members.iter()),
                    ConstantKind::Expr(_, operands) => constants.extend(operands.iter()),
                    ConstantKind::Undef | ConstantKind::Poison | ConstantKind::Zero | ConstantKind::Bits(_) => {}
                }
            }
        }
        reach
    }
}
