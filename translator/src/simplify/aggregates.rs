//! Builds with instructions each constant vector or aggregate that has a member which only instructions can compute.
//!
//! Lowering writes out an aggregate of numbers and addresses. But LLVM also folds other expressions into one, such as
//! a part of an address. Those members become operands, which `inline` then expands like any constant expression:
//!
//! ```text
//!     <i32 ptrtoint (@g), i32 7>          %v = insertelement <i32 poison, i32 7>, i32 ptrtoint (@g), 0
//! ```

use airlift_air::edit::map_operands;
use airlift_air::ir::{BlockId, ConstId, ConstantKind, Inst, Module, Op, Type, TypeId, Value};
use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::query::address::constant_address;

pub(crate) fn build_computed_aggregates(module: &mut Module) {
    let computed = computed_constants(module);
    let is_aggregate = |id: &ConstId| matches!(module.constants[*id].kind, ConstantKind::Aggregate(_));
    let aggregates: FxHashSet<ConstId> = computed.iter().copied().filter(is_aggregate).collect();
    if aggregates.is_empty() {
        return;
    }
    for id in module.functions.keys() {
        let mut function = module.functions[id].clone();
        let first = function.insts.len();
        let mut builder =
            Builder { module, computed: &computed, first, insts: Vec::new(), built: FxHashMap::default() };
        map_operands(&mut function, |value| match value {
            Value::Const(constant) if aggregates.contains(&constant) => builder.value(constant),
            _ => value,
        });
        if !builder.insts.is_empty() {
            // They depend on constants alone, so the start of the function serves every use.
            let ids: Vec<_> = builder.insts.into_iter().map(|inst| function.insts.push(inst)).collect();
            function.blocks[BlockId::ENTRY].insts.splice(..0, ids);
            module.functions[id] = function;
        }
    }
}

/// The expressions that are no address, and the aggregates that hold one at any depth.
fn computed_constants(module: &Module) -> FxHashSet<ConstId> {
    let mut computed = FxHashSet::default();
    // A constant comes after its members.
    for (id, constant) in module.constants.iter() {
        let is_computed = match &constant.kind {
            ConstantKind::Expr(..) => constant_address(module, id).is_none(),
            ConstantKind::Aggregate(members) => members.iter().any(|member| computed.contains(member)),
            _ => false,
        };
        if is_computed {
            computed.insert(id);
        }
    }
    computed
}

/// The instructions that one function gains.
struct Builder<'a> {
    module: &'a mut Module,
    computed: &'a FxHashSet<ConstId>,
    /// The position in the function's arena that the first of them will have.
    first: usize,
    insts: Vec<Inst>,
    built: FxHashMap<ConstId, Value>,
}

impl Builder<'_> {
    /// It recurses only as deeply as types nest, which the reader limits.
    fn value(&mut self, id: ConstId) -> Value {
        if let Some(&value) = self.built.get(&id) {
            return value;
        }
        let ty = self.module.constants[id].ty;
        let ConstantKind::Aggregate(members) = self.module.constants[id].kind.clone() else { return Value::Const(id) };
        let computed = self.computed;

        let mut plain = members.clone();
        for member in plain.iter_mut().filter(|member| computed.contains(member)) {
            *member = self.module.constants.intern(self.module.constants[*member].ty, ConstantKind::Poison);
        }
        let mut whole = Value::Const(self.module.constants.intern(ty, ConstantKind::Aggregate(plain)));
        for (index, &member) in (0..).zip(&members).filter(|(_, member)| computed.contains(member)) {
            let member = self.value(member);
            let inst = if let Type::Vector(..) = self.module.types[ty] {
                let index = Value::Const(self.module.scalar(TypeId::I32, u64::from(index)));
                Inst::new(Op::InsertElement, ty, [whole, member, index])
            } else {
                Inst::new(Op::InsertValue([index].into()), ty, [whole, member])
            };
            whole = Value::Inst(EntityRef::new(self.first + self.insts.len()));
            self.insts.push(inst);
        }
        self.built.insert(id, whole);
        whole
    }
}
