//! Loads, stores and copies. A load from a buffer is where a parameter is discovered.

use std::collections::BTreeMap;

use airlift_air::ir::{Type, TypeId};
use rustc_hash::FxHashMap;

use super::Flow;
use crate::analysis::fact::{Fact, Root, Target};
use crate::analysis::{Input, Set};
use crate::recipe::BUFFER_LIMIT;
use crate::scalar::Scalar;

/// How many elements of an array of parameters are drawn one by one.
const ARRAY_ELEMENTS: u64 = 4;
/// The Metal index of the first buffer that only an address leads to; arguments stay below it.
const FIRST_INDIRECT: u32 = 64;
const MAX_BINDINGS: usize = 64;
const MAX_COPIES: usize = 16;

/// What has been stored in one variable.
#[derive(Default)]
struct Object {
    /// At constant offsets.
    cells: BTreeMap<i64, Fact>,
    /// At other offsets.
    scattered: Fact,
    /// At any offset.
    everything: Fact,
    /// The buffers that were copied into it: the offset here, the source, and the length.
    copies: Vec<(i64, Target, u64)>,
}

#[derive(Default)]
pub(super) struct Memory(FxHashMap<Root, Object>);

impl Flow<'_> {
    pub(super) fn bind_constants(&mut self) {
        for constant in &self.entry.constants {
            let ty = self.module.globals[constant.global].ty;
            let Some(stored) = Scalar::of(&self.module.types, ty) else { continue };
            let scalar = Scalar::named(&constant.type_name).filter(|s| s.size() == stored.size()).unwrap_or(stored);
            for element in 0..self.width(ty) {
                let input = self.inputs.intern(Input::Constant { index: constant.index, element, scalar });
                self.store(&Fact::pointer(Root::Global(constant.global)), ty, element, &Fact::input(input));
            }
        }
    }

    fn element_offset(&self, ty: TypeId, element: usize) -> i64 {
        (self.module.types.layout(self.module.types.elements(ty).0).size as i64).wrapping_mul(element as i64)
    }

    pub(super) fn store(&mut self, pointer: &Fact, ty: TypeId, element: usize, fact: &Fact) {
        let offset = self.element_offset(ty, element);
        for target in pointer.targets.iter().filter(|target| !matches!(target.root, Root::Buffer(_))) {
            let (target, object) = (target.moved(offset, 0), self.memory.0.entry(target.root).or_default());
            object.everything.join(fact);
            let cell =
                if target.step == 0 { object.cells.entry(target.offset).or_default() } else { &mut object.scattered };
            self.grew |= cell.join(fact);
        }
    }

    pub(super) fn load(&mut self, pointer: &Fact, ty: TypeId, element: usize) -> Fact {
        let uniform = (pointer.all & self.inputs.varying).is_empty();
        let mut fact = Fact::default();
        for target in &pointer.targets {
            let target = target.moved(self.element_offset(ty, element), 0);
            let mut sources = vec![target];
            if let Some(object) = self.memory.0.get(&target.root) {
                let cell = if target.step == 0 { object.cells.get(&target.offset) } else { Some(&object.everything) };
                fact = cell.into_iter().fold(fact.joined(&object.scattered), Fact::joined);
                let covers = |&&(at, _, length): &&(i64, Target, u64)| (target.offset.wrapping_sub(at) as u64) < length;
                let copied = object.copies.iter().filter(covers);
                sources.extend(copied.map(|(at, from, _)| from.moved(target.offset.wrapping_sub(*at), target.step)));
            }
            for source in sources {
                fact.join(&self.load_buffer(source, ty, uniform));
            }
        }
        fact
    }

    fn load_buffer(&mut self, target: Target, ty: TypeId, uniform: bool) -> Fact {
        let Root::Buffer(binding) = target.root else { return Fact::default() };
        let step = target.step.min(BUFFER_LIMIT as u64);
        let first = if target.offset < 0 && step > 0 { target.offset.rem_euclid(step as i64) } else { target.offset };
        let offsets = (0..if step == 0 { 1 } else { ARRAY_ELEMENTS })
            .filter_map(move |n| u64::try_from(first).ok()?.checked_add(n * step))
            .filter(|&offset| offset < BUFFER_LIMIT as u64 / 16);
        if matches!(self.module.types[ty], Type::Pointer(_)) {
            let children: Vec<_> = offsets.filter_map(|offset| self.child(binding, offset, ty)).collect();
            return children
                .into_iter()
                .fold(Fact::default(), |fact, at| fact.joined(&Fact::pointer(Root::Buffer(at))));
        }
        let buffer = &mut self.bindings[binding];
        let Some(loaded) = Scalar::of(&self.module.types, ty) else { return Fact::input(buffer.data) };
        if !buffer.loaded.contains(&loaded) {
            buffer.loaded.push(loaded);
        }
        let is_parameter = buffer.constant && (step == 0 || !loaded.is_float() && (uniform || buffer.size > 16));
        let mut inputs = if is_parameter && step == 0 { Set::default() } else { buffer.data };
        for offset in offsets.filter(|_| is_parameter) {
            let scalar = buffer.scalar_at(offset, loaded);
            inputs |= self.inputs.intern(Input::Word { binding, offset: offset as usize, scalar });
        }
        Fact::input(inputs)
    }

    /// The buffer that the address at `offset` of another leads to.
    fn child(&mut self, binding: usize, offset: u64, ty: TypeId) -> Option<usize> {
        let (parent, count) = (Some((binding, offset)), self.bindings.len());
        let known = self.bindings.iter().position(|binding| binding.parent == parent);
        let fits = count < MAX_BINDINGS && offset.is_multiple_of(8);
        known.or_else(|| fits.then(|| self.bind(FIRST_INDIRECT + count as u32, parent, ty)))
    }

    /// The inputs behind whatever a pointer leads to.
    pub(super) fn contents(&self, pointer: &Fact) -> Set {
        pointer.targets.iter().fold(Set::default(), |set, target| match target.root {
            Root::Buffer(binding) => set | self.bindings[binding].data,
            root => self.memory.0.get(&root).map_or(set, |object| set | object.everything.all),
        })
    }

    pub(super) fn copy(&mut self, to: &Fact, from: &Fact, length: Option<u64>) {
        let contents = Fact::derived(self.contents(from));
        for (target, source) in to.targets.iter().flat_map(|to| from.targets.iter().map(move |from| (*to, *from))) {
            let pointer = |target| Fact { targets: [target].into(), ..Fact::default() };
            match (source.root, length.filter(|_| target.step == 0)) {
                (Root::Buffer(_), Some(length)) => {
                    let copies = &mut self.memory.0.entry(target.root).or_default().copies;
                    if copies.len() < MAX_COPIES && !copies.contains(&(target.offset, source, length)) {
                        copies.push((target.offset, source, length));
                        self.grew = true;
                    }
                }
                (root, Some(length)) if source.step == 0 => {
                    let cells = self.memory.0.get(&root).into_iter().flat_map(|object| &object.cells);
                    let cells: Vec<_> =
                        cells.map(|(at, fact)| (at.wrapping_sub(source.offset), fact.clone())).collect();
                    for (at, fact) in cells.into_iter().filter(|&(at, _)| (at as u64) < length.min(1024)) {
                        self.store(&pointer(target.moved(at, 0)), TypeId::I8, 0, &fact);
                    }
                }
                _ => self.store(&pointer(target.moved(0, 1)), TypeId::I8, 0, &contents),
            }
        }
    }
}
