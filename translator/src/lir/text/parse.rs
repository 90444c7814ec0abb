//! Parses what the printer prints. Blank lines, and lines that start with `;`, are skipped.
//!
//! It checks only the syntax. Whether the program makes sense is for the verifier to say.

use std::collections::VecDeque;

use airlift_air::ir::AddressSpace;
use cranelift_entity::{EntityRef, PrimaryMap};

use super::attributes::{Described, parse_described};
use super::literal::{parse_constant, parse_scalar_type, parse_type, parse_types};
use super::words::{Word, numbered};
use crate::lir::function::{Block, Body, Exit, Function, Functions, Loop, Node, Origin, Stmt, Tree, append};
use crate::lir::ids::{BlockId, FuncRef, ObjectId, Val, Var, VariableId, ViewId};
use crate::lir::memory::{Object, ObjectKind};
use crate::lir::op::Op;
use crate::lir::phase::Phase;
use crate::lir::program::{Code, Memory, Program};
use crate::lir::types::{Ty, Types};

/// How deeply statements may nest, which bounds the recursion here and in the passes.
const MAX_DEPTH: usize = 512;

/// The first line that is not the low IR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {number} is not valid low IR: `{text}`")]
pub(crate) struct SyntaxError {
    number: usize,
    text: String,
}

pub(crate) fn parse(text: &str) -> Result<Program, SyntaxError> {
    let numbered_lines = (1..).zip(text.lines().map(str::trim));
    let rest = numbered_lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(';')).collect();
    let mut lines = Lines { rest, last: (1, "") };
    program(&mut lines).ok_or_else(|| SyntaxError { number: lines.last.0, text: lines.last.1.to_owned() })
}

/// The lines with their numbers. Each function below gives `None` for an error in the line that was taken last.
struct Lines<'a> {
    rest: VecDeque<(usize, &'a str)>,
    last: (usize, &'a str),
}

impl<'a> Lines<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.rest.front().map(|&(_, line)| line)
    }

    fn next(&mut self) -> Option<&'a str> {
        self.last = self.rest.pop_front()?;
        Some(self.last.1)
    }
}

fn program(lines: &mut Lines<'_>) -> Option<Program> {
    let phase = lines.next()?.strip_prefix("phase ")?.parse().ok()?;
    let threads = whole(lines.next()?)?;
    let mut exchange_planes = 0;
    let mut memory = Memory::new(Object::predefined());
    let mut code = Code::default();
    while let Some(line) = lines.next() {
        if let Some(planes) = line.strip_prefix("exchange_planes ") {
            exchange_planes = planes.parse().ok()?;
        } else if let Some(heading) = line.strip_suffix(" {") {
            let function = function(heading, lines, phase, &mut code)?;
            code.functions.push(function);
        } else {
            declaration(line, &mut memory)?;
        }
    }
    let (entry, _) = code.functions.iter().find(|(_, function)| function.origin == Origin::Entry)?;
    find_behaviours(&mut code.functions, entry)?;
    Some(Program { phase, threads, exchange_planes, memory, code, entry })
}

/// Fills in what each function may do. The entry point comes last, since it may call any other.
fn find_behaviours(functions: &mut Functions, entry: FuncRef) -> Option<()> {
    let mut nodes = functions.values().flat_map(|function| function.nodes.values());
    if nodes.any(|node| matches!(node.op, Op::Call(callee) if !functions.is_valid(callee))) {
        return None;
    }
    for id in functions.keys().filter(|&id| id != entry).chain([entry]) {
        functions[id].behaviour = functions.behaviour_of_body(&functions[id]);
    }
    Some(())
}

/// A keyword with attributes, and nothing after it.
fn whole<T: Described>(text: &str) -> Option<T> {
    let (thing, rest) = parse_described(text)?;
    rest.is_empty().then_some(thing)
}

