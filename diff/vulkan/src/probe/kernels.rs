//! The SPIR-V of the probes. Each thread reads and overwrites its own words of buffer 0, so that no compiler
//! can fold the answer.

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Operand};
use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, GlslStd450Op, GroupOperation,
    LoopControl, Scope, StorageClass, Word,
};

use crate::Error;
use crate::assembler::{self, ArrayBuffer, Slot};

/// The threads of a probe: the most that every Vulkan device runs in a workgroup.
pub(super) const THREADS: u32 = 128;
/// The words of each thread.
pub(super) const WORDS: usize = 4;

/// What the body of a probe starts with.
struct Start {
    main: Word,
    block: Word,
    uint: Word,
    float: Word,
    words: [Word; WORDS],
}

/// Wraps a body that returns new values for the first few words.
fn kernel(body: impl FnOnce(&mut Builder, Start) -> Result<Vec<Word>, Error>) -> Result<Vec<u32>, Error> {
    let mut b = assembler::module();
    let void = b.type_void();
    let uint = assembler::uint(&mut b);
    let float = assembler::float(&mut b);
    let buffer = ArrayBuffer::new(&mut b, uint, 4, 0);
    let index =
        assembler::stage_variable(&mut b, StorageClass::Input, uint, Slot::BuiltIn(BuiltIn::LocalInvocationIndex));

    let signature = b.type_function(void, []);
    let main = b.begin_function(void, None, FunctionControl::NONE, signature)?;
    b.entry_point(ExecutionModel::GLCompute, main, "main", [buffer.variable, index]);
    b.execution_mode(main, ExecutionMode::LocalSize, [THREADS, 1, 1]);
    let block = b.begin_block(None)?;
    let thread = b.load(uint, None, index, None, [])?;
    let mut places = [0; WORDS];
    let mut words = [0; WORDS];
    for n in 0..WORDS {
        let within = assembler::number(&mut b, n as u32);
        let position = assembler::flat_index(&mut b, thread, WORDS as u32, within)?;
        places[n] = buffer.at(&mut b, position)?;
        words[n] = b.load(uint, None, places[n], None, [])?;
    }
    let results = body(&mut b, Start { main, block, uint, float, words })?;
    for (place, value) in places.into_iter().zip(results) {
        b.store(place, value, None, [])?;
    }
    b.ret()?;
    b.end_function()?;
    Ok(b.module().assemble())
}

/// Word 0 becomes its sum over the subgroup.
pub(super) fn subgroup_sum() -> Result<Vec<u32>, Error> {
    kernel(|b, Start { uint, words, .. }| {
        b.capability(Capability::GroupNonUniformArithmetic);
        let scope = b.constant_bit32(uint, Scope::Subgroup as u32);
        Ok(vec![b.group_non_uniform_i_add(uint, None, scope, GroupOperation::Reduce, words[0], None)?])
    })
}

/// Words 0 and 1 become the `Fma` of the first three, with `NoContraction` and without.
pub(super) fn fma() -> Result<Vec<u32>, Error> {
    kernel(|b, Start { uint, float, words, .. }| {
        let glsl = b.ext_inst_import("GLSL.std.450");
        let mut results = Vec::new();
        // The factors change places so that the two are not merged into one.
        for (order, precise) in [([0, 1, 2], true), ([1, 0, 2], false)] {
            let operands = order.into_iter().map(|n| b.bitcast(float, None, words[n]).map(Operand::IdRef));
            let operands = operands.collect::<Result<Vec<_>, _>>()?;
            let result = b.ext_inst(float, None, glsl, GlslStd450Op::Fma as u32, operands)?;
            if precise {
                b.decorate(result, Decoration::NoContraction, []);
            }
            results.push(b.bitcast(uint, None, result)?);
        }
        Ok(results)
    })
}

/// From a float x and two halves (a, b): the halves (x, a + b), the halves (a * b, a * b), and the float a.
pub(super) fn halves() -> Result<Vec<u32>, Error> {
    kernel(|b, Start { main, uint, float, words, .. }| {
        b.capability(Capability::Float16);
        for (capability, mode) in [
            (Capability::RoundingModeRTE, ExecutionMode::RoundingModeRTE),
            (Capability::DenormPreserve, ExecutionMode::DenormPreserve),
            (Capability::SignedZeroInfNanPreserve, ExecutionMode::SignedZeroInfNanPreserve),
        ] {
            b.capability(capability);
            b.execution_mode(main, mode, [16]);
        }
        let half = b.type_float(16, None);
        let pair = b.type_vector(half, 2);
        let x = b.bitcast(float, None, words[0])?;
        let both = b.bitcast(pair, None, words[1])?;
        let left = b.composite_extract(half, None, both, [0])?;
        let right = b.composite_extract(half, None, both, [1])?;
        let narrowed = b.f_convert(half, None, x)?;
        let sum = b.f_add(half, None, left, right)?;
        let product = b.f_mul(half, None, left, right)?;
        let results = [
            b.composite_construct(pair, None, [narrowed, sum])?,
            b.composite_construct(pair, None, [product, product])?,
            b.f_convert(float, None, left)?,
        ];
        results.into_iter().map(|value| Ok(b.bitcast(uint, None, value)?)).collect()
    })
}

/// Loops word 0 times, and leaves there how many times it did. Word 1 is mixed, so that the loop has no closed form.
pub(super) fn counted_loop() -> Result<Vec<u32>, Error> {
    kernel(|b, Start { block, uint, words, .. }| {
        let boolean = b.type_bool();
        let zero = assembler::number(b, 0);
        let one = assembler::number(b, 1);
        // The loop is one block, which refers to these before it defines them.
        let [header, merge, next_count, next_mix] = [(); 4].map(|()| b.id());
        b.branch(header)?;
        b.begin_block(Some(header))?;
        let count = b.phi(uint, None, [(zero, block), (next_count, header)])?;
        let mix = b.phi(uint, None, [(words[1], block), (next_mix, header)])?;
        b.i_add(uint, Some(next_count), count, one)?;
        let square = b.i_mul(uint, None, mix, mix)?;
        b.i_add(uint, Some(next_mix), square, next_count)?;
        let again = b.u_less_than(boolean, None, next_count, words[0])?;
        b.loop_merge(merge, header, LoopControl::NONE, [])?;
        b.branch_conditional(again, header, merge, [])?;
        b.begin_block(Some(merge))?;
        Ok(vec![next_count, next_mix])
    })
}
