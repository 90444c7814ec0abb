//! Searches kernels that purely random inputs would seldom launch, and runs what is found.

use airdiff_case::Grid;
use airdiff_gen::{Config, Generated};
use airdiff_interp::{Coverage, FaultKind, Program, Stop};
use airdiff_search::{Found, NoLaunch, Recipe, Settings, search};
use airlift_air::entry::Entry;
use airlift_air::ir::Module;

/// A kernel with the buffers `%in` (floats), `%out` and `%p` (parameters), and a thread's position as `%id`.
fn kernel(position: &str, body: &str, rest: &str) -> Module {
    let buffer = |index, name| {
        format!(
            r#"!{{i32 {index}, !"air.buffer", !"air.location_index", i32 {index}, i32 1, !"air.read_write", !"air.arg_type_name", !"{name}"}}"#
        )
    };
    let input = buffer(0, "float");
    let output = buffer(1, "void");
    let parameters = buffer(2, "int");
    let text = format!(
        r#"target triple = "air64_v26-apple-macosx14.0.0"
        define void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(2) %p, i32 %id) {{
        entry:
          %from = getelementptr float, ptr addrspace(1) %in, i32 %id
          %to = getelementptr float, ptr addrspace(1) %out, i32 %id
          %x = load float, ptr addrspace(1) %from, align 4
          {body}
        }}
        {rest}
        !air.kernel = !{{!0}}
        !0 = !{{ptr @k, !1, !2}}
        !1 = !{{}}
        !2 = !{{!3, !4, !5, !6}}
        !3 = {input}
        !4 = {output}
        !5 = {parameters}
        !6 = !{{i32 3, !"air.{position}"}}"#
    );
    airlift_air::read(text.as_bytes()).unwrap()
}

/// A kernel whose threads know only their position in the grid.
fn flat(body: &str) -> Module {
    kernel("thread_position_in_grid", body, "")
}

/// Searches, and checks that each launch stands on its own, without the search's growing buffers.
fn find(module: &Module, settings: &Settings) -> Result<Vec<Found>, NoLaunch> {
    let entry = Entry::decode(module, None).unwrap();
    let program = Program::new(module, &entry).unwrap();
    let launches = search(module, &entry, &program, settings)?;
    assert!((1..=settings.launches).contains(&launches.len()));
    for found in &launches {
        let stored: Recipe = serde_json::from_str(&serde_json::to_string(&found.recipe).unwrap()).unwrap();
        assert!(stored.launch().as_ref() == Some(&found.launch), "the recipe gives another launch");
        let again = program.run(&found.launch, &Default::default()).unwrap();
        assert!(again.buffers().map(|(_, it)| it.bytes()).eq(found.outcome.buffers().map(|(_, it)| it.bytes())));
        assert_eq!(again.usage().stray_loads, 0);
        assert!(again.usage().loop_iterations <= settings.loop_cap);
        assert!(again.evidence().verdict().is_ok());
    }
    Ok(launches)
}

fn seeded(seed: u64) -> Settings {
    let mut settings = Settings::default();
    settings.seed = seed;
    settings
}

/// Checks that the launches of each of a few seeds run every block.
fn assert_covered(module: &Module) {
    for seed in 0..5 {
        let mut coverage = Coverage::default();
        for found in find(module, &seeded(seed)).unwrap() {
            coverage.merge(found.outcome.coverage());
        }
        assert_eq!(coverage.run(), coverage.blocks(), "seed {seed}");
    }
}

/// Splits the position by a size, stores at strides in bytes, and takes the type of the result from a code.
const STRIDED: &str = "
      %all = load <4 x i32>, ptr addrspace(2) %p, align 16
      %size = extractelement <4 x i32> %all, i32 0
      %inner = extractelement <4 x i32> %all, i32 1
      %outer = extractelement <4 x i32> %all, i32 2
      %code = extractelement <4 x i32> %all, i32 3
      %column = urem i32 %id, %size
      %row = udiv i32 %id, %size
      %a = mul i32 %column, %inner
      %b = mul i32 %row, %outer
      %offset = add i32 %a, %b
      %place = getelementptr i8, ptr addrspace(1) %out, i32 %offset
      switch i32 %code, label %never [ i32 611, label %wide  i32 97, label %narrow ]
    wide:
      store float %x, ptr addrspace(1) %place, align 4
      ret void
    narrow:
      %half = fptrunc float %x to half
      store half %half, ptr addrspace(1) %place, align 2
      ret void
    never:
      unreachable";

