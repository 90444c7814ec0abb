//! AIR that presses on a limit of SPIR-V gives a valid module or a refusal, and `--no-validate` changes neither.

use std::collections::HashMap;
use std::process::Command;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;

use crate::Folder;

/// A kernel with this body, which may use `%out`, a buffer, and `%id`.
fn module(definitions: &str, body: &str) -> String {
    format!(
        r#"{definitions}
define void @k(ptr addrspace(1) %out, i32 %id) {{
entry:
{body}
  ret void
}}
!air.kernel = !{{!0}}
!0 = !{{ptr @k, !{{}}, !{{!1, !2}}}}
!1 = !{{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}}
!2 = !{{i32 1, !"air.thread_position_in_grid"}}
"#
    )
}

fn joined(count: u32, separator: &str, each: impl Fn(u32) -> String) -> String {
    (0..count).map(each).collect::<Vec<_>>().join(separator)
}

/// The SPIR-V, which has passed validation, or the reason for refusing.
#[track_caller]
fn translate(module: &str, options: &[&str]) -> Result<Vec<u8>, String> {
    let folder = Folder::with("k.ll", module);
    let [checked, unchecked] = [&[][..], &["--no-validate"]].map(|more| {
        let ran = folder.run(Command::new(env!("CARGO_BIN_EXE_airlift")).arg("k.ll").args(options).args(more));
        assert!(!ran.errors.contains("a bug in airlift"), "{}", ran.errors);
        if ran.status == Some(0) { Ok(folder.read("k.vk.spv")) } else { Err(ran.reason()) }
    });
    assert!(checked == unchecked, "{:?} but {:?}", checked.err(), unchecked.err());
    checked
}

/// The numbers in the initialiser of a module's table, in order.
fn table_of(spirv: &[u8]) -> Vec<u32> {
    fn flatten(instruction: &Instruction, globals: &HashMap<u32, &Instruction>, numbers: &mut Vec<u32>) {
        for operand in &instruction.operands {
            match operand {
                Operand::LiteralBit32(number) => numbers.push(*number),
                Operand::IdRef(id) => flatten(globals[id], globals, numbers),
                _ => {}
            }
        }
    }
    let module = rspirv::dr::load_bytes(spirv).unwrap();
    let globals: HashMap<_, _> = module.types_global_values.iter().map(|it| (it.result_id.unwrap(), it)).collect();
    let mut numbers = Vec::new();
    for variable in module.types_global_values.iter().filter(|it| it.class.opcode == Op::Variable) {
        flatten(variable, &globals, &mut numbers);
    }
    numbers
}

/// The first stays in the module. One instruction lists at most 65,532 elements, and the last table has 1 MiB.
#[test]
fn a_table_keeps_every_word() {
    let word = |n: u32| n.wrapping_mul(2_654_435_761) >> 20;
    for count in [12_288, 12_289, 65_533, 262_144] {
        let elements = joined(count, ", ", |n| format!("i32 {}", word(n)));
        let table = format!("@table = addrspace(2) constant [{count} x i32] [{elements}]");
        let body = "%from = getelementptr i32, ptr addrspace(2) @table, i32 %id
            %word = load i32, ptr addrspace(2) %from
            store i32 %word, ptr addrspace(1) %out";
        let text = module(&table, body);
        let in_module = table_of(&translate(&text, &[]).unwrap());
        let shader = airlift::Library::open(text).unwrap().translate("k", &Default::default()).unwrap();
        let in_buffer = shader.reflection.tables;
        assert_eq!(in_buffer.is_empty(), count == 12_288);
        let found = if in_buffer.is_empty() { in_module } else { in_buffer };
        assert!(found.starts_with(&(0..count).map(word).collect::<Vec<_>>()), "{count}");
    }
}

#[test]
fn a_helper_with_more_than_255_parameters_is_inlined() {
    let with = |count| {
        let parameters = joined(count, ", ", |n| format!("i32 %a{n}"));
        let sums = joined(count, "\n", |n| format!("%s{} = add i32 %s{n}, %a{n}", n + 1));
        let helper =
            format!("define i32 @sum({parameters}) noinline {{\n%s0 = freeze i32 0\n{sums}\nret i32 %s{count}\n}}");
        let values = joined(count, "\n", |n| format!("%a{n} = load volatile i32, ptr addrspace(1) %out"));
        let call = |n| format!("%r{n} = call i32 @sum({parameters})\nstore volatile i32 %r{n}, ptr addrspace(1) %out");
        module(&helper, &format!("{values}\n{}", joined(2, "\n", call)))
    };
    for count in [256, 600] {
        translate(&with(count), &[]).unwrap();
        let reason = translate(&with(count), &["--tier", "calls=keep"]).map(drop).unwrap_err();
        assert!(reason.contains("calls=keep does not apply"), "{count}: {reason}");
    }
}

#[test]
fn a_switch_with_more_than_16383_cases() {
    let cases = joined(17_000, "\n", |n| format!("i32 {}, label %arm{}", 3 * n, n % 2));
    let arms = joined(2, "\n", |n| format!("arm{n}:\nstore i32 {n}, ptr addrspace(1) %out\nbr label %end"));
    translate(&module("", &format!("switch i32 %id, label %end [{cases}]\n{arms}\nend:")), &[]).unwrap();
}

#[test]
fn a_buffer_of_structs_with_more_than_16383_members() {
    let count = 17_000;
    let ty = format!("%wide = type {{{}}}", joined(count, ", ", |n| ["i32", "float"][n as usize % 2].to_owned()));
    let store = |member, value| {
        format!(
            "%p{member} = getelementptr %wide, ptr addrspace(1) %out, i32 %id, i32 {member}
            store {value}, ptr addrspace(1) %p{member}\n"
        )
    };
    translate(&module(&ty, &(store(0, "i32 1") + &store(count - 1, "float 1.0"))), &[]).unwrap();
}
