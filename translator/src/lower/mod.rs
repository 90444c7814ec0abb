//! From AIR to the low IR, a function at a time.
//!
//! A value becomes its scalars in order. A pointer becomes the two words of its address, or just an offset.

mod arguments;
mod arithmetic;
mod atomic;
mod barrier;
mod calls;
mod control;
mod copies;
mod demand;
mod handles;
mod lanes;
mod matrix;
mod memory;
mod pointer;
mod recall;
mod sampling;
mod simd;
mod stage;
mod texture;
mod values;

pub(crate) use calls::check_callees;

use std::rc::Rc;

use airlift_abi::Profile;
use airlift_air::entry::Entry;
use airlift_air::ir::{self, ConstId, FuncId, Inst, InstId, Module, Op, TypeId, Value};
use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::analysis::pointers::PointsTo;
use crate::codegen::{Codegen, Threads};
use crate::error::{Error, Result};
use crate::lir::{self, Code, FuncRef, Memory, Origin, Phase, Program, ThreadModel, Ty, Val, Vals};
use crate::resources::{Handles, Objects};
use crate::stages::{Interface, Rules};
use lanes::Lanes;
use recall::Recall;
use values::Part;

/// A simplified module, and all that has been found out and decided about it.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub module: &'a Module,
    pub entry: &'a Entry,
    pub stage: &'a Rules,
    /// The functions to lower, callees first. The last is the entry point.
    pub functions: &'a [FuncId],
    /// What is known about the pointers of each of them.
    pub points: &'a [PointsTo],
    pub objects: &'a Objects,
    pub handles: &'a Handles,
    pub interface: &'a Interface,
    pub threads: ThreadModel,
    /// Whether pointers into buffers are device addresses.
    pub addresses: bool,
    pub profile: &'a Profile,
    pub budget: usize,
}

pub(crate) fn lower(input: Input) -> Result<Program> {
    let Input { module, entry, stage, objects, handles, interface, threads, addresses, budget, .. } = input;
    let mut code = Code::default();
    let mut helpers = Helpers::new();
    let exchange_planes = Codegen::extend(&mut code, input.profile, |b| -> Result<u32> {
        let lanes = &Lanes::new(b, Threads { b, model: threads });
        let recall = &Recall::default();
        let cx = Context { b, module, entry, stage, objects, handles, interface, lanes, recall, addresses, budget };
        for (&id, points) in input.functions.iter().zip(input.points) {
            helpers[id] = Some(b.define(lower_function(cx, id, points, &helpers)?));
        }
        Ok(lanes.planes.get())
    })?;
    let entry = helpers[entry.function].ok_or_else(|| Error::internal("the entry point was not lowered"))?;
    let memory = Memory::new(objects.table.clone());
    Ok(Program { phase: Phase::Graph, threads, exchange_planes, memory, code, entry })
}

/// What the functions of one translation share.
#[derive(Clone, Copy)]
struct Context<'a> {
    b: &'a Codegen<'a>,
    module: &'a Module,
    entry: &'a Entry,
    stage: &'a Rules,
    objects: &'a Objects,
    handles: &'a Handles,
    interface: &'a Interface,
    lanes: &'a Lanes<'a>,
    recall: &'a Recall,
    /// Whether pointers into buffers are device addresses.
    addresses: bool,
    budget: usize,
}

/// The helpers that are lowered already.
type Helpers = SecondaryMap<FuncId, Option<FuncRef>>;

struct Lowerer<'a> {
    b: &'a Codegen<'a>,
    cx: Context<'a>,
    function: &'a ir::Function,
    is_entry: bool,
    points: &'a PointsTo,
    helpers: &'a Helpers,
    parts: SecondaryMap<TypeId, Option<Rc<[Part]>>>,
    params: Vec<Vals>,
    insts: SecondaryMap<InstId, Vals>,
    /// The offset of each pointer that has one.
    offsets: SecondaryMap<InstId, Option<Val>>,
    /// The pointers whose address is needed. The others have no scalars in `insts`.
    addressed: EntitySet<InstId>,
    constants: FxHashMap<ConstId, Vals>,
    /// The rows and columns that matrix products in one block have gathered.
    gathered: FxHashMap<(usize, [Val; 2], matrix::Side), Vals>,
}

