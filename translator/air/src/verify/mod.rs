//! Checks the invariants that everything after the reader relies on.
//!
//! In a verified function:
//!
//! - Every block, instruction and parameter that is referred to exists. No instruction is listed twice.
//! - The entry block has no predecessor.
//! - Phis stand first in their block, and have one value for each predecessor and for no other block.
//! - In blocks that the entry reaches, every use is dominated by its definition. A phi uses a value
//!   at the end of the predecessor that it comes from.
//! - Every operation has the operands that [`Op`] lists, and their types and its result type are
//!   what LLVM requires. A struct is indexed by constants that are in range.
//! - Every value has a sized type within the [`limits`], and none is a vector of pointers. What is
//!   allocated or indexed has a sized type too. Alignments are powers of two.
//! - A call has the types of its callee, and an intrinsic that is called has the types that its
//!   [`Intrinsic`](crate::intrinsic::Intrinsic) describes.
//! - A branch tests an `i1`, a switch has distinct cases that fit its integer, and a return has the
//!   function's result type.
//!
//! In a verified module, every function is verified, no two symbols have one name, every constant
//! fits its type and nests within the limits, and every global has a sized type that its
//! initialiser has too. Functions may still be recursive.

mod operations;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::cfg::{Dominators, Edges, Graph};
use crate::error::{Error, Result, ensure};
use crate::ir::{
    BlockId, ConstId, Constant, ConstantKind, Function, InstId, Module, Op, Terminator, Type, TypeId, Value,
};
use crate::{limits, print};

/// Verifies a whole module.
pub fn module(module: &Module) -> Result<()> {
    let mut names = FxHashSet::default();
    let symbols = module.globals.values().map(|global| &global.name).chain(module.functions.values().map(|f| &f.name));
    for name in symbols.filter(|name| !name.is_empty()) {
        ensure!(names.insert(name), "two symbols are named {name:?}");
    }
    constants(module)?;
    for global in module.globals.values() {
        let check = || {
            object_type(module, global.ty)?;
            ensure!(global.align.is_power_of_two(), "its alignment is not a power of two");
            ensure!(
                global.init.is_none_or(|init| module.constants[init].ty == global.ty),
                "its initialiser has another type"
            );
            Ok(())
        };
        check().map_err(|error| error.at(format_args!("the global {:?}", global.name)))?;
    }
    module.functions.values().try_for_each(|defined| function(module, defined))
}

/// Verifies one function, which uses the module's types, constants and symbols but need not be in it.
pub fn function(module: &Module, function: &Function) -> Result<()> {
    if !function.is_defined() {
        return Ok(());
    }
    signature(module, function)
        .and_then(|()| Body::new(module, function)?.verify())
        .map_err(|error| error.at(format_args!("in {:?}", function.name)))
}

/// A type that memory can be laid out by.
fn sized_type(module: &Module, ty: TypeId) -> Result<()> {
    let layout = module.types.layout(ty);
    limits::NESTING.check(layout.depth)?;
    ensure!(ty != TypeId::VOID, "the type void has no size");
    // LLVM allows an external global of an opaque type, and values of tokens.
    if !layout.sized {
        return Err(Error::unsupported(format_args!("the type {}, which has no size,", print::ty(module, ty))));
    }
    limits::TYPE_BYTES.check(layout.size).map(drop)
}

/// A type that a global or a local variable can have.
fn object_type(module: &Module, ty: TypeId) -> Result<()> {
    sized_type(module, ty)?;
    limits::OBJECT_PARTS.check(module.types.layout(ty).parts).map(drop)
}

/// A type that an operand or a result can have.
#[inline]
fn value_type(module: &Module, ty: TypeId) -> Result<()> {
    if (TypeId::I1..=TypeId::FLOAT).contains(&ty) {
        return Ok(());
    }
    let types = &module.types;
    match types[ty] {
        Type::Pointer(_) => return Ok(()),
        Type::Int(bits) => ensure!((1..=64).contains(&bits), "an integer has {bits} bits"),
        Type::Vector(element, _) if matches!(types[element], Type::Pointer(_)) => {
            return Err(Error::unsupported("a vector of pointers"));
        }
        _ => {}
    }
    sized_type(module, ty)?;
    limits::VALUE_PARTS.check(types.layout(ty).parts).map(drop)
}

fn signature(module: &Module, function: &Function) -> Result<()> {
    for param in &function.params {
        value_type(module, param.ty)?;
        if let Some(ty) = param.by_value {
            ensure!(matches!(module.types[param.ty], Type::Pointer(_)), "a byval parameter is not a pointer");
            object_type(module, ty)?;
        }
    }
    if function.result == TypeId::VOID { Ok(()) } else { value_type(module, function.result) }
}

