//! The kernel as a whole: its buffers, its variables and its text.

use std::ops::Range;

use airdiff_case::{Buffer, BufferPointer};

use super::features::{self, Feature};
use super::state::{Block, Generator};
use crate::language::{Language, Printer, Space, Type, Variable};
use crate::random::Random;
use crate::shadow::{Byte, Object, Term, Thread, Value};
use crate::source::{Argument, Source, TARGETS};

/// The index of the first buffer after `in` and `seen`. It holds numbers, and the addresses in buffers lead into it.
const NUMBERS: u32 = 2;
/// How many words of it each thread has.
const NUMBER_WORDS: u32 = 16;

/// The parts of a kernel that lie outside its statements.
#[derive(Default)]
struct Interface {
    /// The buffers from [`NUMBERS`] on. Each is an array with one element for each thread, and each element is the
    /// object at the same position in that thread's shadow memory.
    buffers: Vec<(Variable, Buffer)>,
    globals: Vec<String>,
}

pub(crate) fn generate(random: &Random) -> Source {
    let is_small = !random.one_in(3);
    let features = features::choose(random, is_small);
    let thread_count = *random.pick(&[1, 2, 2, 2, 4]);
    let threads = (0..thread_count as usize).map(|id| Thread { id, ..Thread::default() }).collect();
    let mut generator = Generator {
        random,
        language: if random.one_in(3) { Language::Cpp } else { Language::C },
        features,
        is_small,
        thread_count,
        literal_share: *random.pick(&[2, 3, 6]),
        types: Vec::new(),
        pointer_types: Vec::new(),
        functions: Vec::new(),
        disguises: Vec::new(),
        selectors: Vec::new(),
        inputs: Vec::new().into(),
        outputs: 0,
        names: 0,
        taken: Vec::new(),
        block: Block { threads, ..Block::default() },
    };
    let types = generator.make_types();
    let interface = generator.interface(&types);
    generator.variables(&types);
    generator.statements(random.range(if is_small { 1..=3 } else { 3..=9 }));
    generator.observe_each_path();
    generator.source(interface)
}

