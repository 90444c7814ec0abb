//! Builds functions of the low IR, numbering values as it goes.
//!
//! Blocks are entered in a preorder of the dominator tree, so a pure node can be reused whenever
//! its block is on the path to the current one. The methods take `&self` so that calls can nest:
//! `b.add(b.mul(x, y), 1)`.

use std::cell::{Ref, RefCell, RefMut};
use std::hash::{DefaultHasher, Hash, Hasher};

use airlift_abi::{Feature, Flow, Profile, Workaround};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::peephole::Known;
use super::{Block, Effect, Exit, FuncRef, Function, Functions, Node, Op, Stmt, Ty, Val};
use crate::structure;

/// The results of a node or a call.
pub(crate) type Vals = SmallVec<[Val; 4]>;

/// A value, or a literal that takes the type of the operand beside it.
pub(crate) trait Operand: Copy {
    fn value(self, b: &Builder, beside: Ty) -> Val;
}

impl Operand for Val {
    fn value(self, _: &Builder, _: Ty) -> Val {
        self
    }
}

impl Operand for u32 {
    fn value(self, b: &Builder, beside: Ty) -> Val {
        b.constant(if beside == Ty::U64 { Ty::U64 } else { Ty::U32 }, self.into())
    }
}

impl Operand for f32 {
    fn value(self, b: &Builder, _: Ty) -> Val {
        b.constant(Ty::F32, self.to_bits().into())
    }
}

impl Operand for bool {
    fn value(self, b: &Builder, _: Ty) -> Val {
        b.constant(Ty::Bool, self.into())
    }
}

/// The function under construction.
#[derive(Default)]
struct Draft {
    function: Function,
    known: Vec<Known>,
    numbering: FxHashMap<Node, (Val, usize)>,
    /// The dominators of the current block, which is the last.
    path: Vec<usize>,
    on_path: Vec<bool>,
}

pub(crate) struct Builder<'a> {
    profile: &'a Profile,
    draft: RefCell<Draft>,
    functions: RefCell<Functions>,
    routines: RefCell<FxHashMap<(&'static str, u64), FuncRef>>,
}

impl<'a> Builder<'a> {
    pub fn new(profile: &'a Profile) -> Self {
        Self { profile, draft: RefCell::default(), functions: RefCell::default(), routines: RefCell::default() }
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.profile.has(feature)
    }

    pub fn needs(&self, workaround: Workaround) -> bool {
        self.profile.workarounds.contains(&workaround)
    }

