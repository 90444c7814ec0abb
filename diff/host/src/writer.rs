//! Adds functions, instructions and globals to a module.

use airlift_air::ir::{
    AddressSpace, Block, BlockId, CastOp, ConstId, ConstantKind, FuncId, Function, Global, Inst, Module, Op, Param,
    Terminator, Type, TypeId, Value,
};

/// Each function that it writes has one block.
pub(crate) struct Writer {
    pub module: Module,
    /// The type of the host's own pointers.
    pub pointer: TypeId,
}

impl Writer {
    pub fn new(mut module: Module) -> Self {
        let pointer = module.types.intern(Type::Pointer(AddressSpace::THREAD));
        Self { module, pointer }
    }

    /// Declares a function without a result. Appending to it makes it a definition.
    pub fn declare(&mut self, name: &str, params: &[TypeId]) -> FuncId {
        let params = params.iter().map(|&ty| Param::new(ty)).collect();
        self.module.functions.push(Function::new(&self.module.types, name, params, TypeId::VOID))
    }

    fn only_block(&mut self, id: FuncId) -> &mut Block {
        let blocks = &mut self.module.functions[id].blocks;
        if blocks.is_empty() {
            blocks.push(Block::default());
        }
        &mut blocks[BlockId::ENTRY]
    }

    pub fn append(&mut self, id: FuncId, op: Op, ty: TypeId, args: impl IntoIterator<Item = Value>) -> Value {
        let inst = self.module.functions[id].insts.push(Inst::new(op, ty, args));
        self.only_block(id).insts.push(inst);
        Value::Inst(inst)
    }

    /// Ends a function, which returns `result`.
    pub fn finish(&mut self, id: FuncId, result: Option<Value>) {
        self.only_block(id).terminator = Terminator::Return(result);
    }

    pub fn call(&mut self, id: FuncId, callee: FuncId, args: impl IntoIterator<Item = Value>) {
        self.append(id, Op::Call(callee), self.module.functions[callee].result, args);
    }

    /// Loads from `offset` bytes after `base`, at any alignment.
    pub fn load(&mut self, id: FuncId, ty: TypeId, base: Value, offset: u64) -> Value {
        let address = self.offset(id, base, offset);
        self.append(id, Op::Load { align: 1, volatile: false }, ty, [address])
    }

    /// Stores to `offset` bytes after `base`, at any alignment.
    pub fn store(&mut self, id: FuncId, value: Value, base: Value, offset: u64) {
        let address = self.offset(id, base, offset);
        self.append(id, Op::Store { align: 1, volatile: false }, TypeId::VOID, [value, address]);
    }

    fn offset(&mut self, id: FuncId, base: Value, bytes: u64) -> Value {
        let bytes = Value::Const(self.module.scalar(TypeId::I64, bytes));
        self.append(id, Op::Gep { source: TypeId::I8, inbounds: true }, self.pointer, [base, bytes])
    }

    /// The cast, unless the value has that type already.
    pub fn cast(&mut self, id: FuncId, op: CastOp, value: Value, to: TypeId) -> Value {
        let from = self.module.type_of(&self.module.functions[id], value);
        if from == to { value } else { self.append(id, Op::Cast(op), to, [value]) }
    }

    /// The address of a new global variable.
    pub fn global(&mut self, name: String, init: ConstId) -> Value {
        let ty = self.module.constants[init].ty;
        let space = AddressSpace::THREAD;
        let global = Global { name, ty, space, constant: false, init: Some(init), align: 8, section: None };
        let global = self.module.globals.push(global);
        Value::Const(self.module.address_of(global))
    }

    pub fn array(&mut self, element: TypeId, members: Vec<ConstId>) -> ConstId {
        let ty = self.module.types.intern(Type::Array(element, members.len() as u64));
        self.module.constants.intern(ty, ConstantKind::Aggregate(members.into()))
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> ConstId {
        let members = bytes.iter().map(|&byte| self.module.scalar(TypeId::I8, byte.into())).collect();
        self.array(TypeId::I8, members)
    }
}
