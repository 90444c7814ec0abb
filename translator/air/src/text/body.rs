//! Parses the blocks and instructions of a function.

use std::collections::HashMap;

use cranelift_entity::PrimaryMap;

use super::lexer::{Lexer, Name, Token};
use super::{Parser, Symbol};
use crate::attributes::check_bundle;
use crate::error::{Error, Result, ensure};
use crate::ir::{
    BinaryOp, Block, BlockId, CastOp, FloatPredicate, Function, Inst, IntPredicate, Op, Terminator, Type, TypeId, Value,
};
use crate::{build, limits};

/// Instructions that the IR lacks.
const FOREIGN: &[&str] = &[
    "atomicrmw",
    "cmpxchg",
    "fence",
    "va_arg",
    "invoke",
    "callbr",
    "indirectbr",
    "resume",
    "landingpad",
    "catchpad",
    "cleanuppad",
    "catchswitch",
    "catchret",
    "cleanupret",
];

/// Until a function ends, a value that is used before its definition is a parameter from here up.
const FORWARD: u32 = 1 << 31;

/// The local names of the function that is being parsed.
#[derive(Default)]
struct Scope<'a> {
    values: HashMap<Name<'a>, (Value, TypeId)>,
    /// Each use of a value before its definition, with the offset of the use.
    forward: Vec<(Name<'a>, TypeId, usize)>,
    /// Until the function ends, blocks are numbered in the order that they are mentioned.
    labels: HashMap<Name<'a>, BlockId>,
    /// For each such number, the real one, and the offset of the first mention.
    blocks: PrimaryMap<BlockId, (Option<BlockId>, usize)>,
    next_number: u64,
}

impl<'a> Scope<'a> {
    /// The name of a definition: the one that is written, or else the next number.
    fn name(&mut self, written: Option<Name<'a>>) -> Name<'a> {
        let name = written.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        name
    }

    fn define(&mut self, written: Option<Name<'a>>, value: Value, ty: TypeId) -> Result<()> {
        let name = self.name(written);
        ensure!(!self.values.contains_key(&name), "%{name} is defined twice");
        self.values.insert(name, (value, ty));
        Ok(())
    }

    fn mention(&mut self, name: Name<'a>, offset: usize) -> Result<BlockId> {
        let label = *self.labels.entry(name).or_insert_with(|| self.blocks.push((None, offset)));
        limits::BLOCKS.check(self.blocks.len()).and(Ok(label))
    }

    fn lookup(&self, name: &Name<'a>, ty: TypeId) -> Result<Option<Value>> {
        let Some(&(value, defined)) = self.values.get(name) else { return Ok(None) };
        ensure!(defined == ty, "%{name} does not have the type written before it");
        Ok(Some(value))
    }
}

impl<'a> Parser<'a> {
    pub(super) fn body(&mut self, function: &mut Function, names: Vec<Option<Name<'a>>>) -> Result<()> {
        let mut scope = Scope::default();
        for (index, (name, param)) in names.into_iter().zip(&function.params).enumerate() {
            scope.define(name, Value::Param(index as u32), param.ty)?;
        }
        self.expect(b'{')?;
        loop {
            self.block(function, &mut scope)?;
            while self.eat_word("uselistorder") {
                self.skip_line()?;
            }
            if self.eat(b'}') {
                return self.resolve(function, &scope);
            }
        }
    }

    /// Replaces the provisional numbers of values and blocks.
    fn resolve(&mut self, function: &mut Function, scope: &Scope<'a>) -> Result<()> {
        let end = self.lexer;
        let mut values = Vec::with_capacity(scope.forward.len());
        for (name, ty, offset) in &scope.forward {
            self.lexer = end.at(*offset);
            values
                .push(scope.lookup(name, *ty)?.ok_or_else(|| Error::invalid(format_args!("%{name} is not defined")))?);
        }
        let mut blocks = PrimaryMap::<BlockId, BlockId>::new();
        for &(block, offset) in scope.blocks.values() {
            self.lexer = end.at(offset);
            blocks.push(
                block.ok_or_else(|| Error::invalid(format_args!("there is no block {}", self.lexer.spelling())))?,
            );
        }
        self.lexer = end;
        let patch = |value: &mut Value| {
            if let Value::Param(index @ FORWARD..) = *value {
                *value = values[(index - FORWARD) as usize];
            }
        };
        for inst in function.insts.values_mut() {
            inst.args.iter_mut().for_each(patch);
            if let Op::Phi(predecessors) = &mut inst.op {
                predecessors.iter_mut().for_each(|block| *block = blocks[*block]);
            }
        }
        for block in function.blocks.values_mut() {
            block.terminator.operand_mut().map(patch);
            block.terminator.map_successors(|block| blocks[block]);
        }
        Ok(())
    }

