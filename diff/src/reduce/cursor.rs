//! Inserts instructions into a function, one after another.

use airlift_air::edit;
use airlift_air::ir::{BlockId, FuncId, Inst, Module, Op, TypeId, Value};

use super::places::InstRef;

pub(super) struct Cursor<'a> {
    module: &'a mut Module,
    function: FuncId,
    block: BlockId,
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn at_start(module: &'a mut Module, function: FuncId) -> Self {
        Self { module, function, block: BlockId::ENTRY, position: 0 }
    }

    /// Directly after an instruction, or after all the phis if it is one of them.
    pub fn after(module: &'a mut Module, place: InstRef) -> Option<Self> {
        let function = &module.functions[place.function];
        let (block, own_position) = function
            .blocks
            .iter()
            .find_map(|(block, contents)| Some((block, contents.insts.iter().position(|&inst| inst == place.inst)?)))?;
        let position = edit::phi_count(function, block).max(own_position + 1);
        Some(Self { module, function: place.function, block, position })
    }

    pub fn insert(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let function = &mut self.module.functions[self.function];
        let id = function.insts.push(Inst::new(op, ty, args.iter().copied()));
        function.blocks[self.block].insts.insert(self.position, id);
        self.position += 1;
        Value::Inst(id)
    }

    pub fn constant(&mut self, ty: TypeId, bits: u64) -> Value {
        Value::Const(self.module.scalar(ty, bits))
    }

    /// The address of an element of an array at `base`. The first element takes no instruction.
    pub fn element(&mut self, base: Value, element: TypeId, index: Value) -> Value {
        if self.module.constants.bits(index) == Some(0) {
            return base;
        }
        let pointer = self.module.type_of(&self.module.functions[self.function], base);
        self.insert(Op::Gep { source: element, inbounds: true }, pointer, &[base, index])
    }
}