/// Holds each constant to a depth and a size that can be walked.
pub(crate) fn constant_sizes(module: &Module) -> Result<()> {
    // Constants share their operands, so a few can stand for a huge tree: its depth and its size.
    let mut trees = SecondaryMap::<ConstId, (u32, u64)>::new();
    for (id, constant) in module.constants.iter() {
        if let ConstantKind::Aggregate(operands) | ConstantKind::Expr(_, operands) = &constant.kind {
            let grow = |(depth, size): (u32, u64), &operand: &ConstId| {
                (depth.max(trees[operand].0 + 1), size.saturating_add(trees[operand].1).saturating_add(1))
            };
            let (depth, size) = operands.iter().fold((0, 0), grow);
            trees[id] = (limits::NESTING.check(depth)?, size);
            if let ConstantKind::Expr(..) = constant.kind {
                limits::EXPRESSION_PARTS.check(size)?;
            }
            limits::OPERANDS.check(size)?;
        }
    }
    Ok(())
}

fn constants(module: &Module) -> Result<()> {
    constant_sizes(module)?;
    for (id, constant) in module.constants.iter() {
        self::constant(module, constant)
            .map_err(|error| error.at(format_args!("the constant {}", print::constant(module, id))))?;
    }
    Ok(())
}

fn constant(module: &Module, &Constant { ty, ref kind }: &Constant) -> Result<()> {
    let types = &module.types;
    let is_number = matches!(types[ty], Type::Int(_)) || types.is_float(ty);
    let fits = match kind {
        ConstantKind::Bits(bits) => is_number && types.scalar_bits(ty) >= Some(64 - bits.leading_zeros()),
        ConstantKind::Zero => !is_number,
        ConstantKind::Undef | ConstantKind::Poison => true,
        ConstantKind::Aggregate(members) => {
            let fits =
                |(&member, index)| types.member(ty, index).is_some_and(|(ty, _)| module.constants[member].ty == ty);
            types.scalar_bits(ty).is_none()
                && types.member_count(ty) == members.len() as u64
                && members.iter().zip(0..).all(fits)
        }
        ConstantKind::Global(id) => {
            module.globals.get(*id).is_some_and(|global| types[ty] == Type::Pointer(global.space))
        }
        ConstantKind::Function(id) => module.functions.is_valid(*id) && matches!(types[ty], Type::Pointer(_)),
        ConstantKind::Expr(op, operands) => {
            let args: Vec<_> = operands.iter().map(|&operand| Value::Const(operand)).collect();
            let arg_types: Vec<_> = operands.iter().map(|&operand| module.constants[operand].ty).collect();
            arg_types.iter().try_for_each(|&ty| value_type(module, ty))?;
            operations::check(module, op, ty, &args, &arg_types)?;
            !matches!(
                op,
                Op::Phi(_)
                    | Op::Alloca { .. }
                    | Op::DynamicAlloca { .. }
                    | Op::Load { .. }
                    | Op::Store { .. }
                    | Op::Call(_)
            )
        }
    };
    ensure!(fits, "it does not fit its type");
    Ok(())
}

/// A block and a position in it.
#[derive(Clone, Copy)]
struct Place(BlockId, u32);

const END: u32 = u32::MAX;

struct Body<'a> {
    module: &'a Module,
    function: &'a Function,
    /// Where each instruction of the arena is listed.
    places: Vec<Option<Place>>,
    /// The distinct predecessors of each block in rising order, unreachable ones too.
    predecessors: Vec<Edges>,
    dominators: Dominators,
}

