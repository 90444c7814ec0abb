//! AIR that presses on a limit of SPIR-V gives a valid module or a refusal, and `--no-validate` changes neither.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use spirv::Op;

use crate::common::{lines, module};
use crate::folder::{Folder, airlift};

fn with_commas(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// The SPIR-V, which has passed validation, or the reason for refusing.
#[track_caller]
fn translate(module: &str, options: &[&str]) -> Result<Vec<u8>, String> {
    let folder = Folder::with("k.ll", module);
    let run = |more_options: &[&str]| {
        let outcome = folder.run(airlift().arg("k.ll").args(options).args(more_options));
        assert!(!outcome.stderr.contains("a bug in airlift"), "{}", outcome.stderr);
        if outcome.status == Some(0) { Ok(folder.read("k.vk.spv")) } else { Err(outcome.reason()) }
    };
    let checked = run(&[]);
    let unchecked = run(&["--no-validate"]);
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
    let declarations = &module.types_global_values;
    let globals: HashMap<_, _> = declarations.iter().map(|inst| (inst.result_id.unwrap(), inst)).collect();
    let mut numbers = Vec::new();
    for variable in declarations.iter().filter(|inst| inst.class.opcode == Op::Variable) {
        flatten(variable, &globals, &mut numbers);
    }
    numbers
}

#[test]
fn a_table_keeps_every_word() {
    // A larger table moves to a buffer.
    const LARGEST_IN_MODULE: usize = 12_288;
    const TOO_LARGE_FOR_AN_INSTRUCTION: usize = 65_533;
    const ONE_MIB: usize = 262_144;
    let word = |n: usize| (n as u32).wrapping_mul(2_654_435_761) >> 20;
    for count in [LARGEST_IN_MODULE, LARGEST_IN_MODULE + 1, TOO_LARGE_FOR_AN_INSTRUCTION, ONE_MIB] {
        let elements = with_commas(count, |n| format!("i32 {}", word(n)));
        let table = format!("@table = addrspace(2) constant [{count} x i32] [{elements}]");
        let body = "%from = getelementptr i32, ptr addrspace(2) @table, i32 %id
            %word = load i32, ptr addrspace(2) %from
            store i32 %word, ptr addrspace(1) %out";
        let text = module(&table, body);
        let in_module = table_of(&translate(&text, &[]).unwrap());
        let shader = airlift::Library::open(text).unwrap().translate("k", &Default::default()).unwrap();
        let in_buffer = shader.reflection.tables;
        assert_eq!(in_buffer.is_empty(), count == LARGEST_IN_MODULE);
        let found = if in_buffer.is_empty() { in_module } else { in_buffer };
        assert!(found.starts_with(&(0..count).map(word).collect::<Vec<_>>()), "{count}");
    }
}

#[test]
fn a_helper_with_more_than_255_parameters_is_inlined() {
    let with = |count| {
        let parameters = with_commas(count, |n| format!("i32 %a{n}"));
        let sums = lines(count, |n| format!("%s{} = add i32 %s{n}, %a{n}", n + 1));
        let helper =
            format!("define i32 @sum({parameters}) noinline {{\n%s0 = freeze i32 0\n{sums}\nret i32 %s{count}\n}}");
        let values = lines(count, |n| format!("%a{n} = load volatile i32, ptr addrspace(1) %out"));
        let call = |n| format!("%r{n} = call i32 @sum({parameters})\nstore volatile i32 %r{n}, ptr addrspace(1) %out");
        module(&helper, &format!("{values}\n{}", lines(2, call)))
    };
    for count in [256, 600] {
        translate(&with(count), &[]).unwrap();
        let reason = translate(&with(count), &["--tier", "calls=keep"]).map(drop).unwrap_err();
        assert!(reason.contains("calls=keep does not apply"), "{count}: {reason}");
    }
}

#[test]
fn a_switch_with_more_than_16383_cases() {
    let cases = lines(17_000, |n| format!("i32 {}, label %arm{}", 3 * n, n % 2));
    let arms = lines(2, |n| format!("arm{n}:\nstore i32 {n}, ptr addrspace(1) %out\nbr label %end"));
    translate(&module("", &format!("switch i32 %id, label %end [{cases}]\n{arms}\nend:")), &[]).unwrap();
}

#[test]
fn a_buffer_of_structs_with_more_than_16383_members() {
    let count = 17_000;
    let ty = format!("%wide = type {{{}}}", with_commas(count / 2, |_| "i32, float".to_owned()));
    let store = |member, value| {
        format!(
            "%p{member} = getelementptr %wide, ptr addrspace(1) %out, i32 %id, i32 {member}
            store {value}, ptr addrspace(1) %p{member}\n"
        )
    };
    translate(&module(&ty, &(store(0, "i32 1") + &store(count - 1, "float 1.0"))), &[]).unwrap();
}
