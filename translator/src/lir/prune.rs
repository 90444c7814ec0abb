//! Removes the nodes, variables and branches of a structured function that nothing needs.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::{Effect, Function, Functions, Op, Stmt, Val, Var};

pub(crate) fn prune(function: &mut Function, functions: &Functions) {
    let mut marks = Marks::new(function, functions);
    marks.scan(&function.body, 0);
    function.results.iter().for_each(|&var| marks.need_var(var));
    let live = marks.propagate();
    sweep(&mut function.body, &live);
}

/// An `If`, which is needed once anything inside it is.
#[derive(Default)]
struct Control {
    condition: Option<Val>,
    parent: usize,
}

struct Marks<'a> {
    function: &'a Function,
    functions: &'a Functions,
    work: Vec<Val>,
    controls: Vec<Control>,
    control_of: SecondaryMap<Val, u32>,
    sets: SecondaryMap<Var, SmallVec<[Val; 2]>>,
    repeats: Vec<Var>,
}

impl<'a> Marks<'a> {
    fn new(function: &'a Function, functions: &'a Functions) -> Self {
        Self {
            function,
            functions,
            work: Vec::new(),
            controls: vec![Control::default()],
            control_of: SecondaryMap::with_capacity(function.nodes.len()),
            sets: SecondaryMap::with_capacity(function.vars.len()),
            repeats: Vec::new(),
        }
    }

    fn scan(&mut self, body: &[Stmt], control: usize) {
        for stmt in body {
            match stmt {
                Stmt::Run(nodes) => {
                    for &id in nodes {
                        self.control_of[id] = control as u32;
                        match self.function.nodes[id].op {
                            Op::Set(var) => self.sets[var].push(id),
                            op if op.effect(self.functions) >= Effect::Writes => self.work.push(id),
                            _ => {}
                        }
                    }
                }
                Stmt::If(condition, arms) => {
                    self.controls.push(Control { condition: Some(*condition), parent: control });
                    let inner = self.controls.len() - 1;
                    arms.iter().for_each(|arm| self.scan(arm, inner));
                }
                Stmt::Loop { body, repeat, .. } => {
                    self.need_control(control);
                    self.repeats.extend(repeat);
                    self.scan(body, control);
                }
                Stmt::Break => self.need_control(control),
            }
        }
    }

    fn need_control(&mut self, mut control: usize) {
        while let Some(condition) = self.controls[control].condition.take() {
            self.work.push(condition);
            control = self.controls[control].parent;
        }
    }

    fn need_var(&mut self, var: Var) {
        self.work.extend(std::mem::take(&mut self.sets[var]));
    }

    fn propagate(mut self) -> EntitySet<Val> {
        std::mem::take(&mut self.repeats).into_iter().for_each(|var| self.need_var(var));
        let mut live = EntitySet::with_capacity(self.function.nodes.len());
        while let Some(id) = self.work.pop() {
            if live.insert(id) {
                let node = &self.function.nodes[id];
                self.work.extend_from_slice(&node.args);
                self.need_control(self.control_of[id] as usize);
                if let Op::Get(var) = node.op {
                    self.need_var(var);
                }
            }
        }
        live
    }
}

fn sweep(body: &mut Vec<Stmt>, live: &EntitySet<Val>) {
    body.retain_mut(|stmt| match stmt {
        Stmt::Run(nodes) => {
            nodes.retain(|&id| live.contains(id));
            !nodes.is_empty()
        }
        Stmt::If(_, arms) => {
            arms.iter_mut().for_each(|arm| sweep(arm, live));
            arms.iter().any(|arm| !arm.is_empty())
        }
        Stmt::Loop { body, .. } => {
            sweep(body, live);
            true
        }
        Stmt::Break => true,
    });
    body.dedup_by(|next, first| match (first, next) {
        (Stmt::Run(first), Stmt::Run(next)) => {
            first.append(next);
            true
        }
        _ => false,
    });
}
