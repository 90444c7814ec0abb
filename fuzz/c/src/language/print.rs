//! Prints types, functions and statements as C. Every function has `in`, the input, and `seen`, the output.

use std::fmt::{self, Display, Formatter};

use super::{Binary, Expr, ExprKind, Function, Place, PlaceKind, Relation, Shape, Stmt, Type, Variable};

#[derive(Default)]
pub(crate) struct Printer {
    pub text: String,
    depth: usize,
}

impl Printer {
    pub fn line(&mut self, line: impl Display) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    pub fn type_definition(&mut self, ty: &Type) {
        let record = |keyword: &str, is_packed: bool, members: String| {
            let packed = if is_packed { " __attribute__((packed))" } else { "" };
            format!("{keyword}{packed} {{{members} }} {ty}")
        };
        let declaration = match &ty.shape {
            Shape::Int { .. } | Shape::Float | Shape::Pointer(..) => return,
            Shape::Vector(element, count) => format!("{element} {ty} __attribute__((ext_vector_type({count})))"),
            Shape::Array(element, count) => format!("{element} {ty}[{count}]"),
            Shape::Record { is_union, is_packed, members } => {
                let members = members.iter().enumerate().map(|(index, member)| format!(" {} m{index};", member.ty));
                record(if *is_union { "union" } else { "struct" }, *is_packed, members.collect())
            }
            Shape::BitFields { is_packed, fields } => {
                let fields = fields.iter().enumerate().map(|(index, (ty, width))| format!(" {ty} m{index} : {width};"));
                record("struct", *is_packed, fields.collect())
            }
        };
        self.line(format_args!("typedef {declaration};"));
        self.line(format_args!("_Static_assert(sizeof({ty}) == {} && _Alignof({ty}) == {}, \"\");", ty.size, ty.align));
    }

    pub fn function(&mut self, function: &Function) {
        let attribute = if function.may_inline { "" } else { " __attribute__((noinline))" };
        let mut parameters = String::new();
        for (Variable { name, ty, space }, is_reference) in &function.parameters {
            parameters += &format!(", {ty}{} {}{name}", space.qualifier(), if *is_reference { "&" } else { "" });
        }
        let Function { name, result, .. } = function;
        self.line(format_args!(
            "static{attribute} {} {name}(u32 device *in, u32 device *seen{parameters}) {{",
            result.ty
        ));
        self.body(&function.body);
        self.line(format_args!("    return {result};\n}}"));
    }

    /// Prints statements one level further in.
    pub fn body(&mut self, statements: &[Stmt]) {
        self.depth += 1;
        for statement in statements {
            self.statement(statement);
        }
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &Stmt) {
        let line = match statement {
            Stmt::Declare(variable, None) => format!("{variable};"),
            Stmt::Declare(variable, Some(value)) => format!("{variable} = {value};"),
            Stmt::Assign(place, value) => format!("{place} = {value};"),
            Stmt::Update(place, text, operands) => substitute(text, &[&[place.load()], &operands[..]].concat()) + ";",
            Stmt::Observe(slot, value) => format!("seen[{slot}] = seen[{slot}] * 31 + {value};"),
            Stmt::Copy { to, from, bytes, may_overlap: true } => format!("__builtin_memmove({to}, {from}, {bytes});"),
            Stmt::Copy { to, from, bytes, may_overlap: false } => format!("__builtin_memcpy({to}, {from}, {bytes});"),
            Stmt::Fill { to, byte, bytes } => format!("__builtin_memset({to}, {byte}, {bytes});"),
            Stmt::Exchange { old, place, new } => format!("{old} = __atomic_exchange_n(&{place}, {new}, 0);"),
            Stmt::CompareExchange { place, expected, new } => {
                format!("__atomic_compare_exchange_n(&{place}, &{expected}, {new}, 0, 0, 0);")
            }
            Stmt::Call { result, function, arguments } => {
                let mut list = String::new();
                for (argument, (_, is_reference)) in arguments.iter().zip(&function.parameters) {
                    list += &format!(", {}{argument}", if *is_reference { "*" } else { "" });
                }
                format!("{result} = {}(in, seen{list});", function.name)
            }
            Stmt::Branch(selector, arms) => return self.branch(selector, arms),
            Stmt::Loop { counter, count, body, until } => {
                self.line(format_args!("for ({counter} = 0; {0} < {count}; {0}++) {{", counter.name));
                self.body(body);
                if let Some(condition) = until {
                    self.line(format_args!("    if ({condition}) break;"));
                }
                "}".to_owned()
            }
            Stmt::Lambda(body) => {
                self.line("[&]() __attribute__((noinline)) {");
                self.body(body);
                "}();".to_owned()
            }
        };
        self.line(line);
    }

