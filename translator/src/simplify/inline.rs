//! Copies a function with its callees in place.
//!
//! The copy has no hints and no constant expressions among its operands, and its allocas stand in
//! the entry block. A call becomes a phi of the callee's returns, so its uses need no change.

use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{
    Block, BlockId, ConstId, ConstantKind, FuncId, Function, Inst, InstId, Module, Op, Param, Terminator, Type, TypeId,
    Value,
};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// `root` with `prologue` before it. With `keep_calls`, only the prologue is inlined.
pub(super) fn inline(module: &mut Module, root: FuncId, prologue: &[FuncId], keep_calls: bool) -> Function {
    let copiers = declare_copiers(module);
    let not_volatile = Value::Const(module.zero(TypeId::I1));
    let module = &*module;
    let source = &module.functions[root];
    let mut out = Function::new(&module.types, source.name.clone(), source.params.clone(), source.result);
    out.section = source.section.clone();
    out.params.iter_mut().for_each(|param| param.by_value = None);
    let mut inliner = Inliner { module, out, keep_calls, copiers, not_volatile, expressions: FxHashMap::default() };
    let mut block = inliner.out.blocks.push(Block::default());
    for &initialiser in prologue {
        block = inliner.call(initialiser, &[], block, None);
    }
    let params: Vec<Value> = (0..source.params.len() as u32).map(Value::Param).collect();
    for (block, value) in inliner.copy(root, &params, block) {
        inliner.out.blocks[block].terminator = Terminator::Return(value);
    }
    inliner.out
}

/// For the pointer type and the object type of each `byval` parameter: a `memcpy`, and the length to give it.
type Copiers = FxHashMap<(TypeId, TypeId), (FuncId, ConstId)>;

/// A `byval` argument is copied as bytes. A load and a store of its type would lose what a union keeps in its padding.
fn declare_copiers(module: &mut Module) -> Copiers {
    let params = module.functions.values().flat_map(|function| &function.params);
    let by_value: Vec<(TypeId, TypeId)> = params.filter_map(|param| Some((param.ty, param.by_value?))).collect();
    let mut copiers = Copiers::default();
    let mut declared = FxHashMap::default();
    for (pointer, object) in by_value {
        let memcpy = *declared.entry(pointer).or_insert_with(|| declare_memcpy(module, pointer));
        let length = module.scalar(TypeId::I64, module.types.layout(object).size);
        copiers.insert((pointer, object), (memcpy, length));
    }
    copiers
}

fn declare_memcpy(module: &mut Module, pointer: TypeId) -> FuncId {
    let params = [pointer, pointer, TypeId::I64, TypeId::I1];
    let fits = |function: &Function| {
        function.intrinsic == Some(Intrinsic::Memcpy) && function.params.iter().map(|param| param.ty).eq(params)
    };
    if let Some((id, _)) = module.functions.iter().find(|(_, function)| fits(function)) {
        return id;
    }
    let space = if let Type::Pointer(space) = module.types[pointer] { space.0 } else { 0 };
    let name = format!("llvm.memcpy.p{space}.p{space}.i64");
    module.functions.push(Function::new(&module.types, name, params.map(Param::new).into(), TypeId::VOID))
}

struct Inliner<'a> {
    module: &'a Module,
    out: Function,
    keep_calls: bool,
    copiers: Copiers,
    not_volatile: Value,
    expressions: FxHashMap<ConstId, Value>,
}

