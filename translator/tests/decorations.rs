//! Decorations and workarounds that lavapipe ignores and other drivers act on, so that no run here could show a wrong one.

use airlift::{Library, Options};
use rspirv::dr::{Module, Operand};
use spirv::{BuiltIn, Decoration, LoopControl, Op};

/// It reads `%in` and writes `%out`.
const COPY: &str = include_str!("../../corpora/oracle/agree/one_buffer_at_two_indices/module.ll");

fn translate(text: &str) -> Module {
    let shader = Library::open(text).unwrap().only_function().unwrap().translate(&Options::default()).unwrap();
    rspirv::dr::load_words(&shader.spirv).unwrap()
}

fn non_writable_buffers(text: &str) -> usize {
    let module = translate(text);
    let non_writable = Operand::Decoration(Decoration::NonWritable);
    module.annotations.iter().filter(|inst| inst.operands.contains(&non_writable)).count()
}

#[test]
fn a_buffer_is_non_writable_only_if_no_other_argument_may_write_it() {
    assert_eq!(non_writable_buffers(COPY), 0);
    let distinct = COPY.replace("(ptr addrspace(1) %in,", "(ptr addrspace(1) noalias %in,");
    assert!(non_writable_buffers(&distinct) > 0);
}

/// Whether the factor `%chosen`, which depends on the condition `%c`, is hidden from the driver.
fn hides(choice: &str) -> bool {
    let text = format!(
        r#"define void @k(ptr addrspace(1) %p) {{
        entry:
          %x = load float, ptr addrspace(1) %p
          %c = fcmp olt float %x, 5.0
          {choice}
          %product = fmul float %x, %chosen
          store float %product, ptr addrspace(1) %p
          ret void
        }}
        define float @choose(i1 %c, float %a, float %b) noinline {{
          %chosen = select i1 %c, float %a, float %b
          ret float %chosen
        }}
        !air.kernel = !{{!0}}
        !0 = !{{ptr @k, !{{}}, !{{!1}}}}
        !1 = !{{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}}"#
    );
    let module = translate(&text);
    // The zero that hides a value is made from this input.
    module.annotations.iter().any(|inst| inst.operands.contains(&Operand::BuiltIn(BuiltIn::NumWorkgroups)))
}

#[test]
fn only_a_choice_between_minus_zero_and_a_one_is_hidden() {
    for choice in [
        "%chosen = select i1 %c, float -0.0, float 1.0",
        "%one = uitofp i1 %c to float\n%chosen = fneg float %one",
        "%short = select i1 %c, bfloat 0xR8000, bfloat 0xRBF80\n%chosen = fpext bfloat %short to float",
        "%chosen = call float @choose(i1 %c, float -1.0, float -0.0)",
        "br i1 %c, label %a, label %b\na:\nstore float 2.0, ptr addrspace(1) %p\nbr label %b\n\
         b:\n%chosen = phi float [-0.0, %a], [1.0, %entry]",
    ] {
        assert!(hides(choice), "{choice}");
    }
    for choice in ["%chosen = uitofp i1 %c to float", "%chosen = select i1 %c, float -0.0, float 2.0"] {
        assert!(!hides(choice), "{choice}");
    }
}

/// How many of some nested loops, which each count to 33 and store to a private array, the driver is asked to unroll.
fn unrolled_loops(depth: usize) -> usize {
    let mut heads = String::new();
    let mut latches = String::new();
    for n in 1..=depth {
        heads += &format!(
            "br label %head{n}\nhead{n}:\n%i{n} = phi i32 [0, %head{}], [%next{n}, %latch{n}]\n\
             %at{n} = getelementptr i32, ptr %array, i32 %i{n}\nstore i32 %x, ptr %at{n}\n",
            n - 1
        );
        latches = format!(
            "br label %latch{n}\nlatch{n}:\n%next{n} = add i32 %i{n}, 1\n%done{n} = icmp eq i32 %next{n}, 33\n\
             br i1 %done{n}, label %after{n}, label %head{n}\nafter{n}:\n{latches}"
        );
    }
    let text = format!(
        r#"define void @k(ptr addrspace(1) %p) {{
        head0:
          %array = alloca [33 x i32]
          %x = load i32, ptr addrspace(1) %p
          {heads}{latches}
          %at = getelementptr i32, ptr %array, i32 %x
          %y = load i32, ptr %at
          store i32 %y, ptr addrspace(1) %p
          ret void
        }}
        !air.kernel = !{{!0}}
        !0 = !{{ptr @k, !{{}}, !{{!1}}}}
        !1 = !{{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}}"#
    );
    let module = translate(&text);
    module.all_inst_iter().filter(|inst| inst.operands.contains(&Operand::LoopControl(LoopControl::UNROLL))).count()
}

#[test]
fn only_the_inner_loops_of_a_deep_nest_are_unrolled() {
    assert_eq!([1, 2, 5].map(unrolled_loops), [1, 2, 2]);
}

#[test]
fn a_loop_without_an_exit_gets_one() {
    let module = translate(include_str!("../../corpora/regressions/nvidia_endless_loop/module.ll"));
    let insts: Vec<_> = module.all_inst_iter().collect();
    let [merge, branch] = insts.windows(2).find(|pair| pair[0].class.opcode == Op::LoopMerge).unwrap() else {
        panic!()
    };
    assert!(branch.operands.contains(&merge.operands[0]));
}