    fn block(&mut self, function: &mut Function, scope: &mut Scope<'a>) -> Result<()> {
        let written = if let Token::Label(name) = self.lexer.token { Some(name.resolve()) } else { None };
        let labelled = written.is_some();
        let name = scope.name(written);
        let label = scope.mention(name.clone(), self.lexer.start)?;
        let block = function.blocks.push(Block::default());
        ensure!(scope.blocks[label].0.replace(block).is_none(), "the block %{name} is defined twice");
        if labelled {
            self.lexer.advance();
        }
        loop {
            while matches!(self.lexer.token, Token::Hash(record) if record.starts_with("dbg_")) {
                self.lexer.advance();
                self.skip_group()?;
            }
            self.builder.count_instruction()?;
            if let Some(terminator) = self.terminator(scope)? {
                function.blocks[block].terminator = terminator;
                return self.skip_attachments();
            }
            let start = self.lexer;
            let mut name = None;
            if let Token::Local(local) = self.lexer.token {
                self.lexer.advance();
                self.expect(b'=')?;
                name = Some(local.resolve());
            }
            let inst = self.instruction(scope)?;
            self.skip_attachments()?;
            let Some(inst) = inst else { continue };
            let (ty, end) = (inst.ty, std::mem::replace(&mut self.lexer, start));
            let value = function.append(block, inst);
            if ty == TypeId::VOID {
                ensure!(name.is_none(), "an instruction without a result has a name");
            } else {
                scope.define(name, value, ty)?;
            }
            self.lexer = end;
        }
    }

    fn skip_attachments(&mut self) -> Result<()> {
        while self.eat(b',') {
            if !matches!(self.lexer.token, Token::Metadata(_)) {
                return Err(self.expected("a metadata attachment"));
            }
            self.skip_attachment()?;
        }
        Ok(())
    }

    /// Consumes a comma, unless what follows it is an attachment.
    fn more_operands(&mut self) -> bool {
        self.lexer.token == Token::Punct(b',') && !matches!(self.lexer.peek(), Token::Metadata(_)) && self.eat(b',')
    }

    fn value(&mut self, scope: &mut Scope<'a>, ty: TypeId) -> Result<Value> {
        let Token::Local(name) = self.lexer.token else { return self.constant(ty).map(Value::Const) };
        self.builder.count_operands(1)?;
        let name = name.resolve();
        let value = scope.lookup(&name, ty)?.unwrap_or_else(|| {
            scope.forward.push((name, ty, self.lexer.start));
            Value::Param(FORWARD + scope.forward.len() as u32 - 1)
        });
        self.lexer.advance();
        Ok(value)
    }

    fn typed_value(&mut self, scope: &mut Scope<'a>) -> Result<(Value, TypeId)> {
        let ty = self.ty()?;
        Ok((self.value(scope, ty)?, ty))
    }

    fn next_operand(&mut self, scope: &mut Scope<'a>) -> Result<Value> {
        self.expect(b',')?;
        Ok(self.typed_value(scope)?.0)
    }

    /// `T a, b`.
    fn operand_pair(&mut self, scope: &mut Scope<'a>) -> Result<([Value; 2], TypeId)> {
        let (left, ty) = self.typed_value(scope)?;
        self.expect(b',')?;
        Ok(([left, self.value(scope, ty)?], ty))
    }

    fn label(&mut self, scope: &mut Scope<'a>) -> Result<BlockId> {
        let Lexer { token: Token::Local(name), start, .. } = self.lexer else { return Err(self.expected("a block")) };
        self.lexer.advance();
        scope.mention(name.resolve(), start)
    }

    /// `, label %name`.
    fn next_target(&mut self, scope: &mut Scope<'a>) -> Result<BlockId> {
        self.expect(b',')?;
        self.expect_word("label")?;
        self.label(scope)
    }

    fn terminator(&mut self, scope: &mut Scope<'a>) -> Result<Option<Terminator>> {
        Ok(Some(if self.eat_word("ret") {
            let ty = self.ty()?;
            Terminator::Return(if ty == TypeId::VOID { None } else { Some(self.value(scope, ty)?) })
        } else if self.eat_word("br") {
            if self.eat_word("label") {
                Terminator::Jump(self.label(scope)?)
            } else {
                Terminator::Branch(self.typed_value(scope)?.0, [self.next_target(scope)?, self.next_target(scope)?])
            }
        } else if self.eat_word("switch") {
            let (value, ty) = self.typed_value(scope)?;
            let (default, mut cases) = (self.next_target(scope)?, Vec::new());
            self.expect(b'[')?;
            while !self.eat(b']') {
                let case = self.typed_constant()?;
                cases.push((self.builder.case_value(case, ty)?, self.next_target(scope)?));
            }
            Terminator::Switch { value, default, cases }
        } else if self.eat_word("unreachable") {
            Terminator::Unreachable
        } else {
            return Ok(None);
        }))
    }

