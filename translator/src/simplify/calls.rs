//! The call graph: which helpers an entry point reaches, and whether they can stay functions.

use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{CastOp, ConstantKind, FUNCTION_CONSTANT_SECTION, FuncId, Function, Module, Op, Type, Value};
use cranelift_entity::SecondaryMap;

use super::address::{each_address, has_address, holds_pointer, is_offset_from_null};
use crate::error::{Error, Result};

/// How deeply calls may nest.
const MAX_DEPTH: usize = 64;
/// The most scalars that go into and out of a function that is kept.
const MAX_SCALARS: u64 = 128;

pub(crate) struct CallGraph {
    /// The defined functions that the entry point and the static initialisers call, callees first.
    pub helpers: Vec<FuncId>,
    /// Whether any of them has a simd operation.
    pub uses_simd: bool,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Unseen,
    Open,
    /// Its size and its depth of calls, with everything inlined.
    Done(usize, usize),
}

impl CallGraph {
    /// Refuses recursion, and a function that inlining would grow past `budget`.
    pub fn new(module: &Module, entry: FuncId, budget: usize) -> Result<Self> {
        let (mut graph, mut states) = (Self { helpers: Vec::new(), uses_simd: false }, SecondaryMap::new());
        let mut size = 0usize;
        for root in module.static_initialisers().chain([entry]) {
            size = size.saturating_add(graph.visit(module, root, 0, &mut states)?.0);
        }
        if size > budget {
            return Err(Error::limit(format_args!("inlining gives more than {budget} instructions, the budget")));
        }
        Ok(graph)
    }

    fn visit(
        &mut self,
        module: &Module,
        id: FuncId,
        depth: usize,
        states: &mut SecondaryMap<FuncId, State>,
    ) -> Result<(usize, usize)> {
        let function = &module.functions[id];
        let too_deep = || Error::limit(format_args!("calls nest more than {MAX_DEPTH} deep"));
        match states[id] {
            State::Done(size, height) => return Ok((size, height)),
            State::Open => return Err(Error::unsupported(format_args!("recursion (in `{}`)", function.name))),
            State::Unseen if depth > MAX_DEPTH => return Err(too_deep()),
            State::Unseen => states[id] = State::Open,
        }
        let (mut size, mut height) = (function.size(), 0);
        for callee in callees(function) {
            if module.functions[callee].is_defined() {
                let (inner_size, inner_height) = self.visit(module, callee, depth + 1, states)?;
                (size, height) = (size.saturating_add(inner_size), height.max(inner_height + 1));
            }
            self.uses_simd |= module.functions[callee].intrinsic.is_some_and(is_exchange);
        }
        if height > MAX_DEPTH {
            return Err(too_deep());
        }
        states[id] = State::Done(size, height);
        self.helpers.extend((depth > 0).then_some(id));
        Ok((size, height))
    }

    /// Why the helpers cannot stay functions, if they cannot.
    pub fn obstacle_to_keeping(&self, module: &Module) -> Option<String> {
        self.helpers
            .iter()
            .map(|&id| &module.functions[id])
            .find_map(|helper| obstacle(module, helper).map(|obstacle| format!("`{}` {obstacle}", helper.name)))
    }
}

/// Whether an intrinsic needs the lanes of a simdgroup to act together.
pub(crate) fn is_exchange(intrinsic: Intrinsic) -> bool {
    intrinsic.is_convergent()
        && !matches!(intrinsic, Intrinsic::ThreadgroupBarrier | Intrinsic::Texture(_) | Intrinsic::Derivative(_))
}

fn callees(function: &Function) -> impl Iterator<Item = FuncId> {
    function.instructions().filter_map(|(_, inst)| match inst.op {
        Op::Call(callee) => Some(callee),
        _ => None,
    })
}

fn obstacle(module: &Module, helper: &Function) -> Option<&'static str> {
    if helper.params.iter().map(|param| param.ty).chain([helper.result]).any(|ty| holds_pointer(&module.types, ty)) {
        return Some("takes or returns a pointer");
    }
    let parts =
        helper.params.iter().map(|param| param.ty).chain([helper.result]).map(|ty| module.types.layout(ty).parts);
    if parts.fold(0, u64::saturating_add) > MAX_SCALARS {
        return Some("takes or returns large values");
    }
    let mut intrinsics = callees(helper).filter_map(|callee| module.functions[callee].intrinsic);
    if intrinsics.any(|intrinsic| {
        intrinsic.is_convergent()
            || matches!(
                intrinsic,
                Intrinsic::Builtin(_) | Intrinsic::Matrix(_) | Intrinsic::Fence | Intrinsic::Atomic { .. }
            )
    }) {
        return Some("depends on its simdgroup or threadgroup");
    }
    let mut returned = helper.blocks.values().filter_map(|block| block.terminator.operand());
    let mut shares_memory = returned.any(|value| matches!(value, Value::Const(id) if has_address(module, id)));
    for (_, inst) in helper.instructions() {
        // A pointer that is not derived from an alloca or a global in plain sight could be anyone's.
        shares_memory |=
            holds_pointer(&module.types, inst.ty) && matches!(inst.op, Op::Load { .. } | Op::Cast(CastOp::IntToPtr));
        // An address that becomes a number or bytes may be returned, and the caller would not know its object.
        shares_memory |= inst.op == Op::Cast(CastOp::PtrToInt);
        shares_memory |=
            matches!(inst.op, Op::Store { .. }) && holds_pointer(&module.types, module.type_of(helper, inst.args[0]));
        shares_memory |= is_offset_from_null(module, inst);
        for &arg in &inst.args {
            let Value::Const(id) = arg else { continue };
            shares_memory |= matches!(module.constants[id].kind, ConstantKind::Function(_));
            each_address(module, id, &mut |global| {
                let global = &module.globals[global];
                shares_memory |= global.init.is_some_and(|init| has_address(module, init));
                shares_memory |= !matches!(module.types[module.constants[id].ty], Type::Pointer(_));
                shares_memory |= !global.constant && global.section.as_deref() != Some(FUNCTION_CONSTANT_SECTION);
            });
        }
    }
    shares_memory.then_some("shares memory with its caller")
}
