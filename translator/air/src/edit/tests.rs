//! What only the reducer and the generator ask of these edits. The translator's file tests cover the rest.

use super::{Form, MAX_CALL_DEPTH, Replacements, has_effect, inline, tidy};
use crate::ir::{Function, InstId, Module, Value};
use crate::{print, read, verify};

/// The function `@f` of a module after an edit. The module must still verify.
fn edited(text: &str, edit: impl FnOnce(&mut Module, &mut Function)) -> String {
    let mut module = read(text.as_bytes()).unwrap();
    let id = module.function_named("f").unwrap();
    let mut function = module.functions[id].clone();
    edit(&mut module, &mut function);
    module.functions[id] = function;
    verify::module(&module).unwrap();
    print::function(&module, &module.functions[id]).to_string().trim().to_owned()
}

/// `@f` with every callee but `@kept` inlined, and tidied without the loss of any instruction.
fn inlined(text: &str) -> String {
    edited(text, |module, function| {
        let root = module.function_named("f").unwrap();
        let kept = module.function_named("kept");
        *function = inline(module, root, &[], Form::AsWritten, &|callee| Some(callee) != kept);
        tidy(function, |_| true);
    })
}

#[test]
fn tidying_removes_what_an_unreachable_block_leaves_behind() {
    let text = "define i32 @f(i32 %x, i1 %again) {
        entry:
          %unused = mul i32 %x, 3
          br label %join
        unreached:
          br label %join
        join:
          %first = phi i32 [ %x, %entry ], [ 7, %unreached ]
          br label %loop
        loop:
          %same = phi i32 [ %first, %join ], [ %same, %loop ]
          br i1 %again, label %loop, label %end
        end:
          ret i32 %same
        }";
    let tidied = edited(text, |module, function| tidy(function, |inst| has_effect(module, inst)));
    assert_eq!(
        tidied,
        "define i32 @f(i32 %0, i1 %1) {\n  br label %3\n\n3:\n  br i1 %1, label %3, label %4\n\n4:\n  ret i32 %0\n}"
    );
}

#[test]
fn replacements_never_form_a_circle() {
    let [a, b] = [0, 1].map(InstId::from_u32);
    let mut replacements = Replacements::default();
    replacements.insert(a, Value::Inst(b));
    replacements.insert(b, Value::Inst(a));
    assert_eq!(replacements.resolve(Value::Inst(a)), Value::Inst(b));
    assert!(!replacements.contains(b));
}

#[test]
fn a_use_without_a_definition_is_still_an_error_after_tidying() {
    let text = "define i32 @f(i32 %x) {\n%a = add i32 %x, 1\n%b = mul i32 %x, 2\n%c = sub i32 %a, %b\nret i32 %c\n}";
    let mut module = read(text.as_bytes()).unwrap();
    let function = module.functions.values_mut().next().unwrap();
    function.blocks.values_mut().next().unwrap().insts.remove(1);
    tidy(function, |_| true);
    assert!(verify::module(&module).unwrap_err().to_string().contains("in no block"));
}

#[test]
fn code_that_is_inlined_as_written_keeps_its_hints_and_expressions() {
    let text = "@g = global [2 x i32] zeroinitializer
        declare void @llvm.assume(i1)
        define void @kept() {
          ret void
        }
        define void @helper(i1 %c) {
          call void @llvm.assume(i1 %c)
          store i32 1, ptr getelementptr (i32, ptr @g, i64 1)
          call void @kept()
          ret void
        }
        define void @f() {
          call void @helper(i1 true)
          ret void
        }";
    let expected = "define void @f() {\n  call void @llvm.assume(i1 true)\n  \
        store i32 1, ptr getelementptr (i32, ptr @g, i64 1), align 4\n  call void @kept()\n  ret void\n}";
    assert_eq!(inlined(text), expected);
}

#[test]
fn a_recursive_call_stays_a_call() {
    let text = "define void @g() {\ncall void @f()\nret void\n}\ndefine void @f() {\ncall void @g()\nret void\n}";
    assert_eq!(inlined(text), "define void @f() {\n  call void @f()\n  ret void\n}");
}

#[test]
fn a_call_that_is_too_deep_stays_a_call() {
    let mut text = "define void @f() {\ncall void @g1()\nret void\n}\ndefine void @g100() {\nret void\n}\n".to_owned();
    for depth in 1..100 {
        text += &format!("define void @g{depth}() {{\ncall void @g{}()\nret void\n}}\n", depth + 1);
    }
    let first_left = MAX_CALL_DEPTH + 1;
    assert_eq!(inlined(&text), format!("define void @f() {{\n  call void @g{first_left}()\n  ret void\n}}"));
}
