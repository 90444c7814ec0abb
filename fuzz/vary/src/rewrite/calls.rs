//! Moves code into helper functions, and out of them.

use std::mem;

use airlift_air::edit::{self, Form};
use airlift_air::ir::{Block, BlockId, FastMath, FuncId, Function, Inst, Op, Param, Terminator, Type, TypeId, Value};

use super::cursor::Cursor;
use super::run::Run;
use super::sites::is_storable;
use super::step::Step;
use crate::reach;

/// The most instructions that inlining one helper may add to a function.
const MAX_GROWTH: usize = 2000;

/// Makes a helper of the instructions after the cursor.
pub(super) fn outline(cursor: &mut Cursor<'_, '_, '_>, length: usize) {
    let run = Run::take(cursor, length);
    let types: Vec<TypeId> = run.outputs.iter().map(|&id| cursor.function.insts[id].ty).collect();
    let are_storable = types.iter().all(|&ty| is_storable(&cursor.step.module.types, ty));
    if types.is_empty() || (are_storable && cursor.step.rng.one_in(2)) {
        through_pointers(cursor, &run, &types);
    } else {
        through_a_struct(cursor, &run, &types);
    }
}

/// A helper that holds a copy of the run, and the outputs of that copy. The first of `args` are the run's inputs.
fn helper(cursor: &Cursor<'_, '_, '_>, run: &Run, args: &[Value], result: TypeId) -> (Function, Vec<Value>) {
    let params = args.iter().map(|&arg| Param::new(cursor.type_of(arg))).collect();
    let mut helper = cursor.step.new_helper("outlined", params, result);
    let body = helper.blocks.push(Block::default());
    let inputs: Vec<Value> = (0..run.inputs.len() as u32).map(Value::Param).collect();
    let outputs = run.copy(&mut helper, body, &inputs);
    (helper, outputs)
}

fn through_pointers(cursor: &mut Cursor<'_, '_, '_>, run: &Run, types: &[TypeId]) {
    let places: Vec<_> = types.iter().map(|&ty| cursor.local(ty)).collect();
    let args: Vec<Value> = run.inputs.iter().copied().chain(places.iter().map(|place| place.pointer)).collect();
    let (mut helper, outputs) = helper(cursor, run, &args, TypeId::VOID);
    for (at, place) in places.iter().enumerate() {
        let target = Value::Param((run.inputs.len() + at) as u32);
        let store = Op::Store { align: place.align, volatile: false };
        helper.append(BlockId::ENTRY, Inst::new(store, TypeId::VOID, [outputs[at], target]));
    }
    helper.blocks[BlockId::ENTRY].terminator = Terminator::Return(None);

    let helper = cursor.step.module.functions.push(helper);
    cursor.call(helper, &args);
    for (at, place) in places.iter().enumerate() {
        let load = Op::Load { align: place.align, volatile: false };
        cursor.redefine(run.outputs[at], Inst::new(load, types[at], [place.pointer]));
    }
}

fn through_a_struct(cursor: &mut Cursor<'_, '_, '_>, run: &Run, types: &[TypeId]) {
    let result = cursor.intern(Type::Struct { fields: types.into(), packed: false });
    let (mut helper, outputs) = helper(cursor, run, &run.inputs, result);
    let mut packed = Value::Const(cursor.step.module.undef(result));
    for (field, output) in (0..).zip(outputs) {
        packed = helper.append(BlockId::ENTRY, Inst::new(Op::InsertValue([field].into()), result, [packed, output]));
    }
    helper.blocks[BlockId::ENTRY].terminator = Terminator::Return(Some(packed));

    let helper = cursor.step.module.functions.push(helper);
    let returned = cursor.call(helper, &run.inputs);
    for (field, (&output, &ty)) in (0..).zip(run.outputs.iter().zip(types)) {
        cursor.redefine(output, Inst::new(Op::ExtractValue([field].into()), ty, [returned]));
    }
}

/// Moves the body of one function to a helper, which it then calls. Returns 1, for the one place.
pub(super) fn wrap(step: &mut Step<'_, '_>) -> usize {
    let id = step.rng.pick(&step.functions);
    let outer = &step.module.functions[id];
    let result = outer.result;
    // What the attributes of the parameters ask for, the outer function has done.
    let params: Vec<Param> = outer.params.iter().map(|param| Param::new(param.ty)).collect();
    let args = (0..params.len() as u32).map(Value::Param);
    let mut inner = step.new_helper("wrapped", params, result);
    inner.blocks = mem::take(&mut step.module.functions[id].blocks);
    inner.insts = mem::take(&mut step.module.functions[id].insts);
    let inner = step.module.functions.push(inner);

    let outer = &mut step.module.functions[id];
    let body = outer.blocks.push(Block::default());
    let returned = outer.append(body, Inst::new(Op::Call(inner), result, args));
    outer.blocks[body].terminator = Terminator::Return((result != TypeId::VOID).then_some(returned));
    1
}

/// Inlines each call that one function makes of one helper, if there is any such pair.
pub(super) fn inline(step: &mut Step<'_, '_>) -> bool {
    let functions = &step.module.functions;
    let is_cheap = |caller: FuncId, helper: FuncId| {
        let calls = reach::callees(&functions[caller]).filter(|&callee| callee == helper).count();
        calls * functions[helper].size() <= MAX_GROWTH
    };
    let calls = step.functions.iter().flat_map(|&id| reach::callees(&functions[id]).map(move |callee| (id, callee)));
    let pairs = calls.filter(|&(caller, callee)| step.functions.contains(&callee) && is_cheap(caller, callee));
    let Some((caller, helper)) = step.rng.choose(pairs) else { return false };

    let mut inlined = edit::inline(step.module, caller, &[], Form::AsWritten, &|callee| callee == helper);
    edit::tidy(&mut inlined, |_| true);
    // Sums that a call kept apart could now be regrouped together, which the original's bounds do not cover.
    for inst in inlined.insts.values_mut() {
        inst.fast = FastMath(inst.fast.0 & !FastMath::REASSOC.0);
    }
    step.module.functions[caller] = inlined;
    true
}
