//! Finds the blocks of a module that a launch runs, by running a copy in which each sets a word of one more buffer.

use airdiff_case::{Buffer, Launch};
use airdiff_vulkan::{Job, Runner};
use airlift_abi::{Access, BufferArgument, binding};
use rspirv::dr::{Instruction, Operand};
use spirv::{Decoration, Op, StorageClass, Word};

use super::editor::Editor;
use crate::Translated;

/// The size of the flag that a block sets.
const FLAG_BYTES: usize = size_of::<u32>();

/// Whether each block ran; `None` if no buffer index is free, or the device fails.
pub(super) fn blocks_run(runner: &dyn Runner, translated: &Translated, launch: &Launch) -> Option<Vec<bool>> {
    let mut reflection = translated.shader.reflection.clone();
    let mut launch = launch.clone();
    let is_free =
        |&index: &u32| launch.binding(index).is_none() && reflection.buffers.iter().all(|buffer| buffer.index != index);
    let index = (0..binding::BUFFER_COUNT).rfind(is_free)?;
    let editor = Editor::new(&translated.shader.spirv)?;

    let mut argument = BufferArgument::default();
    argument.index = index;
    argument.access = Access::ReadWrite;
    argument.offset_multiple = FLAG_BYTES as u32;
    reflection.buffers.push(argument);
    launch.buffers.insert(index, Buffer { bytes: vec![0; FLAG_BYTES * editor.blocks().count()], ..Buffer::default() });

    let spirv = instrument(editor, index)?;
    let plan = airdiff_vulkan::plan(&reflection, &launch, &translated.options.profile.limits).ok()?;
    let output = runner.run(&Job::of(&spirv, &reflection, &plan, &launch)).ok()?;
    Some(output.buffers.get(&index)?.chunks(FLAG_BYTES).map(|flag| flag != [0; FLAG_BYTES]).collect())
}

/// Makes block n store 1 to word n of the buffer at a binding.
fn instrument(mut editor: Editor, binding: u32) -> Option<Vec<u32>> {
    let flags = declare_buffer(&mut editor, binding)?;
    let word = editor.word_type();
    let pointer = editor.global(Op::TypePointer, None, vec![StorageClass::StorageBuffer.into(), Operand::IdRef(word)]);
    let zero = editor.word(0);
    let one = editor.word(1);

    let mut stores = Vec::new();
    for number in 0..editor.blocks().count() as u32 {
        let number = editor.word(number);
        let (chain, address) =
            editor.value(Op::AccessChain, Some(pointer), vec![Operand::IdRef(flags), zero.clone(), number]);
        stores.push([chain, Instruction::new(Op::Store, None, None, vec![Operand::IdRef(address), one.clone()])]);
    }
    for (block, store) in editor.blocks_mut().zip(stores) {
        // Phis and variables must stay at the start of their block.
        let start = block.iter().take_while(|inst| matches!(inst.class.opcode, Op::Phi | Op::Variable)).count();
        block.splice(start..start, store);
    }
    editor.finish()
}

/// Adds a storage buffer of words, and gives its variable.
fn declare_buffer(editor: &mut Editor, binding: u32) -> Option<Word> {
    use Operand::IdRef;
    let word = editor.word_type();
    let array = editor.global(Op::TypeRuntimeArray, None, vec![IdRef(word)]);
    let block = editor.global(Op::TypeStruct, None, vec![IdRef(array)]);
    let pointer = editor.global(Op::TypePointer, None, vec![StorageClass::StorageBuffer.into(), IdRef(block)]);
    let variable = editor.global(Op::Variable, Some(pointer), vec![StorageClass::StorageBuffer.into()]);
    let annotation = |op, operands: &[Operand]| Instruction::new(op, None, None, operands.into());
    editor.module.annotations.extend([
        annotation(Op::Decorate, &[IdRef(array), Decoration::ArrayStride.into(), (FLAG_BYTES as u32).into()]),
        annotation(Op::Decorate, &[IdRef(block), Decoration::Block.into()]),
        annotation(Op::MemberDecorate, &[IdRef(block), 0u32.into(), Decoration::Offset.into(), 0u32.into()]),
        annotation(Op::Decorate, &[IdRef(variable), Decoration::DescriptorSet.into(), 0u32.into()]),
        annotation(Op::Decorate, &[IdRef(variable), Decoration::Binding.into(), binding.into()]),
    ]);
    editor.module.entry_points.first_mut()?.operands.push(IdRef(variable));
    Some(variable)
}
