//! The state of decoding, and what every part of it uses: types as lists of scalars, and values as lists of registers.
//!
//! Each result gets a register of its own here, and `allocate` lets them share afterwards. An operation without effect
//! whose operands are constant is done at once.

use airlift_air::intrinsic::Intrinsic;
use airlift_air::ir::{BinaryOp, ConstId, Function, GlobalId, InstId, IntFlags, IntPredicate, Module, Type, TypeId};
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::calls::{Calls, Instance};
use super::expressions::Expressions;
use super::operand::Operand;
use super::statics::Static;
use super::step::{Access, Action, Part, Reg, Regs, Routine, Site, Step};
use crate::stop::{Cause, Unsupported, within};
use crate::value::{Cell, Format, Pure, Scalar, ones};

pub(super) type Result<T> = std::result::Result<T, Unsupported>;

/// The most scalars that the values of a program may have in all.
const MAX_SCALARS: u64 = 1 << 23;
/// The elements of the vector that stands for a simdgroup matrix, and how many of them a lane holds.
const MATRIX_ELEMENTS: u32 = 64;
const OWN_MATRIX_ELEMENTS: u64 = 2;

pub(super) struct Decoder<'m> {
    pub module: &'m Module,
    /// Whether the module has matrix operations. Without any, a vector of 64 floats is one like any other.
    has_matrices: bool,
    pub routines: Vec<Routine>,
    pub calls: Calls,
    /// The number of each routine.
    pub numbers: FxHashMap<Instance, usize>,
    pub statics: Vec<Static>,
    /// The number of the object of each global that is used.
    pub globals: FxHashMap<GlobalId, usize>,
    /// The globals that have an object but no contents yet.
    pub unfilled: Vec<GlobalId>,
    /// For each register, its value if that is constant.
    pub known: Vec<Option<Cell>>,
    /// The registers of values that are floats.
    pub floats: Vec<(Reg, Format)>,
    /// How many atomic steps there are.
    pub atomic_steps: u32,
    /// These two count against limits.
    scalars: u64,
    pub static_bytes: u64,
    pub body: Body<'m>,
    /// The register of each constant scalar.
    interned: FxHashMap<Cell, Reg>,
    pub constants: FxHashMap<ConstId, Regs>,
}

/// The function that is being decoded.
#[derive(Default)]
pub(super) struct Body<'m> {
    pub function: Option<&'m Function>,
    pub instance: Option<Instance>,
    pub params: Vec<Regs>,
    pub values: SecondaryMap<InstId, Regs>,
    pub expressions: Expressions,
    /// The steps of the current block, and the position of the current instruction in it.
    pub steps: Vec<Step>,
    pub instruction: u32,
    pub site: Option<Site>,
}

