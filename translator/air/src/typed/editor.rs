//! Makes the instructions that replace another, and declares what they call.

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::PrintError;
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, FuncId, Function, Inst, InstId, IntFlags, IntPredicate, Module, Op, Param, Type,
    TypeId, Types, Value,
};

/// The functions of a module by name, and which declarations the rewritten code calls.
pub(super) struct Symbols {
    functions: FxHashMap<String, FuncId>,
    globals: FxHashSet<String>,
    pub called: FxHashSet<FuncId>,
}

impl Symbols {
    pub fn new(module: &Module) -> Self {
        Self {
            functions: module.functions.iter().map(|(id, function)| (function.name.clone(), id)).collect(),
            globals: module.globals.values().map(|global| global.name.clone()).collect(),
            called: FxHashSet::default(),
        }
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.functions.contains_key(name) || self.globals.contains(name)
    }

    pub fn add(&mut self, module: &mut Module, function: Function) -> FuncId {
        let name = function.name.clone();
        let id = module.functions.push(function);
        self.functions.insert(name, id);
        id
    }
}

pub(super) struct Editor<'a> {
    pub module: &'a mut Module,
    pub symbols: &'a mut Symbols,
    /// The function, which is not in the module meanwhile.
    pub function: &'a mut Function,
    /// The instructions of the block so far.
    pub block: Vec<InstId>,
}

impl Editor<'_> {
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(self.function, value)
    }

    /// A vector of `element` that is as long as `ty`, or `element` itself if `ty` is a scalar.
    pub fn shaped_like(&mut self, ty: TypeId, element: TypeId) -> TypeId {
        match self.module.types[ty] {
            Type::Vector(_, count) => self.module.types.intern(Type::Vector(element, count)),
            _ => element,
        }
    }

    /// The width of a scalar or of a vector's element.
    pub fn width(&self, ty: TypeId) -> u32 {
        self.module.types.scalar_bits(self.module.types.elements(ty).0).unwrap_or(0)
    }

    /// A scalar with these bits, or a vector of them.
    pub fn number(&mut self, ty: TypeId, bits: u64) -> Value {
        let (element, count) = self.module.types.elements(ty);
        let scalar = self.module.scalar(element, bits);
        Value::Const(if element == ty {
            scalar
        } else if bits == 0 {
            self.module.zero(ty)
        } else {
            self.module.constants.intern(ty, ConstantKind::Aggregate(vec![scalar; count as usize].into()))
        })
    }

    pub fn push(&mut self, inst: Inst) -> Value {
        let id = self.function.insts.push(inst);
        self.block.push(id);
        Value::Inst(id)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Inst::new(Op::Binary(op, IntFlags::NONE), self.type_of(left), [left, right]))
    }

    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.number(self.type_of(left), right);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let ty = self.shaped_like(self.type_of(left), TypeId::I1);
        self.push(Inst::new(Op::ICmp(predicate), ty, [left, right]))
    }

    pub fn compare_with(&mut self, predicate: IntPredicate, left: Value, right: u64) -> Value {
        let right = self.number(self.type_of(left), right);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.push(Inst::new(Op::Select, self.type_of(if_true), [condition, if_true, if_false]))
    }

    /// The value itself if it has the type already.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.type_of(value) == ty { value } else { self.push(Inst::new(Op::Cast(op), ty, [value])) }
    }

    /// Signed integers at another width.
    pub fn resize(&mut self, value: Value, ty: TypeId) -> Value {
        let widens = self.width(ty) > self.width(self.type_of(value));
        self.cast(if widens { CastOp::SExt } else { CastOp::Trunc }, value, ty)
    }

    pub fn extract(&mut self, aggregate: Value, index: u32, ty: TypeId) -> Value {
        self.push(Inst::new(Op::ExtractValue([index].into()), ty, [aggregate]))
    }

    pub fn insert(&mut self, aggregate: Value, index: u32, member: Value) -> Value {
        self.push(Inst::new(Op::InsertValue([index].into()), self.type_of(aggregate), [aggregate, member]))
    }

    /// Calls `stem.TYPE`, which gives the type of its first operand.
    pub fn call_overloaded(&mut self, stem: &str, args: &[Value]) -> Result<Value, PrintError> {
        let ty = self.type_of(args[0]);
        self.call(&format!("{stem}.{}", mangle(&self.module.types, ty)), ty, args)
    }

    pub fn call(&mut self, name: &str, result: TypeId, args: &[Value]) -> Result<Value, PrintError> {
        let callee = self.declare(name, result, args)?;
        Ok(self.push(Inst::new(Op::Call(callee), result, args.iter().copied())))
    }

    /// A call that keeps the flags of the one that it replaces.
    pub fn call_like(&mut self, old: &Inst, name: &str, result: TypeId, args: &[Value]) -> Result<Value, PrintError> {
        let callee = self.declare(name, result, args)?;
        Ok(self.push(Inst { op: Op::Call(callee), ty: result, args: args.into(), ..*old }))
    }

    /// The first call decides the types of a declaration, which may differ from those that the module had for it.
    fn declare(&mut self, name: &str, result: TypeId, args: &[Value]) -> Result<FuncId, PrintError> {
        let params: Vec<Param> = args.iter().map(|&arg| Param::new(self.type_of(arg))).collect();
        let clash = || PrintError::NoForm(format!("a module that uses the name `{name}` in two ways"));
        let id = match self.symbols.functions.get(name) {
            None if self.symbols.is_taken(name) => return Err(clash()),
            None => {
                let declaration = Function::new(&self.module.types, name, params, result);
                self.symbols.add(self.module, declaration)
            }
            Some(&id) => {
                let known = &mut self.module.functions[id];
                let fits = known.params == params && known.result == result;
                if known.is_defined() || (self.symbols.called.contains(&id) && !fits) {
                    return Err(clash());
                }
                if !fits {
                    *known = Function::new(&self.module.types, name, params, result);
                }
                id
            }
        };
        self.symbols.called.insert(id);
        Ok(id)
    }
}

/// How the name of an intrinsic spells a type, as in `v4f32`. An untyped pointer is an `i8*`.
pub(super) fn mangle(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Int(bits) => format!("i{bits}"),
        Type::Half => "f16".to_owned(),
        Type::BFloat => "bf16".to_owned(),
        Type::Float => "f32".to_owned(),
        Type::Double => "f64".to_owned(),
        Type::Pointer(space) => format!("p{}i8", space.0),
        Type::Vector(element, count) => format!("v{count}{}", mangle(types, element)),
        // No intrinsic that gets a new name is overloaded on these.
        Type::Void | Type::Array(..) | Type::Struct { .. } | Type::Opaque => String::new(),
    }
}