    pub fn functions(&self) -> Ref<'_, Functions> {
        self.functions.borrow()
    }

    pub fn functions_mut(&self) -> RefMut<'_, Functions> {
        self.functions.borrow_mut()
    }

    /// The function under construction.
    pub fn current(&self) -> RefMut<'_, Function> {
        RefMut::map(self.draft.borrow_mut(), |draft| &mut draft.function)
    }

    /// Builds a graph of blocks in `build`, which gets the parameters.
    pub fn function<T>(&self, params: &[Ty], build: impl FnOnce(&[Val]) -> T) -> (Function, T) {
        self.within(Function { params: params.to_vec(), ..Function::default() }, || {
            self.enter(self.new_block(), None);
            let params = (0..).zip(params).map(|(index, &ty)| self.pure(Op::Param(index), ty, &[]));
            build(&params.collect::<Vals>())
        })
    }

    /// Makes `function` the one under construction while `build` runs.
    pub fn within<T>(&self, function: Function, build: impl FnOnce() -> T) -> (Function, T) {
        let on_path = vec![false; function.blocks.len()];
        let outer = self.draft.replace(Draft { function, on_path, ..Draft::default() });
        let result = build();
        (self.draft.replace(outer).function, result)
    }

    /// The nodes that `build` makes, for a function that is already structured. It must not branch.
    pub fn straight_line<T>(&self, build: impl FnOnce() -> T) -> (Vec<Val>, T) {
        let block = self.new_block();
        self.enter(block, None);
        let result = build();
        (std::mem::take(&mut self.current().blocks[block].nodes), result)
    }

    /// Adds a structured function to the program.
    pub fn define(&self, mut function: Function) -> FuncRef {
        let mut functions = self.functions_mut();
        let mut effect = Effect::Pure;
        super::for_each_run(&function.body, &mut |run| {
            effect = run.iter().fold(effect, |effect, &id| effect.max(function.nodes[id].op.effect(&functions)));
        });
        function.effect = effect;
        functions.push(function)
    }

    /// Calls a function that `body` builds on first use. `name` and `variant` identify it, so
    /// `body` may depend on nothing else, and may use no value but its parameters.
    pub fn routine<R: AsRef<[Val]>>(
        &self,
        name: &'static str,
        variant: impl Hash,
        args: &[Val],
        body: impl FnOnce(&[Val]) -> R,
    ) -> Vals {
        let params: SmallVec<[Ty; 8]> = args.iter().map(|&arg| self.ty(arg)).collect();
        let mut hasher = DefaultHasher::new();
        (variant, &params).hash(&mut hasher);
        let key = (name, hasher.finish());
        let known = self.routines.borrow().get(&key).copied();
        let callee = known.unwrap_or_else(|| {
            let (mut function, ()) =
                self.function(&params, |params| self.exit(Exit::Return(body(params).as_ref().to_vec())));
            let nested = structure::structure(&mut function, &self.functions(), None, false);
            debug_assert_eq!(nested.map(|(flow, _)| flow), Ok(Flow::Direct), "routines nest by construction");
            let callee = self.define(function);
            self.routines.borrow_mut().insert(key, callee);
            callee
        });
        self.call(callee, args)
    }

    /// [`Self::routine`] for a fixed number of arguments and one result.
    pub fn formula<const N: usize>(
        &self,
        name: &'static str,
        args: [Val; N],
        body: impl FnOnce([Val; N]) -> Val,
    ) -> Val {
        self.routine(name, (), &args, |params| [body(std::array::from_fn(|index| params[index]))])[0]
    }

    pub fn call(&self, callee: FuncRef, args: &[Val]) -> Vals {
        let (results, effect): (SmallVec<[Ty; 4]>, _) = {
            let function = &self.functions()[callee];
            (function.results.iter().map(|&var| function.vars[var]).collect(), function.effect)
        };
        self.several(Op::Call(callee), &results, args, effect == Effect::Pure)
    }

    /// A node with any number of results.
    pub fn several(&self, op: Op, results: &[Ty], args: &[Val], pure: bool) -> Vals {
        let ty = match results {
            [] => Ty::Void,
            [ty] => *ty,
            _ => Ty::Several,
        };
        let node = if pure { self.pure(op, ty, args) } else { self.effect(op, ty, args) };
        match results {
            [_] => Vals::from_slice(&[node]),
            _ => (0..).zip(results).map(|(index, &ty)| self.pure(Op::Extract(index), ty, &[node])).collect(),
        }
    }

    /// A node that is never shared.
    pub fn effect(&self, op: Op, ty: Ty, args: &[Val]) -> Val {
        self.insert(Node::new(op, ty, args))
    }

    /// A node that an equal one may stand for.
    pub fn pure(&self, op: Op, ty: Ty, args: &[Val]) -> Val {
        let node = Node::new(op, ty, args);
        {
            let draft = self.draft.borrow();
            if let Some(&(value, _)) =
                draft.numbering.get(&node).filter(|(_, block)| op.is_floating() || draft.on_path[*block])
            {
                return value;
            }
        }
        let (value, block) = (self.insert(Node::new(op, ty, args)), self.block());
        self.draft.borrow_mut().numbering.insert(node, (value, block));
        value
    }

    fn insert(&self, node: Node) -> Val {
        let draft = &mut *self.draft.borrow_mut();
        let (floating, known) = (node.op.is_floating(), Known::of(&node, &draft.function, &draft.known));
        let value = draft.function.nodes.push(node);
        draft.known.resize(value.index(), Known::NOTHING);
        draft.known.push(known);
        if let Some(&block) = draft.path.last().filter(|_| !floating) {
            draft.function.blocks[block].nodes.push(value);
        }
        value
    }

    /// Lists an existing node in the current block.
    pub fn keep(&self, node: Val) {
        let block = self.block();
        self.current().blocks[block].nodes.push(node);
    }

    pub fn ty(&self, value: Val) -> Ty {
        self.draft.borrow().function.nodes[value].ty
    }

    /// A node's operation and first two arguments, with the node itself for any that it lacks.
    pub fn shape(&self, value: Val) -> (Op, Val, Val) {
        let node = &self.draft.borrow().function.nodes[value];
        let arg = |index: usize| node.args.get(index).copied().unwrap_or(value);
        (node.op, arg(0), arg(1))
    }

    pub(super) fn known(&self, value: Val) -> Known {
        self.draft.borrow().known.get(value.index()).copied().unwrap_or(Known::NOTHING)
    }

    pub(super) fn know_low_word(&self, value: Val, low: Val) {
        self.draft.borrow_mut().known[value.index()].low = Some(low);
    }

    pub fn node_count(&self) -> usize {
        self.draft.borrow().function.nodes.len()
    }

    pub fn new_block(&self) -> usize {
        let mut draft = self.draft.borrow_mut();
        draft.on_path.push(false);
        draft.function.blocks.push(Block::default());
        draft.function.blocks.len() - 1
    }

    /// The current block.
    pub fn block(&self) -> usize {
        self.draft.borrow().path.last().copied().unwrap_or(0)
    }

    /// Continues in `block`, which `dominator` dominates. That must be on the current path.
    pub fn enter(&self, block: usize, dominator: Option<usize>) {
        let draft = &mut *self.draft.borrow_mut();
        while let Some(left) = draft.path.pop_if(|last| Some(*last) != dominator) {
            draft.on_path[left] = false;
        }
        draft.path.push(block);
        draft.on_path[block] = true;
    }

    /// Ends the current block.
    pub fn exit(&self, exit: Exit) {
        let block = self.block();
        let blocks = &mut self.current().blocks;
        exit.targets().iter().for_each(|&target| blocks[target].predecessors.push(block));
        blocks[block].exit = exit;
    }

    /// Runs one of two arms, and gives its results.
    pub fn branch<R: AsRef<[Val]>>(&self, condition: Val, mut arm: impl FnMut(bool) -> R) -> Vals {
        if let Some(known) = self.as_constant(condition) {
            return arm(known != 0).as_ref().into();
        }
        let (head, arms, join) = (self.block(), [self.new_block(), self.new_block()], self.new_block());
        self.exit(Exit::Branch(condition, arms));
        let [then, otherwise] = [0, 1].map(|side| {
            self.enter(arms[side], Some(head));
            let results = arm(side == 0);
            self.exit(Exit::Jump(join));
            results
        });
        self.enter(join, Some(head));
        let pairs = then.as_ref().iter().zip(otherwise.as_ref());
        pairs.map(|(&a, &b)| if a == b { a } else { self.effect(Op::Phi, self.ty(a), &[a, b]) }).collect()
    }

    /// [`Self::branch`] for one result.
    pub fn if_else(&self, condition: Val, then: impl Fn() -> Val, otherwise: impl Fn() -> Val) -> Val {
        self.branch(condition, |taken| [if taken { then() } else { otherwise() }])[0]
    }

    /// Runs `body` if `condition` holds.
    pub fn when(&self, condition: Val, body: impl Fn()) {
        self.branch(condition, |taken| {
            if taken {
                body();
            }
            []
        });
    }

    /// Runs `body` at least once. It maps the state to the next state and whether to go on.
    pub fn repeat<const N: usize>(&self, first: [Val; N], body: impl FnOnce([Val; N]) -> ([Val; N], Val)) -> [Val; N] {
        let (before, header, after) = (self.block(), self.new_block(), self.new_block());
        self.exit(Exit::Jump(header));
        self.enter(header, Some(before));
        let phis = first.map(|value| self.effect(Op::Phi, self.ty(value), &[value]));
        let (next, again) = body(phis);
        for (phi, value) in phis.into_iter().zip(next) {
            self.current().nodes[phi].args.push(value);
        }
        let latch = self.block();
        self.exit(Exit::Branch(again, [header, after]));
        self.enter(after, Some(latch));
        next
    }

    /// Runs `body` for each index below `count`.
    pub fn for_each(&self, count: Val, body: impl Fn(Val)) {
        self.when(self.ne(count, 0), || {
            self.repeat([self.u32(0)], |[index]| {
                body(index);
                let next = self.add(index, 1);
                ([next], self.ult(next, count))
            });
        });
    }

    /// Appends what `build` makes to a sequence of a structured function.
    pub fn extend<T>(&self, body: &mut Vec<Stmt>, build: impl FnOnce() -> T) -> T {
        let (nodes, result) = self.straight_line(build);
        nodes.into_iter().for_each(|node| super::append(body, node));
        result
    }
}

impl Exit {
    pub fn targets(&self) -> &[usize] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
            Self::Return(_) => &[],
        }
    }
}