    /// The predicate after `icmp` or `fcmp`; nothing after another opcode.
    pub(super) fn comparison(&mut self, opcode: &str) -> Result<Option<Op>> {
        Ok(match opcode {
            "icmp" => Some(Op::ICmp(self.keyword("an integer predicate", IntPredicate::from_keyword)?)),
            "fcmp" => Some(Op::FCmp(self.keyword("a float predicate", FloatPredicate::from_keyword)?)),
            _ => None,
        })
    }

    /// An instruction; nothing for a call that is dropped.
    fn instruction(&mut self, scope: &mut Scope<'a>) -> Result<Option<Inst>> {
        let _ = self.eat_word("tail") || self.eat_word("musttail") || self.eat_word("notail");
        let start = self.lexer;
        let Token::Word(opcode) = start.token else { return Err(self.expected("an instruction")) };
        if FOREIGN.contains(&opcode) {
            return Err(Error::unsupported(format_args!("the instruction {opcode}")));
        }
        self.lexer.advance();
        let flags = self.flags()?;
        let inst = match opcode {
            "call" => return Ok(self.call(scope)?.map(|call| Inst { fast: flags.fast, ..call })),
            "phi" => self.phi(scope)?,
            "alloca" => self.alloca(scope)?,
            "load" => {
                let ty = self.ty()?;
                let pointer = self.next_operand(scope)?;
                Inst::new(Op::Load { align: self.access_alignment(ty)?, volatile: flags.volatile }, ty, [pointer])
            }
            "store" => {
                let (value, ty) = self.typed_value(scope)?;
                let args = [value, self.next_operand(scope)?];
                Inst::new(Op::Store { align: self.access_alignment(ty)?, volatile: flags.volatile }, TypeId::VOID, args)
            }
            "getelementptr" => {
                let source = self.ty()?;
                self.expect(b',')?;
                let (pointer, ty) = self.typed_value(scope)?;
                let mut inst = Inst::new(Op::Gep { source, inbounds: flags.inbounds }, ty, [pointer]);
                while self.more_operands() {
                    let (index, index_type) = self.typed_value(scope)?;
                    // Its result would be a vector, which its users would then seem to have wrong.
                    if let Type::Vector(..) = self.builder.module.types[index_type] {
                        return Err(Error::unsupported("a getelementptr on vectors"));
                    }
                    inst.args.push(index);
                }
                inst
            }
            "fneg" | "freeze" | "select" | "extractelement" | "insertelement" | "shufflevector" | "extractvalue"
            | "insertvalue" => self.value_operation(opcode, scope)?,
            _ if let Some(op) = self.comparison(opcode)? => {
                let (args, ty) = self.operand_pair(scope)?;
                Inst::new(op, self.builder.comparison_type(ty)?, args)
            }
            _ if let Some(op) = BinaryOp::from_keyword(opcode) => {
                let (args, ty) = self.operand_pair(scope)?;
                Inst::new(Op::Binary(op, flags.int), ty, args)
            }
            _ if let Some(op) = CastOp::from_keyword(opcode) => {
                let value = self.typed_value(scope)?.0;
                self.expect_word("to")?;
                return Ok(Some(Inst::new(Op::Cast(op), self.ty()?, [value])));
            }
            _ => {
                self.lexer = start;
                return Err(self.expected("an instruction"));
            }
        };
        Ok(Some(Inst { fast: flags.fast, ..inst }))
    }

    /// An instruction whose operands each have their type before them.
    fn value_operation(&mut self, opcode: &str, scope: &mut Scope<'a>) -> Result<Inst> {
        let (first, ty) = self.typed_value(scope)?;
        Ok(match opcode {
            "fneg" => Inst::new(Op::FNeg, ty, [first]),
            "freeze" => Inst::new(Op::Freeze, ty, [first]),
            "select" => {
                self.expect(b',')?;
                let (if_true, ty) = self.typed_value(scope)?;
                Inst::new(Op::Select, ty, [first, if_true, self.next_operand(scope)?])
            }
            "extractelement" => {
                let element = self.builder.module.types.elements(ty).0;
                Inst::new(Op::ExtractElement, element, [first, self.next_operand(scope)?])
            }
            "insertelement" => {
                Inst::new(Op::InsertElement, ty, [first, self.next_operand(scope)?, self.next_operand(scope)?])
            }
            "shufflevector" => {
                let (second, mask) = (self.next_operand(scope)?, self.next_operand(scope)?);
                let (op, ty) = self.builder.shuffle(ty, mask)?;
                Inst::new(op, ty, [first, second])
            }
            "extractvalue" => {
                let path = self.member_path()?;
                let (op, ty) = self.builder.extract_value(ty, path)?;
                Inst::new(op, ty, [first])
            }
            _ => {
                let member = self.next_operand(scope)?;
                Inst::new(Op::InsertValue(self.member_path()?), ty, [first, member])
            }
        })
    }