#[test]
fn strides_keep_stores_aligned_and_apart() {
    assert_covered(&flat(STRIDED));
}

#[test]
fn a_threadgroup_gets_the_one_size_that_fills_its_memory() {
    let body = "
      %mine = getelementptr [256 x float], ptr addrspace(3) @tile, i32 0, i32 %id
      store float %x, ptr addrspace(3) %mine, align 4
      call void @air.wg.barrier(i32 2, i32 1)
      %mirror = sub i32 255, %id
      %theirs = getelementptr [256 x float], ptr addrspace(3) @tile, i32 0, i32 %mirror
      %y = load float, ptr addrspace(3) %theirs, align 4
      store float %y, ptr addrspace(1) %to, align 4
      ret void";
    let rest = "@tile = internal addrspace(3) global [256 x float] undef, align 4
        declare void @air.wg.barrier(i32, i32)";
    for seed in 0..5 {
        let found = find(&kernel("thread_position_in_threadgroup", body, rest), &seeded(seed)).unwrap();
        assert_eq!(found[0].launch.threads_per_threadgroup, [256, 1, 1]);
    }
}

#[test]
fn branches_on_function_constants_and_parameters_are_taken() {
    let body = "
      %mode = load i32, ptr addrspace(2) @_Z4mode.MTL_FC_INIT_7_i, align 4
      %special = icmp eq i32 %mode, 321
      br i1 %special, label %inner, label %plain
    inner:
      %n = load i32, ptr addrspace(2) %p, align 4
      %long = icmp sgt i32 %n, 2047
      br i1 %long, label %rare, label %plain
    rare:
      %y = fneg float %x
      store float %y, ptr addrspace(1) %to, align 4
      ret void
    plain:
      store float %x, ptr addrspace(1) %to, align 4
      ret void";
    let rest = r#"@_Z4mode.MTL_FC_INIT_7_i = addrspace(2) constant i32 undef, section "air.fc_initializer", align 4"#;
    assert_covered(&kernel("thread_position_in_grid", body, rest));
}

#[test]
fn a_repair_does_not_overflow_the_greatest_case_of_a_switch() {
    // The parameter starts as the case, under which the stores race, and repairs then make it larger.
    let body = "
      %n = load i64, ptr addrspace(2) %p, align 8
      switch i64 %n, label %apart [ i64 9223372036854775807, label %together ]
    together:
      %zero = sub i64 %n, 9223372036854775807
      %first = getelementptr float, ptr addrspace(1) %out, i64 %zero
      store float %x, ptr addrspace(1) %first, align 4
      ret void
    apart:
      store float %x, ptr addrspace(1) %to, align 4
      ret void";
    for seed in 0..5 {
        assert!(find(&flat(body), &seeded(seed)).is_ok(), "seed {seed}");
    }
}

#[test]
fn an_address_in_a_buffer_leads_to_another_buffer() {
    assert_covered(&flat(
        "%base = load ptr addrspace(1), ptr addrspace(2) %p, align 8
         %place = getelementptr float, ptr addrspace(1) %base, i32 %id
         store float %x, ptr addrspace(1) %place, align 4
         ret void",
    ));
}

#[test]
fn an_address_may_be_passed_as_an_integer() {
    assert_covered(&flat(
        "%base = load i64, ptr addrspace(2) %p, align 8
         %wide = zext i32 %id to i64
         %offset = shl i64 %wide, 2
         %address = add i64 %offset, %base
         %place = inttoptr i64 %address to ptr addrspace(1)
         store float %x, ptr addrspace(1) %place, align 4
         ret void",
    ));
}

#[test]
fn a_struct_in_device_memory_may_hold_addresses_and_parameters() {
    assert_covered(&flat(
        "%all = load { i32, { ptr addrspace(1), i64 } }, ptr addrspace(1) %out, align 8
         %code = extractvalue { i32, { ptr addrspace(1), i64 } } %all, 0
         %inner = extractvalue { i32, { ptr addrspace(1), i64 } } %all, 1
         %base = extractvalue { ptr addrspace(1), i64 } %inner, 0
         %stride = extractvalue { ptr addrspace(1), i64 } %inner, 1
         %wide = zext i32 %id to i64
         %index = mul i64 %wide, %stride
         %place = getelementptr float, ptr addrspace(1) %base, i64 %index
         %chosen = icmp eq i32 %code, 1234
         br i1 %chosen, label %store, label %never
       store:
         store float %x, ptr addrspace(1) %place, align 4
         ret void
       never:
         unreachable",
    ));
}

