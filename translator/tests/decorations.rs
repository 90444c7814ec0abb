//! Decorations that lavapipe ignores and other drivers act on, so that no run here could show a wrong one.

use airlift::{Library, Options};
use rspirv::dr::Operand;
use spirv::Decoration;

/// It reads `%in` and writes `%out`.
const COPY: &str = include_str!("../../corpora/oracle/agree/one_buffer_at_two_indices/module.ll");

fn non_writable_buffers(text: &str) -> usize {
    let shader = Library::open(text).unwrap().only_function().unwrap().translate(&Options::default()).unwrap();
    let module = rspirv::dr::load_words(&shader.spirv).unwrap();
    let non_writable = Operand::Decoration(Decoration::NonWritable);
    module.annotations.iter().filter(|inst| inst.operands.contains(&non_writable)).count()
}

#[test]
fn a_buffer_is_non_writable_only_if_no_other_argument_may_write_it() {
    assert_eq!(non_writable_buffers(COPY), 0);
    let distinct = COPY.replace("(ptr addrspace(1) %in,", "(ptr addrspace(1) noalias %in,");
    assert!(non_writable_buffers(&distinct) > 0);
}