fn lower_function(cx: Context, id: FuncId, points: &PointsTo, helpers: &Helpers) -> Result<lir::Function> {
    cx.recall.forget();
    let function = &cx.module.functions[id];
    let is_entry = id == cx.entry.function;
    let mut this = Lowerer {
        is_entry,
        b: cx.b,
        cx,
        function,
        points,
        helpers,
        parts: SecondaryMap::new(),
        params: Vec::new(),
        insts: SecondaryMap::with_capacity(function.insts.len()),
        offsets: SecondaryMap::new(),
        addressed: EntitySet::new(),
        constants: FxHashMap::default(),
        gathered: FxHashMap::default(),
    };
    this.addressed = this.find_addressed();
    let shapes = function.params.iter().filter(|_| !is_entry).map(|param| this.parts(param.ty));
    let shapes = shapes.collect::<Result<Vec<_>>>()?;
    let types: Vec<_> = shapes.iter().flat_map(|parts| parts.iter().map(|part| part.class.ty())).collect();
    // The entry point writes its result to its outputs.
    let results: Vec<Ty> =
        if is_entry { Vec::new() } else { this.parts(function.result)?.iter().map(|part| part.class.ty()).collect() };
    let origin = if is_entry { Origin::Entry } else { Origin::Helper };
    let declaration = lir::Function {
        name: function.name.clone().into(),
        origin,
        params: types,
        results,
        ..lir::Function::default()
    };
    let (lowered, result) = cx.b.build_graph(declaration, |params| {
        let mut params = params.iter().copied();
        this.params = match is_entry {
            true => this.arguments()?,
            false => shapes.iter().map(|parts| params.by_ref().take(parts.len()).collect()).collect(),
        };
        this.body()
    });
    result.map(|()| lowered)
}

impl Lowerer<'_> {
    fn type_of(&self, value: Value) -> TypeId {
        self.cx.module.type_of(self.function, value)
    }

    fn instruction(&mut self, id: InstId, inst: &Inst) -> Result<Vals> {
        if self.is_pointer(inst) { self.pointer_instruction(id, inst) } else { self.operation(id, inst) }
    }

    fn operation(&mut self, id: InstId, inst: &Inst) -> Result<Vals> {
        let args = &inst.args[..];
        match &inst.op {
            Op::Binary(op, _) => self.binary(*op, inst),
            Op::FNeg => self.negate(inst),
            Op::ICmp(predicate) => self.compare_integers(*predicate, args),
            Op::FCmp(predicate) => self.compare_floats(*predicate, args),
            Op::Cast(op) => self.cast(*op, args[0], inst.ty),
            Op::Select => self.select(args),
            Op::Freeze => self.freeze(args[0]),
            Op::Phi(_) => {
                Ok(self.parts(inst.ty)?.iter().map(|part| self.b.op(lir::Op::Phi, part.class.ty(), &[])).collect())
            }
            Op::Alloca { .. } => {
                let object = self.points.allocas[id].ok_or_else(|| Error::internal("an alloca has no object"))?;
                Ok(Vals::from_slice(&self.cx.start_of(object)))
            }
            Op::DynamicAlloca { .. } => Err(Error::unsupported("an alloca of variable size (for tensor operations)")),
            Op::Load { align, volatile } => {
                let pointer = self.pointer(args[0])?;
                self.load(&pointer, inst.ty, *align, *volatile)
            }
            Op::Store { align, volatile } => {
                let (value, pointer) = (self.value(args[0])?, self.pointer(args[1])?);
                self.store(&pointer, self.type_of(args[0]), &value, *align, *volatile).map(|()| Vals::new())
            }
            Op::Gep { source, .. } => self.element_pointer(*source, args),
            Op::ExtractElement => self.extract_element(args, inst.ty),
            Op::InsertElement => self.insert_element(args),
            Op::ShuffleVector(mask) => self.shuffle_vector(args, mask),
            Op::ExtractValue(path) => {
                let range = self.member_range(self.type_of(args[0]), path)?;
                Ok(self.value(args[0])?[range].into())
            }
            Op::InsertValue(path) => {
                let (range, mut whole) = (self.member_range(inst.ty, path)?, self.value(args[0])?);
                whole[range].copy_from_slice(&self.value(args[1])?);
                Ok(whole)
            }
            Op::Call(callee) => self.call(*callee, inst),
        }
    }
}