/// Puts `value` at `id`. The printer leaves out what is unused, so there may be gaps to fill.
fn put<K: EntityRef, V: Clone>(table: &mut PrimaryMap<K, V>, id: K, value: V, filler: V) {
    while !table.is_valid(id) {
        table.push(filler.clone());
    }
    table[id] = value;
}

fn declaration(line: &str, memory: &mut Memory) -> Option<()> {
    let (name, text) = line.split_once(" = ")?;
    if let Some(id) = ObjectId::parse(name) {
        let unused = Object { kind: ObjectKind::Private(None), bytes: 0, space: AddressSpace::THREAD };
        put(&mut memory.objects, id, whole(text)?, unused);
    } else if VariableId::parse(name) == Some(memory.variables.next_key()) {
        memory.variables.push(whole(text)?);
    } else if ViewId::parse(name) == Some(memory.views.next_key()) {
        memory.views.push(whole(text)?);
    } else {
        return None;
    }
    Some(())
}

/// `heading` is such as `routine fn2 "exp" (f32) -> (f32)`.
fn function(heading: &str, lines: &mut Lines<'_>, phase: Phase, code: &mut Code) -> Option<Function> {
    let (origin, rest) = heading.split_once(' ')?;
    let (id, rest) = rest.split_once(' ')?;
    let (name, signature) = rest.split_at(rest.rfind('"')? + 1);
    let (params, results) = signature.trim().split_once(" -> ")?;
    if FuncRef::parse(id)? != code.functions.next_key() {
        return None;
    }
    let mut function = Function {
        name: serde_json::from_str::<String>(name).ok()?.into(),
        origin: origin.parse().ok()?,
        params: parse_types(params)?,
        results: parse_types(results)?,
        ..Function::default()
    };
    // Constants and nodes without a result have no name, so they get the numbers after the highest that is named.
    // The search for that stops at the next heading, which is the only kind of line with a quotation mark.
    let body_lines = lines.rest.iter().map(|&(_, line)| line).take_while(|line| !line.contains('"'));
    if let Some(highest) = body_lines.filter_map(|line| Val::parse(line.split_once(':')?.0)).max() {
        put(&mut function.nodes, highest, unlisted_node(), unlisted_node());
    }
    let mut parser = BodyParser { lines, types: &mut code.types, function };
    parser.preamble()?;
    let body = if phase == Phase::Graph { Body::Graph(parser.blocks()?) } else { Body::Tree(parser.tree()?) };
    Some(Function { body, ..parser.function })
}

/// What a number stands for that no line defines. It does not float, so the verifier refuses any use of it.
fn unlisted_node() -> Node {
    Node::new(Op::Copy, Ty::VOID, &[])
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator(',').map(str::trim)
}

fn block_id(text: &str) -> Option<BlockId> {
    numbered("block", text)
}

struct BodyParser<'a, 'l> {
    lines: &'l mut Lines<'a>,
    types: &'l mut Types,
    function: Function,
}

impl BodyParser<'_, '_> {
    /// The variables and the floating nodes.
    fn preamble(&mut self) -> Option<()> {
        loop {
            let line = self.lines.peek()?;
            let Some((name, rest)) = line.split_once(": ") else { return Some(()) };
            let op = rest.split_once(" = ").and_then(|(_, operation)| parse_described::<Op>(operation));
            if let Some(var) = Var::parse(name) {
                self.lines.next();
                put(&mut self.function.vars, var, parse_scalar_type(rest)?, Ty::BOOL);
            } else if op.is_some_and(|(op, _)| op.is_floating()) {
                self.lines.next();
                self.node(line)?;
            } else {
                return Some(());
            }
        }
    }

    fn operand(&mut self, text: &str) -> Option<Val> {
        if let Some(value) = Val::parse(text) {
            return Some(value);
        }
        let (ty, bits) = parse_constant(text)?;
        Some(self.function.add(Op::Const(bits), ty, &[]))
    }

    fn operands(&mut self, text: &str) -> Option<Vec<Val>> {
        list(text).map(|operand| self.operand(operand)).collect()
    }

