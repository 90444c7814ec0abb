//! `--print --typed-pointers`.

use std::fs;

use crate::folder::Folder;
use crate::kernels::kernel;

#[test]
fn the_text_translates_as_its_module_does() {
    let folder = Folder::with("k.ll", kernel("k"));
    let text = folder.succeeds(&["k.ll", "--print", "--typed-pointers"]);
    assert!(text.contains("define void @k(<2 x i32> addrspace(1)* %0, i32 %1)"), "{text}");
    fs::write(folder.path("typed.ll"), text).unwrap();
    folder.succeeds(&["k.ll"]);
    folder.succeeds(&["typed.ll"]);
    assert_eq!(folder.read("typed.vk.spv"), folder.read("k.vk.spv"));
}

#[test]
fn a_module_that_needs_a_newer_air_fails() {
    let source = kernel("k").replace("  ret void", "  call void @air.wg.barrier(i32 1, i32 5, i32 1)\n  ret void")
        + "declare void @air.wg.barrier(i32, i32, i32)\n";
    let folder = Folder::with("k.ll", source);
    assert!(folder.succeeds(&["k.ll", "--print", "--typed-pointers"]).contains("air64_v29-apple-macosx27.0.0"));
    assert_eq!(
        folder.fails(&["k.ll", "--print", "--typed-pointers", "--air-version", "2.7"]),
        "k.ll: this call of `air.wg.barrier` needs AIR 2.9, which is newer than 2.7"
    );
}

#[test]
fn a_refused_module_is_not_printed_in_part() {
    let folder = Folder::with("k.ll", kernel("k").replace("i32 %id) {", "i32 %id) \"unheard-of\" {"));
    assert!(folder.fails(&["k.ll", "--print", "--typed-pointers"]).contains("unheard-of"));
    assert_eq!(folder.fails(&["k.ll", "--typed-pointers"]), "bad arguments");
}