    fn member_path(&mut self) -> Result<Box<[u32]>> {
        let mut path = Vec::new();
        while self.more_operands() {
            path.push(self.number()?);
        }
        Ok(path.into())
    }

    fn access_alignment(&mut self, ty: TypeId) -> Result<u32> {
        let mut written = None;
        if self.more_operands() {
            self.expect_word("align")?;
            written = Some(self.number()?);
        }
        self.builder.alignment(written, ty)
    }

    fn alloca(&mut self, scope: &mut Scope<'a>) -> Result<Inst> {
        self.skip_to_type()?;
        let ty = self.ty()?;
        let (mut count, mut align) = (None, None);
        while self.more_operands() {
            if self.eat_word("align") {
                align = Some(self.number()?);
            } else if self.lexer.token != Token::Word("addrspace") {
                count = Some(self.typed_value(scope)?.0);
            } else if self.address_space()? != 0 {
                return Err(Error::unsupported("an alloca outside thread memory"));
            }
        }
        self.builder.alloca(ty, count, align)
    }

    fn phi(&mut self, scope: &mut Scope<'a>) -> Result<Inst> {
        let ty = self.ty()?;
        let (mut values, mut blocks) = (Vec::new(), Vec::new());
        let mut more = self.lexer.token == Token::Punct(b'[');
        while more {
            self.expect(b'[')?;
            values.push(self.value(scope, ty)?);
            self.expect(b',')?;
            blocks.push(self.label(scope)?);
            self.expect(b']')?;
            more = self.more_operands();
        }
        Ok(Inst::new(Op::Phi(blocks), ty, values))
    }

    fn call(&mut self, scope: &mut Scope<'a>) -> Result<Option<Inst>> {
        self.skip_to_type()?;
        let result = self.type_or_signature()?.0;
        let callee_name = if let Token::Global(name) = self.lexer.token { Some(name.resolve()) } else { None };
        let inst = if let Some(name) = &callee_name
            && let Some(Symbol::Annotation) = self.symbols.get(name)
        {
            self.lexer.advance();
            self.skip_group()?;
            None
        } else {
            let pointer = self.builder.pointer_type(0)?;
            let callee = match self.lexer.token {
                Token::Local(_) => return Err(Error::unsupported("an indirect call")),
                _ => Value::Const(self.constant(pointer)?),
            };
            let callee = self.builder.callee(callee)?;
            self.expect(b'(')?;
            let args = self.list(b')', |parser| parser.argument(scope))?;
            let args = || args.iter().flatten();
            let pointer_align = build::pointer_align([0, 1].map(|index| args().nth(index).map_or(0, |arg| arg.1)))?;
            Some(Inst { pointer_align, ..Inst::new(Op::Call(callee), result, args().map(|arg| arg.0)) })
        };
        // Attributes are an open set of words, so they are taken to end with the line.
        while !self.lexer.starts_line {
            match self.lexer.token {
                Token::Word("call" | "tail" | "store" | "ret" | "br" | "switch" | "unreachable") => break,
                Token::Word(word) if FOREIGN.contains(&word) => break,
                Token::Word(_) | Token::String(_) | Token::Hash(_) => self.skip_attribute()?,
                Token::Punct(b'[') => {
                    check_bundle(callee_name.as_ref().map_or(&[], Name::symbol))?;
                    self.skip_group()?;
                }
                _ => break,
            }
        }
        Ok(inst)
    }

    /// An argument of a call and its `align`; nothing for one of type `metadata`.
    fn argument(&mut self, scope: &mut Scope<'a>) -> Result<Option<(Value, u64)>> {
        if self.eat_word("metadata") {
            match (self.lexer.token, self.lexer.peek()) {
                (Token::Punct(b'!'), Token::String(_)) => self.expect(b'!').and(self.string().map(drop))?,
                (Token::Punct(b'!') | Token::Metadata(_), _) => self.skip_node()?,
                _ => drop(self.typed_value(scope)?),
            }
            return Ok(None);
        }
        let ty = self.ty()?;
        let align = self.parameter_attributes(ty)?.1;
        Ok(Some((self.value(scope, ty)?, align)))
    }
}