    fn node(&mut self, line: &str) -> Option<Val> {
        let (definition, operation) = line.split_once(" = ").unwrap_or(("", line));
        let (op, operands) = parse_described(operation)?;
        let operands = self.operands(operands)?;
        if definition.is_empty() {
            return Some(self.function.add(op, Ty::VOID, &operands));
        }
        let (name, ty) = definition.split_once(": ")?;
        let id = Val::parse(name)?;
        *self.function.nodes.get_mut(id)? = Node::new(op, parse_type(self.types, ty)?, &operands);
        Some(id)
    }

    fn blocks(&mut self) -> Option<Vec<Block>> {
        let mut blocks = Vec::new();
        loop {
            let line = self.lines.next()?;
            if line == "}" {
                return Some(blocks);
            }
            let (name, predecessors) = line.split_once(':')?;
            let id = block_id(name)?;
            blocks.resize(blocks.len().max(id + 1), Block::default());
            let predecessors = predecessors.strip_prefix(" from").unwrap_or(predecessors);
            blocks[id].predecessors = list(predecessors).map(block_id).collect::<Option<_>>()?;
            blocks[id].exit = self.block_body(&mut blocks[id].nodes)?;
        }
    }

    fn block_body(&mut self, nodes: &mut Vec<Val>) -> Option<Exit> {
        loop {
            let line = self.lines.next()?;
            match line.split_once(' ').unwrap_or((line, "")) {
                ("jump", target) => return Some(Exit::Jump(block_id(target)?)),
                ("branch", operands) => {
                    let [condition, then, otherwise] = list(operands).collect::<Vec<_>>().try_into().ok()?;
                    return Some(Exit::Branch(self.operand(condition)?, [block_id(then)?, block_id(otherwise)?]));
                }
                ("return", values) => return Some(Exit::Return(self.operands(values)?)),
                _ => nodes.push(self.node(line)?),
            }
        }
    }

    fn tree(&mut self) -> Option<Tree> {
        let stmts = self.stmts(0)?;
        let results = list(self.lines.next()?.strip_prefix("return")?).map(Var::parse).collect::<Option<_>>()?;
        (self.lines.next()? == "}").then_some(Tree { stmts, results })
    }

    /// Stops before the line that ends the statements.
    fn stmts(&mut self, depth: usize) -> Option<Vec<Stmt>> {
        if depth > MAX_DEPTH {
            return None;
        }
        let mut stmts = Vec::new();
        while self.lines.peek().is_some_and(|line| !line.starts_with('}') && !line.starts_with("return")) {
            let line = self.lines.next()?;
            match line.split_once(' ').unwrap_or((line, "")) {
                ("break", "") => stmts.push(Stmt::Break),
                ("if", rest) => stmts.push(self.selection(rest.strip_suffix(" {")?, depth)?),
                ("loop", rest) => stmts.push(self.repetition(rest.strip_suffix(" {")?, depth)?),
                _ => append(&mut stmts, self.node(line)?),
            }
        }
        Some(stmts)
    }

    fn selection(&mut self, condition: &str, depth: usize) -> Option<Stmt> {
        let condition = self.operand(condition)?;
        let then = self.stmts(depth + 1)?;
        let mut otherwise = Vec::new();
        if self.lines.peek()? == "} else {" {
            self.lines.next();
            otherwise = self.stmts(depth + 1)?;
        }
        (self.lines.next()? == "}").then_some(Stmt::If(condition, [then, otherwise]))
    }

    fn repetition(&mut self, kind: &str, depth: usize) -> Option<Stmt> {
        let kind = kind.parse().ok()?;
        let body = self.stmts(depth + 1)?;
        let repeat = match self.lines.next()? {
            "}" => None,
            end => Some(Var::parse(end.strip_prefix("} while ")?)?),
        };
        Some(Stmt::Loop(Loop { kind, body, repeat }))
    }
}
