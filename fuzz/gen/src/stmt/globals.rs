//! Large constant tables, and variables that static constructors compute.

use airlift_air::ir::{
    AddressSpace, BinaryOp, ConstId, ConstantKind, FuncId, Function, Global, STATIC_INIT_SECTION, Terminator, TypeId,
    Value,
};

use crate::range::Range;
use crate::state::{Access, Body, Generator, Pointer, Region};

/// The priority of a constructor whose source names none.
const DEFAULT_PRIORITY: u32 = 65535;

fn constant_region(element: TypeId, count: u32, floats: Range) -> Region {
    Region { space: AddressSpace::CONSTANT, element, count, access: Access::Read, floats: Some(floats) }
}

impl Generator<'_> {
    /// A table that is too large for the translator to keep as it is. It packs one of more than 1,024 bytes, and moves
    /// one of more than 1,024 or 12,288 elements to a buffer.
    pub(super) fn large_table(&mut self) {
        self.has_large_table = true;
        let region = if self.rng.one_in(12) {
            constant_region(TypeId::I8, 1 << 16, Range::DENSE)
        } else {
            constant_region(self.random_scalar(), self.rng.range(1025..1200), Range::DENSE)
        };
        let value = Value::Const(self.add_table(region));
        let table = Pointer { value, region, align: self.align_of(region.element), rows: None };
        self.body.objects.push(table);
        self.read_or_write(table);
    }

    /// An array that the kernel reads, and that [constructors](Self::write_constructors) have changed before.
    pub(super) fn constructed_variable(&mut self) {
        let region = constant_region(TypeId::I32, self.rng.range(1..=3), Range::DENSE);
        let array = self.array(region.element, region.count);
        let init = self.constant_data(array, Range::BITS);
        let value = Value::Const(self.variable("constructed", region.space, init));
        let variable = Pointer { value, region, align: self.align_of(region.element), rows: None };
        self.interface.constructed = Some(variable);
        self.body.objects.push(variable);
        self.read_or_write(variable);
    }

    /// Writes the constructors of that array, which do not commute, and lists them with their priorities.
    pub fn write_constructors(&mut self) {
        let Some(variable) = self.interface.constructed else { return };
        let mut items = Vec::new();
        for number in 0..self.rng.range(1..=3) {
            let constructor = self.write_constructor(&format!("construct{number}"), |this| {
                let [from, to] = [(); 2].map(|()| this.element_at(variable, this.rng.range(0..variable.region.count)));
                let old = this.load(TypeId::I32, from.value);
                let scaled = this.binary_with(BinaryOp::Mul, old, this.rng.seeded_word() | 1);
                let new = this.binary_with(BinaryOp::Add, scaled, this.rng.seeded_word());
                this.store(new, to.value);
            });
            items.push(self.listed(constructor, self.rng.pick(&[101, 200, DEFAULT_PRIORITY, DEFAULT_PRIORITY])));
        }
        let ty = self.array(self.module.constants[items[0]].ty, items.len() as u32);
        let init = Some(self.aggregate(ty, items.into()));
        let name = "llvm.global_ctors".to_owned();
        let space = AddressSpace::THREAD;
        self.module.globals.push(Global { name, ty, space, constant: false, init, align: 8, section: None });
    }

    /// Writes a function of straight-line code that runs before the kernel.
    pub(super) fn write_constructor(&mut self, name: &str, write: impl FnOnce(&mut Self)) -> FuncId {
        let mut function = Function::new(&self.module.types, name, Vec::new(), TypeId::VOID);
        function.section = Some(STATIC_INIT_SECTION.to_owned());
        let previous = std::mem::replace(&mut self.body, Body::new(function, None));
        write(self);
        self.terminate(Terminator::Return(None), &[]);
        self.finish_function(previous)
    }

    /// An item of `llvm.global_ctors`.
    fn listed(&mut self, constructor: FuncId, priority: u32) -> ConstId {
        let pointer = self.pointer_type(AddressSpace::THREAD);
        let ty = self.structure(&[TypeId::I32, pointer, pointer]);
        let priority = self.module.scalar(TypeId::I32, priority.into());
        let function = self.module.constants.intern(pointer, ConstantKind::Function(constructor));
        let no_data = self.module.zero(pointer);
        self.aggregate(ty, [priority, function, no_data].into())
    }
}
