//! Attributes, sections, layouts, initialisers and constructors, in text and in bitcode.

use airlift_air::ignored::{ATTRIBUTES, Ignored, SECTIONS, STRING_ATTRIBUTES};

use crate::{assembled, assert_refused, kernel, replaced, translate};

const NEEDS_ARGUMENT: &[(&str, &str)] = &[
    ("captures", "(none)"),
    ("memory", "(none)"),
    ("dereferenceable", "(4)"),
    ("dereferenceable_or_null", "(4)"),
    ("range", "(i32 0, 9)"),
    ("nofpclass", "(nan)"),
    ("initializes", "((0, 4))"),
    ("sret", "(i32)"),
    ("byref", "(i32)"),
    ("elementtype", "(i32)"),
    ("alignstack", "(8)"),
    ("cc", " 77"),
];

/// A kernel that uses a helper and a global. `LINKAGE`, `GLOBAL`, `PARAMETER`, `FUNCTION`, `CALL` and `GROUP`
/// mark the places for attributes.
fn template() -> String {
    let definitions = "@table = GLOBAL addrspace(2) constant i32 7\n\
                       define LINKAGE void @helper(ptr addrspace(1) PARAMETER %to) FUNCTION #0 {\n\
                       %x = load i32, ptr addrspace(2) @table\nstore i32 %x, ptr addrspace(1) %to\nret void\n}\n\
                       attributes #0 = { nounwind GROUP }";
    kernel(definitions, "call void @helper(ptr addrspace(1) %out) CALL")
}

const PLACES: [&str; 6] = ["LINKAGE", "GLOBAL", "PARAMETER", "FUNCTION", "CALL", "GROUP"];

fn with(place: &str, attribute: &str) -> String {
    PLACES.iter().fold(template().replace(place, attribute), |text, other| text.replace(other, ""))
}

fn names(list: &[Ignored]) -> impl Iterator<Item = &'static str> {
    list.iter().flat_map(|ignored| ignored.names.split(' ')).map(|name| name.trim_end_matches('*'))
}

fn ignored_attributes() -> Vec<String> {
    let argument = |name| NEEDS_ARGUMENT.iter().find(|it| it.0 == name).map_or("", |it| it.1);
    let keywords = names(ATTRIBUTES).map(|name| format!("{name}{}", argument(name)));
    keywords.chain(names(STRING_ATTRIBUTES).map(|name| format!("\"{name}\"=\"1\""))).collect()
}

/// Modules that are valid LLVM, each with the words of its refusal.
fn refused() -> Vec<(String, &'static str)> {
    let plain = with("CALL", "");
    let after = |old: &str, new: &str| replaced(&plain, old, &format!("{old}{new}"));
    let constructors = |items: &[&str]| {
        let items: Vec<_> =
            items.iter().map(|it| format!("{{ i32, ptr, ptr }} {{ i32 1, ptr @{it}, ptr null }}")).collect();
        let list = format!("appending global [{} x {{ i32, ptr, ptr }}] [{}]", items.len(), items.join(", "));
        format!("{plain}define void @start() {{ ret void }}\ndeclare void @outside()\n@llvm.global_ctors = {list}")
    };
    vec![
        (with("FUNCTION", "strictfp"), "strictfp"),
        (with("FUNCTION", "null_pointer_is_valid"), "null_pointer_is_valid"),
        (with("GROUP", "naked"), "naked"),
        (with("CALL", "returns_twice"), "returns_twice"),
        (with("PARAMETER", "inalloca(i32)"), "inalloca"),
        (with("PARAMETER", "\"air-novel\""), "air-novel"),
        (with("GROUP", "\"denormal-fp-math\"=\"ieee\""), "denormal-fp-math"),
        (with("CALL", "\"air.novel\""), "air.novel"),
        (with("CALL", "[ \"deopt\"(i32 1) ]"), "an operand bundle"),
        (with("GLOBAL", "thread_local"), "thread_local"),
        (after("addrspace(2)", " externally_initialized"), "externally_initialized"),
        (after(" #0", " section \"air.tls_static_init\""), "air.tls_static_init"),
        (after(" #0", " prologue i32 1"), "prologue"),
        (after("constant i32 7", ", section \"air.novel\""), "air.novel"),
        (format!("target datalayout = \"E\"\n{plain}"), "the data layout \"E\""),
        (format!("target datalayout = \"e-p:32:32\"\n{plain}"), "p:32:32"),
        (format!("target datalayout = \"e-i64:32\"\n{plain}"), "i64:32"),
        (format!("target datalayout = \"e-v96:32\"\n{plain}"), "v96:32"),
        (format!("{plain}@shared = addrspace(3) global [2 x i32] [i32 0, i32 7]"), "a threadgroup initialiser"),
        (constructors(&["start", "start"]), "a constructor"),
        (constructors(&["outside"]), "a constructor"),
        (constructors(&["start"]).replace("global_ctors", "global_dtors"), "a destructor"),
    ]
}

#[test]
fn what_is_ignored_changes_nothing() {
    let original = translate(with("CALL", "")).unwrap();
    for attribute in ignored_attributes() {
        assert_eq!(translate(with("FUNCTION", &attribute)).as_ref(), Ok(&original), "{attribute}");
    }
    for section in names(SECTIONS) {
        let module = replaced(&with("CALL", ""), "constant i32 7", &format!("constant i32 7, section \"{section}\""));
        assert_eq!(translate(module).as_ref(), Ok(&original), "{section}");
    }
    for layout in [airlift_air::print::DATA_LAYOUT, "e-p:64:64:64", "e-m:e-p270:32:32-i64:64-f80:128-n8:16:32:64-S128"]
    {
        assert_eq!(
            translate(format!("target datalayout = \"{layout}\"\n{}", with("CALL", ""))).as_ref(),
            Ok(&original)
        );
    }
}

#[test]
fn anything_else_is_refused_by_name() {
    for place in PLACES {
        assert_refused(with(place, "novel"), "the attribute `novel`");
    }
    for (module, words) in refused() {
        assert_refused(module, words);
    }
}

#[test]
#[ignore = "needs llvm-as 19 or later, on PATH or named in LLVM_AS"]
fn bitcode_gets_the_same_answers() {
    let original = translate(with("CALL", "")).unwrap();
    for attribute in ignored_attributes() {
        let bitcode =
            ["FUNCTION", "PARAMETER", "LINKAGE", "CALL"].iter().find_map(|place| assembled(&with(place, &attribute)));
        // The others are for globals and declarations, or are newer than LLVM 19.
        let elsewhere = ["extern_weak", "common", "appending", "captures(none)", "dead_on_return", "comdat"];
        match bitcode {
            Some(bitcode) => assert_eq!(translate(bitcode).as_ref(), Ok(&original), "{attribute}"),
            None => assert!(elsewhere.contains(&attribute.as_str()), "LLVM has no place for {attribute}"),
        }
    }
    for (module, words) in refused() {
        assert_refused(assembled(&module).unwrap_or_else(|| panic!("LLVM rejects the module with {words}")), words);
    }
}
