//! The evaluator notices what a faulty pass would do to a program. Each test makes the fault by editing its text.

use airlift::inspect::{self, DeviceMemory, Evaluation, Halt, LowProgram, Output, Pass, Trace};
use airlift::{Library, Options};
use airlift_abi::{BufferRange, Grid, Launch};

const UNWRITTEN: u8 = 0xa5;

/// Threads 0 and 1 of four pass a barrier, and store their index plus 7.
const KERNEL: &str = r#"
define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  %takes_part = icmp ult i32 %id, 2
  br i1 %takes_part, label %work, label %done
work:
  call void @air.wg.barrier(i32 2, i32 1)
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %value = add i32 %id, 7
  store i32 %value, ptr addrspace(1) %at
  br label %done
done:
  ret void
}

declare void @air.wg.barrier(i32, i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
"#;

/// Evaluates the program after `pass`, with one replacement in its text. Gives the low byte of each word of the buffer.
fn evaluate(pass: Pass, from: &str, to: &str) -> Result<Vec<u8>, Halt> {
    Ok(evaluate_kernel(KERNEL, "", pass, from, to)?.1)
}

fn evaluate_kernel(kernel: &str, tier: &str, pass: Pass, from: &str, to: &str) -> Result<(Evaluation, Vec<u8>), Halt> {
    let (module, entry) = Library::open(kernel).unwrap().only_function().unwrap().load().unwrap();
    let mut options = Options::default();
    options.tier = tier.parse().unwrap();
    let mut trace = Trace::default();
    let reflection = inspect::translate(module, &entry, &options, &mut trace).unwrap().reflection;
    let Some(Output::Low(program)) = trace.after(pass) else { panic!("{pass} makes no low IR") };
    let text = program.to_string();
    assert!(text.contains(from), "{text}");
    let program: LowProgram = text.replace(from, to).parse().unwrap();

    let mut launch = Launch::new(Grid::Threads([4, 1, 1]), [4, 1, 1]);
    launch.buffers.insert(0, BufferRange { offset: 0, length: 16 });
    let plan = reflection.plan(&launch, &options.profile.limits).unwrap();
    let mut memory = DeviceMemory { bytes: vec![0; 16], bindings: launch.buffers, unwritten: UNWRITTEN };
    let evaluation = program.evaluate(&reflection, &plan, &mut memory, 1000)?;
    Ok((evaluation, memory.bytes.into_iter().step_by(4).collect()))
}

#[test]
fn a_changed_constant_changes_the_result_in_every_phase() {
    for pass in [Pass::Lower, Pass::Structure, Pass::Predicate, Pass::Legalise] {
        assert_eq!(evaluate(pass, "", ""), Ok(vec![7, 8, 0, 0]));
        assert_eq!(evaluate(pass, ", 7\n", ", 9\n"), Ok(vec![9, 10, 0, 0]));
    }
}

#[test]
fn a_barrier_that_predication_missed_is_a_fault() {
    assert_eq!(evaluate(Pass::Prune, "phase structured", "phase predicated"), Err(Halt::DivergentBarrier));
}

#[test]
fn a_write_beyond_a_buffer_is_a_fault() {
    assert_eq!(evaluate(Pass::Lower, ", 4\n", ", 16\n"), Err(Halt::WriteOutOfBounds));
}

#[test]
fn a_loop_that_never_ends_runs_out_of_fuel() {
    assert_eq!(evaluate(Pass::Prune, "    return", "loop plain {\n}\nreturn"), Err(Halt::OutOfFuel));
}

#[test]
fn memory_that_nothing_wrote_holds_what_the_caller_asks_for() {
    let shared = "@shared = addrspace(3) global [4 x i32] undef\n";
    let load = "%from = getelementptr i32, ptr addrspace(3) @shared, i32 %id
                %value = load i32, ptr addrspace(3) %from
                store i32 %id, ptr addrspace(3) %from";
    let kernel = shared.to_owned() + &KERNEL.replace("%value = add i32 %id, 7", load);
    for pass in [Pass::Lower, Pass::Legalise] {
        assert_eq!(evaluate_kernel(&kernel, "", pass, "", "").unwrap().1, [UNWRITTEN, UNWRITTEN, 0, 0]);
    }
}

#[test]
fn a_read_at_an_address_in_no_buffer_is_noted() {
    let reads_astray = |index: u32| {
        let load = format!(
            "%from = getelementptr i32, ptr addrspace(1) %at, i32 {index}
             %value = load i32, ptr addrspace(1) %from"
        );
        let kernel = KERNEL.replace("%value = add i32 %id, 7", &load);
        evaluate_kernel(&kernel, "memory=bda", Pass::Legalise, "", "").unwrap().0.read_at_stray_address
    };
    assert!(!reads_astray(2));
    assert!(reads_astray(3));
}