#[test]
fn two_parameters_may_be_packed_into_one() {
    assert_covered(&flat(
        "%both = load i64, ptr addrspace(2) %p, align 8
         %count = ashr i64 %both, 32
         %mode = trunc i64 %both to i32
         %wide = zext i32 %id to i64
         %inside = icmp slt i64 %wide, %count
         %chosen = icmp eq i32 %mode, 77
         br i1 %inside, label %choose, label %end
       choose:
         br i1 %chosen, label %store, label %end
       store:
         store float %x, ptr addrspace(1) %to, align 4
         ret void
       end:
         ret void",
    ));
}

#[test]
fn negative_and_large_cases_of_a_switch_are_taken() {
    assert_covered(&flat(
        "%short = load i16, ptr addrspace(2) %p, align 4
         %code = sext i16 %short to i32
         %second = getelementptr i32, ptr addrspace(2) %p, i32 1
         %tag = load i32, ptr addrspace(2) %second, align 4
         store float %x, ptr addrspace(1) %to, align 4
         switch i32 %code, label %end [ i32 -300, label %negative  i32 2, label %end ]
       negative:
         switch i32 %tag, label %end [ i32 1000000, label %large  i32 -70000, label %least ]
       large:
         ret void
       least:
         ret void
       end:
         ret void",
    ));
}

#[test]
fn buffers_whose_addresses_are_compared_are_also_bound_as_one() {
    assert_covered(&flat(
        "%same = icmp eq ptr addrspace(1) %in, %out
         br i1 %same, label %store, label %never
       store:
         %y = fneg float %x
         store float %y, ptr addrspace(1) %to, align 4
         ret void
       never:
         unreachable",
    ));
}

#[test]
fn a_limit_gets_its_highest_bit_set() {
    let body = "
      %n = load i32, ptr addrspace(2) %p, align 4
      %inside = icmp ult i32 %id, %n
      br i1 %inside, label %store, label %end
    store:
      store float %x, ptr addrspace(1) %to, align 4
      ret void
    end:
      ret void";
    for seed in 0..5 {
        let is_huge = |found: &Found| {
            let parameters = &found.launch.buffers[&2];
            parameters.bytes[parameters.offset as usize + 3] >= 0x80
        };
        assert!(find(&flat(body), &seeded(seed)).unwrap().iter().any(is_huge), "seed {seed}");
    }
}

#[test]
fn one_launch_has_edge_values() {
    let found = find(&flat("store float %x, ptr addrspace(1) %to, align 4\n ret void"), &seeded(0)).unwrap();
    let words = found.iter().flat_map(|found| found.launch.buffers[&0].bytes.as_chunks().0);
    assert!(words.map(|word| f32::from_le_bytes(*word)).any(|x| !x.is_finite()));
}

#[test]
fn launches_have_offsets_and_one_has_a_ragged_grid() {
    for seed in 0..5 {
        let found = find(&flat("store float %x, ptr addrspace(1) %to, align 4\n ret void"), &seeded(seed)).unwrap();
        assert!(found.iter().all(|found| found.launch.buffers[&0].offset > 0));
        assert!(found.iter().any(|found| found.launch.buffers[&0].offset % 16 != 0));
        let is_ragged = |found: &Found| match found.launch.grid {
            Grid::Threads(threads) => threads[0] % found.launch.threads_per_threadgroup[0] != 0,
            _ => false,
        };
        assert!(found.iter().any(is_ragged), "seed {seed}");
    }
}

#[test]
fn a_launch_is_kept_for_a_value_that_no_branch_depends_on() {
    let body = "
      %n = load i32, ptr addrspace(2) %p, align 4
      %rare = icmp eq i32 %n, 0
      %minus = fneg float %x
      %y = select i1 %rare, float %minus, float %x
      store float %y, ptr addrspace(1) %to, align 4
      ret void";
    for seed in 0..5 {
        let found = find(&flat(body), &seeded(seed)).unwrap();
        let is_zero = |found: &Found| {
            let parameters = &found.launch.buffers[&2];
            parameters.bytes[parameters.offset as usize..].starts_with(&[0; 4])
        };
        assert!(found.iter().any(is_zero) && !found.iter().all(is_zero), "seed {seed}");
    }
}