impl Inliner<'_> {
    /// Inlines a call at the end of `block`, and gives the block that follows it.
    fn call(&mut self, callee: FuncId, args: &[Value], block: BlockId, result: Option<InstId>) -> BlockId {
        let mut args = args.to_vec();
        for (arg, param) in args.iter_mut().zip(&self.module.functions[callee].params) {
            if let Some(ty) = param.by_value {
                let align = param.by_value_align.max(self.module.types.layout(ty).align.min(16) as u32);
                let copy = self.out.append(BlockId::ENTRY, Inst::new(Op::Alloca { ty, align }, param.ty, []));
                let (memcpy, length) = self.copiers[&(param.ty, ty)];
                let mut call =
                    Inst::new(Op::Call(memcpy), TypeId::VOID, [copy, *arg, Value::Const(length), self.not_volatile]);
                call.pointer_align[0] = align.ilog2() as u8;
                self.out.append(block, call);
                *arg = copy;
            }
        }
        let returns = self.copy(callee, &args, block);
        let after = self.out.blocks.push(Block::default());
        returns.iter().for_each(|&(from, _)| self.out.blocks[from].terminator = Terminator::Jump(after));
        if let Some(id) = result.filter(|&id| self.out.insts[id].ty != TypeId::VOID) {
            let (blocks, values) = (returns.iter().map(|r| r.0).collect(), returns.iter().filter_map(|r| r.1));
            self.out.insts[id] = Inst::new(Op::Phi(blocks), self.out.insts[id].ty, values);
            self.out.blocks[after].insts.push(id);
        }
        after
    }

    /// Copies a body after `from`, and gives the blocks that return, with their values.
    fn copy(&mut self, id: FuncId, args: &[Value], from: BlockId) -> Vec<(BlockId, Option<Value>)> {
        let source = &self.module.functions[id];
        let (first_inst, first_block) = (self.out.insts.len(), self.out.blocks.len());
        let new_inst = |id: InstId| InstId::new(first_inst + id.index());
        let new_block = |id: BlockId| BlockId::new(first_block + id.index());
        source.insts.values().for_each(|inst| _ = self.out.insts.push(inst.clone()));
        source.blocks.keys().for_each(|_| _ = self.out.blocks.push(Block::default()));
        self.out.blocks[from].terminator = Terminator::Jump(new_block(BlockId::ENTRY));
        let operand = |this: &mut Self, value: Value| match value {
            Value::Param(index) => args[index as usize],
            Value::Inst(id) => Value::Inst(new_inst(id)),
            Value::Const(id) => this.constant(id),
        };

        let (mut returns, mut ends, mut phis) = (Vec::new(), Vec::with_capacity(source.blocks.len()), Vec::new());
        for (block, contents) in &source.blocks {
            let mut current = new_block(block);
            for &old in &contents.insts {
                let (id, inst) = (new_inst(old), &source.insts[old]);
                let operands: SmallVec<[Value; 3]> = inst.args.iter().map(|&arg| operand(self, arg)).collect();
                match inst.op {
                    Op::Call(callee) if self.module.functions[callee].intrinsic == Some(Intrinsic::Hint) => continue,
                    Op::Call(callee) if self.module.functions[callee].is_defined() && !self.keep_calls => {
                        current = self.call(callee, &operands, current, Some(id));
                        continue;
                    }
                    Op::Phi(_) => phis.push(id),
                    _ => {}
                }
                self.out.insts[id].args = operands;
                self.out.blocks[if matches!(inst.op, Op::Alloca { .. }) { BlockId::ENTRY } else { current }]
                    .insts
                    .push(id);
            }
            let mut terminator = contents.terminator.clone();
            terminator.map_successors(new_block);
            terminator.operand_mut().into_iter().for_each(|value| *value = operand(self, *value));
            if let Terminator::Return(value) = terminator {
                returns.push((current, value));
            }
            self.out.blocks[current].terminator = terminator;
            ends.push(current);
        }
        for id in phis {
            if let Op::Phi(blocks) = &mut self.out.insts[id].op {
                blocks.iter_mut().for_each(|block| *block = ends[block.index()]);
            }
        }
        returns
    }

    /// A constant, or the instructions that compute it if it is an expression.
    fn constant(&mut self, id: ConstId) -> Value {
        let is_expression = |id: ConstId| matches!(self.module.constants[id].kind, ConstantKind::Expr(..));
        let mut work: SmallVec<[ConstId; 4]> = is_expression(id).then_some(id).into_iter().collect();
        while let Some(&next) = work.last() {
            let constant = &self.module.constants[next];
            let ConstantKind::Expr(op, args) = &constant.kind else { break };
            if let Some(&inner) = args.iter().find(|&&arg| is_expression(arg) && !self.expressions.contains_key(&arg)) {
                work.push(inner);
                continue;
            }
            if !self.expressions.contains_key(&next) {
                let args = args.iter().map(|arg| self.expressions.get(arg).copied().unwrap_or(Value::Const(*arg)));
                let value = self.out.append(BlockId::ENTRY, Inst::new(op.clone(), constant.ty, args));
                self.expressions.insert(next, value);
            }
            work.pop();
        }
        self.expressions.get(&id).copied().unwrap_or(Value::Const(id))
    }
}