impl<'a> Body<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Result<Self> {
        let mut places = vec![None; function.insts.len()];
        for (id, block) in &function.blocks {
            for (&inst, position) in block.insts.iter().zip(0..) {
                let place = places.get_mut(inst.index());
                ensure!(
                    place.is_some_and(|place| place.replace(Place(id, position)).is_none()),
                    "{inst} is listed twice or does not exist"
                );
            }
        }
        let mut predecessors = vec![Edges::new(); function.blocks.len()];
        for (source, block) in &function.blocks {
            for target in block.terminator.successors() {
                ensure!(function.blocks.is_valid(target), "{source} branches to {target}, which does not exist");
                let sources = &mut predecessors[target.index()];
                if sources.last() != Some(&source.index()) {
                    sources.push(source.index());
                }
            }
        }
        let dominators = Dominators::new(&Graph::of(function));
        Ok(Self { module, function, places, predecessors, dominators })
    }

    fn verify(&self) -> Result<()> {
        ensure!(self.predecessors[BlockId::ENTRY.index()].is_empty(), "the entry block has a predecessor");
        let mut incoming = SecondaryMap::new();
        for (id, block) in &self.function.blocks {
            let mut in_phis = true;
            for (&inst, position) in block.insts.iter().zip(0..) {
                let result = match &self.function.insts[inst].op {
                    Op::Phi(_) if !in_phis => Err(Error::invalid("a phi stands after another instruction")),
                    Op::Phi(blocks) => self.phi(id, inst, blocks, &mut incoming),
                    _ => {
                        in_phis = false;
                        self.instruction(inst, Place(id, position))
                    }
                };
                result.map_err(|error| {
                    error.at(format_args!("`{}`", print::instruction(self.module, self.function, inst)))
                })?;
            }
            self.terminator(&block.terminator, Place(id, END))
                .map_err(|error| error.at(format_args!("`{}`", print::terminator(self.module, self.function, id))))?;
        }
        Ok(())
    }

    /// The type of a value that is used at a place.
    #[inline]
    fn operand(&self, value: Value, Place(block, position): Place) -> Result<TypeId> {
        match value {
            Value::Const(id) => {
                let ty = self.module.constants[id].ty;
                value_type(self.module, ty).map(|()| ty)
            }
            Value::Param(index) => match self.function.params.get(index as usize) {
                Some(param) => Ok(param.ty),
                None => Err(Error::invalid(format_args!("there is no parameter {index}"))),
            },
            Value::Inst(id) => {
                let Some(&Some(Place(home, defined))) = self.places.get(id.index()) else {
                    return Err(Error::invalid(format_args!("it uses {id}, which is in no block")));
                };
                let dominates = if home == block {
                    defined < position
                } else {
                    self.dominators.dominates(home.index(), block.index())
                };
                ensure!(
                    dominates || !self.dominators.is_reachable(block.index()),
                    "an operand is not defined on every path to here"
                );
                let ty = self.function.insts[id].ty;
                ensure!(ty != TypeId::VOID, "it uses an instruction that has no result");
                Ok(ty)
            }
        }
    }

    fn instruction(&self, id: InstId, place: Place) -> Result<()> {
        let inst = &self.function.insts[id];
        let mut types = SmallVec::<[TypeId; 8]>::new();
        for &arg in &inst.args {
            types.push(self.operand(arg, place)?);
        }
        if inst.ty != TypeId::VOID {
            value_type(self.module, inst.ty)?;
        }
        operations::check(self.module, &inst.op, inst.ty, &inst.args, &types)
    }

    /// `incoming` has, for each block, the last phi that listed it and the value.
    fn phi(
        &self,
        block: BlockId,
        id: InstId,
        blocks: &[BlockId],
        incoming: &mut SecondaryMap<BlockId, Option<(InstId, Value)>>,
    ) -> Result<()> {
        let inst = &self.function.insts[id];
        value_type(self.module, inst.ty)?;
        ensure!(blocks.len() == inst.args.len(), "it does not have one value for each block");
        let predecessors = &self.predecessors[block.index()];
        let mut distinct = 0;
        for (&from, &value) in blocks.iter().zip(&inst.args) {
            ensure!(predecessors.binary_search(&from.index()).is_ok(), "it lists a block that is not a predecessor");
            ensure!(self.operand(value, Place(from, END))? == inst.ty, "a value has another type");
            match incoming[from].replace((id, value)) {
                Some((phi, earlier)) if phi == id => ensure!(earlier == value, "it has two values for one predecessor"),
                _ => distinct += 1,
            }
        }
        ensure!(distinct == predecessors.len(), "it has no value for a predecessor");
        Ok(())
    }

    fn terminator(&self, terminator: &Terminator, place: Place) -> Result<()> {
        let ty = terminator.operand().map_or(Ok(TypeId::VOID), |value| self.operand(value, place))?;
        match terminator {
            Terminator::Return(_) => ensure!(ty == self.function.result, "the function returns another type"),
            Terminator::Branch(..) => ensure!(ty == TypeId::I1, "the condition is not an i1"),
            Terminator::Switch { cases, .. } => {
                let Type::Int(bits) = self.module.types[ty] else {
                    return Err(Error::invalid("it does not test an integer"));
                };
                let mut values: Vec<u64> = cases.iter().map(|case| case.0).collect();
                values.sort_unstable();
                ensure!(values.is_sorted_by(|a, b| a < b), "two cases have one value");
                ensure!(
                    values.last().is_none_or(|last| 64 - last.leading_zeros() <= bits),
                    "a case does not fit the integer"
                );
            }
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        Ok(())
    }
}