impl Generator<'_> {
    fn interface(&mut self, types: &[Type]) -> Interface {
        let mut interface = Interface::default();
        let words = self.array_of(&Type::unsigned(32), NUMBER_WORDS);
        let few_words = self.array_of(&Type::unsigned(32), 4);
        self.buffer(&mut interface, Space::Device, &words);
        if self.points_into(Space::Device) && !(self.has(Feature::Comparisons) && self.random.one_in(2)) {
            for ty in [&few_words, &Type::unsigned(32), &Type::unsigned(32)] {
                self.buffer(&mut interface, Space::Device, ty);
            }
        }
        if self.points_into(Space::Constant) {
            self.buffer(&mut interface, Space::Constant, &few_words);
        }
        let takes_pointers = self.has(Feature::BufferPointers) || self.has(Feature::NumberUnions);
        for ty in types.iter().filter(|ty| ty.is_aggregate() && (takes_pointers || !ty.has_pointers())).take(2) {
            let is_constant = self.random.one_in(6);
            self.buffer(&mut interface, if is_constant { Space::Constant } else { Space::Device }, ty);
        }

        if self.points_into(Space::Constant) {
            let values = Vec::from_iter((0..4).map(|_| (self.random.word() as u32).to_string())).join(", ");
            interface.globals.push(format!("static const {few_words} constant table = {{{values}}};"));
            self.global("table", Space::Constant, &few_words, Byte::Number);
        }
        if self.points_into(Space::Threadgroup) {
            let shared = self.random.pick(types).clone();
            let ty = self.record_of(false, false, vec![few_words, shared]);
            interface.globals.push(format!("static {ty} threadgroup shared[{}] UNINITIALISED;", self.thread_count));
            let variable = self.global("shared[id]", Space::Threadgroup, &ty, Byte::Undefined);
            self.initialise(&variable.place());
        }
        interface
    }

    fn points_into(&self, space: Space) -> bool {
        self.pointer_types.iter().any(|ty| ty.target().is_some_and(|(target, _)| target == space))
    }

    fn global(&mut self, name: &str, space: Space, ty: &Type, byte: Byte) -> Variable {
        let variable = Variable { name: name.into(), ty: ty.clone(), space };
        for thread in &mut self.block.threads {
            thread.declare(&variable, Object::of(&variable, vec![byte.clone(); ty.size as usize]));
        }
        variable
    }

    fn buffer(&mut self, interface: &mut Interface, space: Space, ty: &Type) {
        let name = format!("b{}[id]", NUMBERS as usize + interface.buffers.len());
        let variable = Variable { name: name.into(), ty: ty.clone(), space };
        let bytes = (0..ty.size * self.thread_count).map(|_| self.random.word() as u8).collect();
        let mut buffer = Buffer { bytes, ..Buffer::default() };

        let device_words = Type::pointer(Space::Device, &Type::unsigned(32));
        let slots = ty.leaves().into_iter().filter(|leaf| leaf.ty == device_words && self.has(Feature::BufferPointers));
        // The members of a union overlap, and a host writes only aligned addresses.
        let mut slots =
            Vec::from_iter(slots.map(|leaf| leaf.offset).filter(|offset| (offset | ty.size).is_multiple_of(8)));
        slots.sort_unstable();
        slots.dedup();
        for (id, thread) in (0..).zip(&mut self.block.threads) {
            let mut bytes = vec![Byte::Number; ty.size as usize];
            for &slot in &slots {
                let offset = 4 * self.random.range(0..NUMBER_WORDS);
                bytes[slot as usize..][..8].clone_from_slice(&Value::of(Term::address(0, offset.into())).0);
                let (at, offset) = ((id * ty.size + slot).into(), (id * 4 * NUMBER_WORDS + offset).into());
                buffer.pointers.push(BufferPointer { at, buffer: NUMBERS, offset });
            }
            thread.declare(&variable, Object { is_buffer: true, ..Object::of(&variable, bytes) });
        }
        interface.buffers.push((variable, buffer));
    }

    fn variables(&mut self, types: &[Type]) {
        if self.points_into(Space::Thread) {
            let array = self.array_of(&Type::unsigned(32), self.random.range(2..=4));
            self.declare(&array);
            for _ in 0..3 {
                self.declare(&Type::unsigned(32));
            }
        }
        if self.has(Feature::Pieces) {
            for ty in [Type::word()].into_iter().chain(self.pointer_types.clone()) {
                self.record_of(false, true, vec![ty]);
            }
        }
        for ty in types {
            // An array with an index from the input stays in memory, whatever the optimiser does.
            let is_array = ty.size <= 32 && self.random.one_in(2);
            let declared = if is_array { self.array_of(ty, 2) } else { ty.clone() };
            self.declare(&declared);
            if self.random.one_in(if self.is_small { 2 } else { 3 }) {
                self.declare(ty);
            }
        }
    }

    fn source(self, interface: Interface) -> Source {
        let inputs = self.inputs.borrow();
        // No buffer may be empty.
        let (input_words, output_words) = (inputs.len() + 1, self.outputs + 1);

        let mut printer = Printer::default();
        self.types.iter().for_each(|ty| printer.type_definition(ty));
        interface.globals.iter().for_each(|line| printer.line(line));
        self.functions.iter().for_each(|function| printer.function(function));
        let mut parameters = String::new();
        for (index, (variable, _)) in (NUMBERS..).zip(&interface.buffers) {
            parameters += &format!("{} b{index}, ", Type::pointer(variable.space, &variable.ty));
        }
        printer.line(format_args!("EXTERN void ENTRY(u32 device *in, u32 device *seen, {parameters}u32 id) {{"));
        printer.line(format_args!("    in += id * {input_words};\n    seen += id * {output_words};"));
        printer.body(&self.block.statements);
        printer.line("}");

        let words_of = |id: usize| inputs.iter().map(move |(values, _)| values[id]).chain([0]);
        let input = (0..self.thread_count as usize).flat_map(words_of).flat_map(u32::to_le_bytes).collect();
        let output = vec![0; 4 * output_words * self.thread_count as usize];
        let mut buffers = vec![Argument::of_numbers(input), Argument::of_numbers(output)];
        for (object, (variable, buffer)) in interface.buffers.into_iter().enumerate() {
            let bytes = self.block.threads.iter().flat_map(|thread| &thread.objects[object].bytes);
            buffers.push(Argument { space: variable.space, buffer, checked: ranges_of_numbers(bytes) });
        }
        // Without this, LLVM's costs for these targets seldom let it make vectors of pointers.
        let vectorises = self.has(Feature::Vectors).then_some(["-mllvm", "-slp-threshold=-100"]);
        Source {
            text: printer.text,
            language: self.language,
            buffers,
            threads: self.thread_count,
            targets: &TARGETS,
            options: vectorises.into_iter().flatten().collect(),
            features: self.features.iter().map(|feature| feature.into()).collect(),
        }
    }
}

fn ranges_of_numbers<'a>(bytes: impl Iterator<Item = &'a Byte>) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for (offset, _) in bytes.enumerate().filter(|(_, byte)| byte.is_number()) {
        match ranges.last_mut() {
            Some(last) if last.end == offset => last.end += 1,
            _ => ranges.push(offset..offset + 1),
        }
    }
    ranges
}
