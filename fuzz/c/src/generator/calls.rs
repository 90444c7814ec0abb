//! Helper functions. One is written for the arguments of its first call, and called again wherever it is defined.

use std::rc::Rc;

use super::features::Feature;
use super::state::Generator;
use crate::language::{Expr, Function, Language, Place, Space, Stmt, Type, Variable};

impl Generator<'_> {
    pub fn call(&mut self) -> Option<()> {
        let (function, arguments) = match self.random.choose(self.functions.iter().cloned()) {
            Some(function) if self.random.one_in(2) => {
                let arguments =
                    function.parameters.iter().map(|parameter| self.argument(parameter)).collect::<Option<_>>()?;
                (function, arguments)
            }
            _ => self.new_function()?,
        };
        let result = self.variable(&function.result.ty);
        self.add(Stmt::Call { result, function, arguments })
    }

    fn argument(&mut self, (parameter, is_reference): &(Variable, bool)) -> Option<Expr> {
        if *is_reference {
            self.address_of(&Type::pointer(parameter.space, &parameter.ty))
        } else {
            self.value(&parameter.ty)
        }
    }

    fn new_function(&mut self) -> Option<(Rc<Function>, Vec<Expr>)> {
        let parameters: Vec<_> = (0..self.random.range(1..=3)).filter_map(|_| self.parameter()).collect();
        let arguments: Vec<_> = parameters.iter().map(|parameter| self.argument(parameter)).collect::<Option<_>>()?;
        let mut threads = self.block.threads.clone();
        threads.iter_mut().try_for_each(|thread| thread.enter(&parameters, &arguments))?;

        let (body, result) = self.nested(threads, |it| {
            for (parameter, _) in parameters.iter().filter(|(_, is_reference)| !is_reference) {
                it.observe_bytes(&parameter.place());
            }
            if it.random.one_in(2) {
                let ty = it.random.choose(it.named_places())?.ty;
                it.declare(&ty)?;
            }
            it.statements(it.random.range(1..=3));
            it.observe_state(2);
            let ty = it.place(|place| place.ty.target().is_some() || it.may_pass(place)).map(|place| place.ty);
            let result = ty.and_then(|ty| it.value(&ty));
            Some(result.unwrap_or_else(|| it.number(&Type::unsigned(32), 1)))
        });
        let function =
            Function { name: self.name("f"), may_inline: self.random.one_in(4), parameters, body, result: result? };
        self.functions.push(function.into());
        Some((self.functions.last()?.clone(), arguments))
    }

    /// A parameter, and whether it is a reference.
    fn parameter(&mut self) -> Option<(Variable, bool)> {
        if !self.random.one_in(3)
            && let Some(place) = self.place(|place| self.may_pass(place))
        {
            return Some((self.variable(&place.ty), false));
        }
        let ty = self.random.pick(&self.pointer_types).clone();
        if self.random.one_in(2) {
            return Some((self.variable(&ty), false));
        }
        let Place { ty, space, .. } = self.place(|place| place.ty.has_pointers() || place.ty.is_array())?;
        if self.language == Language::Cpp {
            Some((Variable { space, ..self.variable(&ty) }, true))
        } else {
            Some((self.variable(&Type::pointer(space, &ty)), false))
        }
    }

    /// Whether a place is a struct or a union that may be an argument or a result.
    fn may_pass(&self, place: &Place) -> bool {
        self.has(Feature::ByValue)
            && place.ty.is_aggregate()
            && self.is_assignable(place)
            && place.space != Space::Constant
    }
}