#[test]
fn a_kernel_with_one_result_a_threadgroup_gets_many_threadgroups() {
    let module = kernel("threadgroup_position_in_grid", "store float %x, ptr addrspace(1) %to, align 4\n ret void", "");
    for seed in 0..5 {
        let found = find(&module, &seeded(seed)).unwrap();
        assert!(matches!(found[0].launch.grid, Grid::Threadgroups([33..=64, 1, 1])), "{:?}", found[0].launch.grid);
    }
}

#[test]
fn no_more_launches_are_kept_than_are_asked_for() {
    for launches in 1..5 {
        let mut settings = seeded(0);
        settings.launches = launches;
        assert!(find(&flat(STRIDED), &settings).unwrap().len() <= launches);
    }
}

#[test]
fn a_kernel_without_a_useful_launch_says_why() {
    let why = |body| find(&flat(body), &seeded(0)).err().unwrap();
    assert!(matches!(why("ret void"), NoLaunch::WritesNothing { .. }));
    assert!(matches!(why("store float undef, ptr addrspace(1) %to, align 4\n ret void"), NoLaunch::Vague { .. }));
    assert!(matches!(why("br label %spin\n spin:\n br label %spin"), NoLaunch::TooLong { .. }));
    let NoLaunch::Stopped { stop: Stop::Undefined(fault), .. } = why("unreachable") else { panic!() };
    assert_eq!(fault.kind, FaultKind::Unreachable);
}

#[test]
fn the_seed_alone_decides() {
    let recipes = |seed| Vec::from_iter(find(&flat(STRIDED), &seeded(seed)).unwrap().into_iter().map(|it| it.recipe));
    assert_eq!(recipes(1), recipes(1));
    assert_ne!(recipes(1), recipes(2));
}

#[test]
fn a_damaged_recipe_gives_no_launch() {
    let recipe = serde_json::to_value(&find(&flat(STRIDED), &seeded(0)).unwrap()[0].recipe).unwrap();
    for length in [0, u64::MAX] {
        let mut damaged = recipe.clone();
        damaged["buffers"]["2"]["length"] = length.into();
        assert!(serde_json::from_value::<Recipe>(damaged).unwrap().launch().is_none());
    }
}

#[test]
fn generated_kernels_get_launches_that_stand_on_their_own() {
    let mut settings = seeded(0);
    settings.effort = 300_000;
    let modules = (0..40).map(|seed| Generated::from_seed(seed, &Config::default()).module);
    let launched = modules.filter(|module| find(module, &settings).is_ok()).count();
    assert!(launched >= 20, "only {launched} of 40");
}

#[test]
fn one_launch_binds_a_buffer_twice_unless_an_argument_forbids_it() {
    let mut module = flat("%y = fadd float %x, 1.0\n store float %y, ptr addrspace(1) %to\n ret void");
    let aliases = |module: &Module| {
        let launches = find(module, &seeded(0)).unwrap();
        let all = launches.iter().flat_map(|found| &found.launch.aliases);
        all.map(|(&index, alias)| (index, alias.buffer)).collect::<Vec<_>>()
    };
    assert_eq!(aliases(&module), [(1, 0)]);
    let kernel = Entry::decode(&module, None).unwrap().function;
    module.functions[kernel].params[0].no_alias = true;
    assert_eq!(aliases(&module), []);
}

#[test]
fn a_kernel_whose_threads_always_contend_gets_a_launch() {
    let body = "%expected = alloca i32
        br label %try
      try:
        %seen = phi i32 [0, %entry], [%old, %try]
        %new = add i32 %seen, 3
        store i32 %seen, ptr %expected
        %old = call i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1) %out, ptr %expected, i32 %new, i32 0, i32 0, i32 2, i1 true)
        %won = icmp eq i32 %old, %seen
        br i1 %won, label %done, label %try
      done:
        ret void";
    let swap = "declare i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1), ptr, i32, i32, i32, i32, i1)";
    let launches = find(&kernel("thread_position_in_grid", body, swap), &seeded(0)).unwrap();
    assert!(launches.iter().any(|found| found.outcome.schedules() > 0));
}
