//! Finds the blocks of a module that a launch runs, by running a copy in which each sets a word of one more buffer.

use airdiff_case::{Buffer, Launch};
use airdiff_vulkan::{Job, Runner};
use airlift_abi::{Access, BufferArgument, binding};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::editor::Editor;
use crate::Translated;

/// Whether each block ran; `None` if no buffer index is free, or the device fails.
pub(super) fn blocks_run(runner: &dyn Runner, translated: &Translated, launch: &Launch) -> Option<Vec<bool>> {
    let (mut reflection, mut launch) = (translated.shader.reflection.clone(), launch.clone());
    let is_free =
        |index: &u32| launch.binding(*index).is_none() && reflection.buffers.iter().all(|it| it.index != *index);
    let index = (0..binding::BUFFER_COUNT).rfind(is_free)?;
    let editor = Editor::new(&translated.shader.spirv)?;
    let mut argument = BufferArgument::default();
    (argument.index, argument.access, argument.offset_multiple) = (index, Access::ReadWrite, 4);
    reflection.buffers.push(argument);
    launch.buffers.insert(index, Buffer { bytes: vec![0; 4 * editor.blocks().count()], ..Buffer::default() });
    let plan = airdiff_vulkan::plan(&reflection, &launch, &translated.options.profile.limits).ok()?;
    let output = runner.run(&Job::of(&with_marks(editor, index)?, &reflection, &plan, &launch)).ok()?;
    Some(output.buffers.get(&index)?.chunks(4).map(|word| word != [0; 4]).collect())
}

fn with_marks(mut editor: Editor, binding: u32) -> Option<Vec<u32>> {
    let (word, storage, id) = (editor.word_type(), Operand::from(StorageClass::StorageBuffer), Operand::IdRef);
    let array = editor.global(Op::TypeRuntimeArray, None, vec![id(word)]);
    let block = editor.global(Op::TypeStruct, None, vec![id(array)]);
    let [to_block, to_word] =
        [block, word].map(|ty| editor.global(Op::TypePointer, None, vec![storage.clone(), id(ty)]));
    let marks = editor.global(Op::Variable, Some(to_block), vec![storage]);
    let note = |op, operands: &[Operand]| Instruction::new(op, None, None, operands.into());
    editor.module.annotations.extend([
        note(Op::Decorate, &[id(array), Decoration::ArrayStride.into(), 4u32.into()]),
        note(Op::Decorate, &[id(block), Decoration::Block.into()]),
        note(Op::MemberDecorate, &[id(block), 0u32.into(), Decoration::Offset.into(), 0u32.into()]),
        note(Op::Decorate, &[id(marks), Decoration::DescriptorSet.into(), 0u32.into()]),
        note(Op::Decorate, &[id(marks), Decoration::Binding.into(), binding.into()]),
    ]);
    editor.module.entry_points.first_mut()?.operands.push(id(marks));
    let (zero, one, count) = (editor.word(0), editor.word(1), editor.blocks().count() as u32);
    let mark = |number| {
        let number = editor.word(number);
        let (chain, address) = editor.value(Op::AccessChain, Some(to_word), vec![id(marks), zero.clone(), number]);
        [chain, note(Op::Store, &[id(address), one.clone()])]
    };
    let stores: Vec<_> = (0..count).map(mark).collect();
    for (insts, store) in editor.blocks_mut().zip(stores) {
        let start = insts.iter().take_while(|inst| matches!(inst.class.opcode, Op::Phi | Op::Variable)).count();
        insts.splice(start..start, store);
    }
    editor.finish()
}
