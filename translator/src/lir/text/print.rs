//! Prints a program. It leaves out the objects, variables and floating nodes that the code does not use.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use cranelift_entity::EntitySet;

use super::attributes::print_described;
use super::literal::{print_constant, print_type, print_types};
use crate::lir::function::{Block, Body, Exit, Function, Loop, Stmt};
use crate::lir::ids::{FuncRef, ObjectId, Val, Var};
use crate::lir::op::Op;
use crate::lir::program::Program;
use crate::lir::types::{Ty, Types};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "phase {}", self.phase)?;
        writeln!(f, "{}", print_described(&self.threads))?;
        if self.exchange_planes > 0 {
            writeln!(f, "exchange_planes {}", self.exchange_planes)?;
        }
        for id in used_objects(self) {
            if let Some(object) = self.memory.objects.get(id) {
                writeln!(f, "{id} = {}", print_described(object))?;
            }
        }
        for (id, variable) in &self.memory.variables {
            writeln!(f, "{id} = {}", print_described(variable))?;
        }
        for (id, view) in &self.memory.views {
            writeln!(f, "{id} = {}", print_described(view))?;
        }
        for (id, function) in self.code.functions.iter() {
            writeln!(f)?;
            Printer { f, types: &self.code.types, function }.function(id)?;
        }
        Ok(())
    }
}

fn used_objects(program: &Program) -> BTreeSet<ObjectId> {
    let mut used: BTreeSet<_> = program.memory.variables.values().map(|variable| variable.object).collect();
    for function in program.code.functions.values() {
        function.for_each_node(&mut |node| {
            if let Op::Load(access) | Op::Store(access) | Op::Update(access, _) = function.nodes[node].op {
                used.insert(access.object);
            }
        });
    }
    used
}

/// The values and variables that a body names.
#[derive(Default)]
struct Uses {
    values: EntitySet<Val>,
    vars: EntitySet<Var>,
}

impl Uses {
    fn of(function: &Function) -> Self {
        let mut uses = Self::default();
        function.for_each_node(&mut |id| {
            let node = &function.nodes[id];
            uses.values.extend(node.args.iter().copied());
            if let Op::Get(var) | Op::Set(var) = node.op {
                uses.vars.insert(var);
            }
        });
        match &function.body {
            Body::Graph(blocks) => uses.values.extend(blocks.iter().flat_map(|block| block.exit.operands()).copied()),
            Body::Tree(tree) => {
                uses.add_control(&tree.stmts);
                uses.vars.extend(tree.results.iter().copied());
            }
        }
        uses
    }

    fn add_control(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::If(condition, [then, otherwise]) => {
                    self.values.insert(*condition);
                    self.add_control(then);
                    self.add_control(otherwise);
                }
                Stmt::Loop(inner) => {
                    self.vars.extend(inner.repeat);
                    self.add_control(&inner.body);
                }
                Stmt::Run(_) | Stmt::Break => {}
            }
        }
    }
}

struct Printer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    types: &'a Types,
    function: &'a Function,
}

impl Printer<'_, '_> {
    fn line(&mut self, depth: usize, text: impl Display) -> fmt::Result {
        writeln!(self.f, "{:indent$}{text}", "", indent = 4 * depth)
    }

    fn function(&mut self, id: FuncRef) -> fmt::Result {
        let function = self.function;
        let name = serde_json::Value::from(&*function.name);
        let params = print_types(self.types, &function.params);
        let results = print_types(self.types, &function.results);
        writeln!(self.f, "{} {id} {name} {params} -> {results} {{", function.origin)?;

        let uses = Uses::of(function);
        for (var, &ty) in function.vars.iter().filter(|(var, _)| uses.vars.contains(*var)) {
            self.line(1, format_args!("{var}: {}", print_type(self.types, ty)))?;
        }
        for (value, node) in &function.nodes {
            if uses.values.contains(value) && node.op.is_floating() && !matches!(node.op, Op::Const(_)) {
                self.node(1, value)?;
            }
        }
        match &function.body {
            Body::Graph(blocks) => self.blocks(blocks)?,
            Body::Tree(tree) => {
                self.stmts(1, &tree.stmts)?;
                self.line(1, with_list("return", tree.results.iter().map(Var::to_string)))?;
            }
        }
        writeln!(self.f, "}}")
    }

    fn operand(&self, value: Val) -> String {
        match self.function.nodes.get(value).map(|node| (node.op, node.ty)) {
            Some((Op::Const(bits), ty)) => print_constant(ty, bits),
            _ => value.to_string(),
        }
    }

    fn node(&mut self, depth: usize, value: Val) -> fmt::Result {
        let node = &self.function.nodes[value];
        let operation = with_list(&print_described(&node.op), node.args.iter().map(|&arg| self.operand(arg)));
        if node.ty == Ty::VOID {
            self.line(depth, operation)
        } else {
            self.line(depth, format_args!("{value}: {} = {operation}", print_type(self.types, node.ty)))
        }
    }

    /// The reachable blocks, each after those that dominate it.
    fn blocks(&mut self, blocks: &[Block]) -> fmt::Result {
        for id in Block::graph(blocks).order {
            let block = &blocks[id];
            let heading =
                if block.predecessors.is_empty() { format!("block{id}:") } else { format!("block{id}: from") };
            let predecessors = block.predecessors.iter().map(|from| format!("block{from}"));
            writeln!(self.f, "  {}", with_list(&heading, predecessors))?;
            for &node in &block.nodes {
                self.node(1, node)?;
            }
            let exit = match &block.exit {
                Exit::Jump(target) => format!("jump block{target}"),
                Exit::Branch(condition, [then, otherwise]) => {
                    format!("branch {}, block{then}, block{otherwise}", self.operand(*condition))
                }
                Exit::Return(values) => with_list("return", values.iter().map(|&value| self.operand(value))),
            };
            self.line(1, exit)?;
        }
        Ok(())
    }

    fn stmts(&mut self, depth: usize, stmts: &[Stmt]) -> fmt::Result {
        for stmt in stmts {
            match stmt {
                Stmt::Run(nodes) => nodes.iter().try_for_each(|&node| self.node(depth, node))?,
                Stmt::If(condition, [then, otherwise]) => {
                    self.line(depth, format_args!("if {} {{", self.operand(*condition)))?;
                    self.stmts(depth + 1, then)?;
                    if !otherwise.is_empty() {
                        self.line(depth, "} else {")?;
                        self.stmts(depth + 1, otherwise)?;
                    }
                    self.line(depth, "}")?;
                }
                Stmt::Loop(Loop { kind, body, repeat }) => {
                    self.line(depth, format_args!("loop {kind} {{"))?;
                    self.stmts(depth + 1, body)?;
                    match repeat {
                        Some(var) => self.line(depth, format_args!("}} while {var}"))?,
                        None => self.line(depth, "}")?,
                    }
                }
                Stmt::Break => self.line(depth, "break")?,
            }
        }
        Ok(())
    }
}

/// `head a, b`, or just `head` if there are no items.
fn with_list(head: &str, items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() { head.to_owned() } else { format!("{head} {}", items.join(", ")) }
}