impl<'m> Decoder<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self {
            module,
            has_matrices: module.functions.values().any(|it| matches!(it.intrinsic, Some(Intrinsic::Matrix(_)))),
            routines: Vec::new(),
            calls: Calls::default(),
            numbers: FxHashMap::default(),
            statics: Vec::new(),
            globals: FxHashMap::default(),
            unfilled: Vec::new(),
            known: Vec::new(),
            floats: Vec::new(),
            atomic_steps: 0,
            scalars: 0,
            static_bytes: 0,
            body: Body::default(),
            interned: FxHashMap::default(),
            constants: FxHashMap::default(),
        }
    }

    pub fn refuse(&self, what: &'static str) -> Unsupported {
        let function = self.body.function.map(|function| function.name.clone()).unwrap_or_default();
        Unsupported::Construct { what, function }
    }

    /// The error for what the verifier should have refused.
    pub fn malformed(&self) -> Unsupported {
        self.refuse("an operation with operands of the wrong number or type")
    }

    /// The type of a scalar, or of the elements of a vector.
    pub fn scalar(&self, ty: TypeId) -> Result<Scalar> {
        let (element, _) = self.module.types.elements(ty);
        match self.module.types[element] {
            Type::Int(bits @ 1..=64) => Ok(Scalar::Int(bits as u8)),
            Type::Half => Ok(Scalar::Float(Format::F16)),
            Type::BFloat => Ok(Scalar::Float(Format::BF16)),
            Type::Float => Ok(Scalar::Float(Format::F32)),
            Type::Pointer(_) => Ok(Scalar::Pointer),
            Type::Int(_) => Err(self.refuse("this use of an integer of more than 64 bits")),
            Type::Double => Err(self.refuse("a double")),
            _ => Err(self.malformed()),
        }
    }

    pub fn width(&self, ty: TypeId) -> Result<u32> {
        Ok(self.scalar(ty)?.bits())
    }

    pub fn format(&self, ty: TypeId) -> Result<Format> {
        match self.scalar(ty)? {
            Scalar::Float(format) => Ok(format),
            _ => Err(self.malformed()),
        }
    }

    /// How many members of a vector or aggregate have registers.
    pub fn members(&self, ty: TypeId) -> u64 {
        let types = &self.module.types;
        match types[ty] {
            Type::Vector(element, MATRIX_ELEMENTS) if self.has_matrices && types.is_float(element) => {
                OWN_MATRIX_ELEMENTS
            }
            _ => types.member_count(ty),
        }
    }

    pub fn is_composite(&self, ty: TypeId) -> bool {
        matches!(self.module.types[ty], Type::Vector(..) | Type::Array(..) | Type::Struct { .. })
    }

    /// The scalars of a type. An integer of more than 64 bits is several: its words.
    pub fn parts(&self, ty: TypeId) -> Result<SmallVec<[Part; 4]>> {
        let mut parts = SmallVec::new();
        if self.is_composite(ty) {
            for (member, start) in (0..self.members(ty)).filter_map(|index| self.module.types.member(ty, index)) {
                for part in self.parts(member)? {
                    parts.push(Part { offset: start as usize + part.offset, ..part });
                }
            }
        } else if let Some(width) = self.module.types.wide_bits(ty) {
            parts.extend(Part::words(width));
        } else if ty != TypeId::VOID {
            parts.push(Part { offset: 0, scalar: self.scalar(ty)? });
        }
        Ok(parts)
    }

    /// Whether it is a vector whose elements lie closer together than in an array.
    pub fn is_packed(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        let Type::Vector(element, _) = types[ty] else { return false };
        types.scalar_bits(element).map(u64::from) != Some(8 * types.layout(element).size)
    }

    fn holds_packed(&self, ty: TypeId) -> bool {
        match &self.module.types[ty] {
            Type::Array(element, _) => self.holds_packed(*element),
            Type::Struct { fields, .. } => fields.iter().any(|&field| self.holds_packed(field)),
            _ => self.is_packed(ty),
        }
    }

    /// The layout in memory of a type whose every scalar has an address.
    pub fn access(&self, ty: TypeId, align: u32) -> Result<Access> {
        if self.holds_packed(ty) {
            return Err(self.refuse("a vector of bits in memory"));
        }
        let parts = self.parts(ty)?.into_boxed_slice();
        Ok(Access { parts, size: self.module.types.layout(ty).store_size, align })
    }

    pub fn fresh(&mut self) -> Reg {
        self.known.push(None);
        Reg(self.known.len() as u32 - 1)
    }

    pub fn fresh_value(&mut self, ty: TypeId) -> Result<Regs> {
        let parts = self.parts(ty)?;
        self.count_scalars(parts.len())?;
        let regs: Regs = parts.iter().map(|_| self.fresh()).collect();
        for (&reg, part) in regs.iter().zip(parts.iter()) {
            if let Scalar::Float(format) = part.scalar {
                self.floats.push((reg, format));
            }
        }
        Ok(regs)
    }

    /// Counts scalars against the limit on the size of a program.
    pub fn count_scalars(&mut self, scalars: usize) -> Result<()> {
        self.scalars += scalars as u64;
        within(self.scalars.max(self.known.len() as u64), MAX_SCALARS, "scalars in the values of a program")
    }

    /// The register that always holds this.
    pub fn cell(&mut self, cell: Cell) -> Reg {
        *self.interned.entry(cell).or_insert_with(|| {
            self.known.push(Some(cell));
            Reg(self.known.len() as u32 - 1)
        })
    }

    pub fn number(&mut self, bits: u64) -> Reg {
        self.cell(Cell::exact(bits))
    }

    pub fn undefined(&mut self, cause: Cause, scalar: Scalar) -> Reg {
        self.cell(Cell::unknown(cause, scalar.bits()))
    }

    /// The bits of a register that is an exact constant.
    pub fn literal(&self, reg: Reg) -> Option<u64> {
        self.known[reg.index()].filter(Cell::is_exact).map(|cell| cell.bits)
    }

    pub fn push(&mut self, action: Action, args: &[Reg], results: &[Reg]) {
        let Body { instruction, site, .. } = self.body;
        self.body.steps.push(Step { action, args: args.into(), results: results.into(), instruction, site });
    }

    /// A step with one result.
    pub fn emit(&mut self, action: Action, args: &[Reg]) -> Reg {
        let result = self.fresh();
        self.push(action, args, &[result]);
        result
    }

    /// An operation without effect, which is done now if its operands are constant.
    pub fn pure(&mut self, op: Pure, args: &[Reg]) -> Reg {
        let known = args.iter().map(|arg| self.known[arg.index()]).collect::<Option<SmallVec<[Cell; 3]>>>();
        // The machine knows the sizes of objects, and so can tell more addresses apart.
        let is_comparison = matches!(op, Pure::Compare(..) | Pure::ComparePointers(_));
        match known.map(|cells| op.apply(&cells)) {
            Some(result) if result.is_exact() || !is_comparison => self.cell(result),
            _ => self.emit(Action::Pure(op), args),
        }
    }

    pub fn int(&mut self, op: BinaryOp, width: u32, a: Reg, b: Reg) -> Reg {
        self.pure(Pure::Int(op, IntFlags::NONE, width), &[a, b])
    }

    /// An integer operation whose right operand is a constant.
    pub fn int_with(&mut self, op: BinaryOp, width: u32, a: Reg, b: u64) -> Reg {
        let b = self.number(b & ones(width));
        self.int(op, width, a, b)
    }

    /// A comparison whose right operand is a constant.
    pub fn compare_with(&mut self, predicate: IntPredicate, width: u32, a: Reg, b: u64) -> Reg {
        let b = self.number(b);
        self.pure(Pure::Compare(predicate, width), &[a, b])
    }

    pub fn resize(&mut self, value: Reg, from: u32, to: u32, signed: bool) -> Reg {
        // A register already holds zeros above its value.
        let changes_nothing = from == to || (from < to && !signed);
        if changes_nothing { value } else { self.pure(Pure::Resize { from, to, signed }, &[value]) }
    }

    /// Builds each element of a result of type `ty` from those of `args`. A scalar serves every element.
    pub fn each(
        &mut self,
        ty: TypeId,
        args: &[Operand],
        mut build: impl FnMut(&mut Self, &[Reg]) -> Result<Reg>,
    ) -> Result<Regs> {
        let count = if self.is_composite(ty) { self.members(ty) as usize } else { 1 };
        let mut results = Regs::new();
        for index in 0..count {
            let mut regs = Regs::new();
            for arg in args {
                let element = if arg.regs.len() == 1 { arg.regs.first() } else { arg.regs.get(index) };
                regs.push(*element.ok_or_else(|| self.malformed())?);
            }
            results.push(build(self, &regs)?);
        }
        Ok(results)
    }

    /// Applies one operation to each element.
    pub fn map(&mut self, op: &Pure, ty: TypeId, args: &[Operand]) -> Result<Regs> {
        self.each(ty, args, |this, regs| Ok(this.pure(op.clone(), regs)))
    }

    /// The first `N` of some operands.
    pub fn first<'a, const N: usize, T>(&self, args: &'a [T]) -> Result<&'a [T; N]> {
        args.first_chunk().ok_or_else(|| self.malformed())
    }

    /// The register of an operand that is one scalar.
    pub fn single(&self, operand: &Operand) -> Result<Reg> {
        match operand.regs[..] {
            [reg] => Ok(reg),
            _ => Err(self.malformed()),
        }
    }
}