    fn branch(&mut self, selector: &Expr, arms: &[Vec<Stmt>]) {
        if let [if_clear, if_set] = arms {
            self.line(format_args!("if ({selector}) {{"));
            self.body(if_set);
            self.line("} else {");
            self.body(if_clear);
        } else {
            self.line(format_args!("switch ({selector}) {{"));
            for (position, arm) in arms.iter().enumerate() {
                self.line(format_args!("case {position}: {{"));
                self.body(arm);
                self.line("} break;");
            }
        }
        self.line("}");
    }
}

fn substitute(text: &str, operands: &[Expr]) -> String {
    let replace =
        |text: String, (position, operand): (usize, &Expr)| text.replace(&format!("${position}"), &operand.to_string());
    operands.iter().enumerate().fold(text.to_owned(), replace)
}

/// As its declaration.
impl Display for Variable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &*self.kind {
            PlaceKind::Variable(name) => f.write_str(name),
            PlaceKind::Member(record, position, _) => write!(f, "{record}.m{position}"),
            PlaceKind::Element(array, index) => write!(f, "{array}[{index}]"),
            PlaceKind::Pointee(pointer, index) => write!(f, "{pointer}[{index}]"),
        }
    }
}

/// With parentheses around anything that another operator could split.
impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ty = &self.ty;
        let bytes = || Type::pointer(ty.target().map_or(super::Space::Thread, |(space, _)| space), &Type::unsigned(8));
        match &*self.kind {
            ExprKind::Literal(value) if ty.target().is_some() => write!(f, "(({ty}){value})"),
            ExprKind::Literal(value) => write!(f, "{value}u"),
            ExprKind::Input(slot, _) => write!(f, "in[{slot}]"),
            ExprKind::Load(place) => place.fmt(f),
            ExprKind::Address(place) => write!(f, "(({ty})&{place})"),
            ExprKind::Cast(value) => write!(f, "(({ty}){value})"),
            ExprKind::Binary(op, left, right) => {
                let operator = match op {
                    Binary::Add => "+",
                    Binary::Sub => "-",
                    Binary::And => "&",
                    Binary::Or => "|",
                    Binary::Xor => "^",
                    Binary::ShiftLeft => "<<",
                    Binary::ShiftRight => ">>",
                    Binary::RotateLeft => return write!(f, "(({ty})__builtin_rotateleft64({left}, {right}))"),
                };
                write!(f, "({left} {operator} {right})")
            }
            ExprKind::Compare(relation, left, right) => {
                let operator = match relation {
                    Relation::Equal => "==",
                    Relation::NotEqual => "!=",
                    Relation::Less => "<",
                    Relation::GreaterOrEqual => ">=",
                };
                write!(f, "(({ty})({left} {operator} {right}))")
            }
            ExprKind::Select(condition, if_set, if_clear) => write!(f, "({condition} ? {if_set} : {if_clear})"),
            ExprKind::Advance(pointer, by) => write!(f, "(({ty})(({}){pointer} + (s64){by}))", bytes()),
            ExprKind::AlignDown(pointer, align) => {
                write!(f, "(({ty})__builtin_align_down(({}){pointer}, {align}))", bytes())
            }
            ExprKind::Compute(text, operands) => write!(f, "(({ty})({}))", substitute(text, operands)),
        }
    }
}
