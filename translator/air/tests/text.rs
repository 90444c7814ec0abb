//! Reading, verifying and printing LLVM text.

use airlift_air::ir::Op;
use airlift_air::{ErrorKind, read};

const COPY: &str = r#"; A comment.
target triple = "air64-apple-macosx14.0.0"
%struct.Pair = type { i32, <3 x float> }
@table = internal addrspace(2) constant [2 x float] [float 1.5, float 0x7FF8000000000000], align 4

define i32 @copy(%struct.Pair addrspace(1)* noalias %to, i8* %from, i32 %n) {
entry:
  %bytes = bitcast %struct.Pair addrspace(1)* %to to i8 addrspace(1)*
  call void @llvm.memcpy.p1i8.p0i8.i64(i8 addrspace(1)* align 16 %bytes, i8* noundef align 4 %from, i64 32, i1 false)
  call void @other(i8* align 8 %from)
  call void @llvm.memset.p0i8.i64(i8* %from, i8 0, i64 32, i32 8, i1 false)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
declare void @llvm.memcpy.p1i8.p0i8.i64(i8 addrspace(1)*, i8*, i64, i1)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i32, i1)
declare void @other(i8*)
"#;

fn printed(text: impl AsRef<[u8]>) -> String {
    read(text.as_ref()).unwrap().to_string()
}

#[test]
fn printed_text_reads_back_as_the_same_module() {
    let text = printed(COPY);
    assert_eq!(printed(&text), text);
}

#[test]
fn only_the_pointers_of_memory_intrinsics_keep_their_alignment() {
    for text in [COPY.to_owned(), printed(COPY)] {
        let module = read(text.as_bytes()).unwrap();
        let function = &module.functions[module.function_named("copy").unwrap()];
        let calls = function.instructions().filter(|(_, inst)| matches!(inst.op, Op::Call(_)));
        assert_eq!(calls.map(|(_, inst)| inst.pointer_align).collect::<Vec<_>>(), [[4, 2], [0, 0], [3, 0]]);
    }
}

#[test]
fn how_a_file_is_saved_changes_nothing() {
    let marked = format!("\u{feff}{COPY}");
    let little_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin_1 = [b"; caf\xe9\nsource_filename = \"caf\xe9.metal\"\n", COPY.as_bytes()].concat();
    let texts = [
        COPY.replace('\n', "\r\n"),
        marked,
        COPY.replace("  ", "\t"),
        COPY.replace('\n', " ; é \"\n"),
        COPY.trim_end().to_owned(),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([little_endian, big_endian, latin_1]) {
        assert_eq!(printed(saved), printed(COPY));
    }
}

#[test]
fn decoding_the_file_changes_no_byte_of_a_string_constant() {
    let module = |bytes: &[u8]| [b"@s = constant [3 x i8] c\"", bytes, b"\""].concat();
    assert!(printed(module(br"\F0\9F\98")).contains("[i8 -16, i8 -97, i8 -104]"));
    assert!(printed(module("\u{fffd}".as_bytes())).contains("[i8 -17, i8 -65, i8 -67]"));
    // These three bytes are one malformed character, whose replacement has three bytes too.
    let error = read(&module(b"\xf0\x9f\x98")).unwrap_err();
    assert!(error.to_string().contains("write each as an escape"), "{error}");
}

#[test]
fn the_verifier_names_what_is_wrong() {
    for (from, to, reason) in [
        ("[ 0, %entry ], ", "", "it has no value for a predecessor"),
        ("[ 0, %entry ]", "[ %next, %entry ]", "an operand is not defined on every path to here"),
        ("add nuw", "fadd", "its types do not fit the operation"),
        ("ret i32 %next", "ret void", "the function returns another type"),
        ("label %done", "label %entry", "the entry block has a predecessor"),
        ("align 16", "align 12", "the alignment 12 is not a power of two"),
    ] {
        let error = read(COPY.replace(from, to).as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.to_string().ends_with(reason), "{error}");
    }
}

#[test]
fn metal_source_gets_the_command_that_compiles_it() {
    let error = read(b"#include <metal_stdlib>\nkernel void f() {}\n").unwrap_err();
    assert!(error.to_string().contains("xcrun -sdk macosx metal"), "{error}");
}
