//! Inputs that are built to exhaust the stack, the memory or the clock get a refusal that names the limit.

mod common;

use std::thread;

use airlift::abi::Pointers;
use airlift::{Error, ErrorKind, Library, Options, Shader};
use common::{lines, module};

/// Translates on the stack that the documentation promises is enough.
fn translate(input: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Shader, Error> {
    const STACK_BYTES: usize = 2 << 20;
    let work = || Library::open(input)?.only_function()?.translate(&Options::default());
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap()
}

#[track_caller]
fn assert_refused(input: impl AsRef<[u8]> + Send + Sync + 'static, kind: ErrorKind, words: &str) {
    let error = translate(input).map(|shader| shader.reflection).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{:?}: {error}", error.kind());
}

/// An escalation would mean that the tier of first choice gave an invalid module.
#[track_caller]
fn assert_no_escalation(shader: &Shader) {
    assert!(shader.escalations.is_empty(), "{:?}", shader.escalations);
}

#[test]
fn the_library_can_be_shared_between_threads() {
    let library = Library::open(module("", "store i32 %id, ptr addrspace(1) %out")).unwrap();
    let translate = || library.translate("k", &Options::default());
    thread::scope(|scope| {
        let other_thread = scope.spawn(translate);
        assert_eq!(translate().unwrap(), other_thread.join().unwrap().unwrap());
    });
}

#[test]
fn a_million_nested_types() {
    let count = 1_000_000;
    let written_out = format!("%a = alloca {}i8{}", "[1 x ".repeat(count), "]".repeat(count));
    assert_refused(module("", &written_out), ErrorKind::Limit, "levels of nesting");
    let named = |count| lines(count, |n| format!("%t{n} = type {{%t{}}}", n + 1)) + &format!("%t{count} = type {{i8}}");
    assert_refused(module(&named(count), "%a = alloca %t0"), ErrorKind::Limit, "types in a module");
    assert_refused(module(&named(60_000), "%a = alloca %t0"), ErrorKind::Limit, "levels of nesting");
}

#[test]
fn a_type_that_doubles_forty_times() {
    let types = lines(40, |n| format!("%t{n} = type {{%t{0}, %t{0}}}", n + 1)) + "%t40 = type {i8}";
    assert_refused(module(&types, "%a = alloca %t0"), ErrorKind::Limit, "members in a global or a local variable");
    assert_refused(module(&types, "%a = load %t0, ptr addrspace(1) %out"), ErrorKind::Limit, "members in a value");
}

#[test]
fn a_million_nested_constants_and_metadata_nodes() {
    let count = 1_000_000;
    let sum = format!("store i32 {}1{}, ptr addrspace(1) %out", "add (i32 ".repeat(count), ", i32 1)".repeat(count));
    assert_refused(module("", &sum), ErrorKind::Limit, "levels of nesting");
    let nodes = format!("!deep = !{{{}{}}}", "!{".repeat(count), "}".repeat(count));
    assert_refused(module(&nodes, ""), ErrorKind::Limit, "levels of nesting");
}

/// Each of `depth` helpers calls the next `calls` times, and the last stores.
fn call_tree(depth: usize, calls: usize) -> String {
    let call = |n| format!("call void @f{n}(ptr addrspace(1) %out)\n");
    let helper = |n, body| format!("define void @f{n}(ptr addrspace(1) %out) {{\n{body}\nret void\n}}");
    let helpers = lines(depth, |n| helper(n, call(n + 1).repeat(calls)));
    module(&(helpers + &helper(depth, "store i32 1, ptr addrspace(1) %out".to_owned())), &call(0))
}

#[test]
fn a_call_tree_that_doubles_forty_times() {
    assert_refused(call_tree(40, 2), ErrorKind::Limit, "the budget");
}

#[test]
fn a_long_chain_of_calls() {
    assert_refused(call_tree(30_000, 1), ErrorKind::Limit, "calls nest");
    assert!(translate(call_tree(60, 1)).is_ok());
}

#[test]
fn recursion() {
    let helper = "define void @again() {\ncall void @again()\nret void\n}";
    assert_refused(module(helper, "call void @again()"), ErrorKind::Unsupported, "recursion (in `again`)");
}

#[test]
fn bounded_recursion_may_be_called_any_number_of_times() {
    let helper = "define float @odd(float %x) {
        %negative = fcmp olt float %x, 0.0
        br i1 %negative, label %reflect, label %done
      reflect:
        %minus = fneg float %x
        %y = call float @odd(float %minus)
        ret float %y
      done:
        ret float %x
    }";
    let call = |n| format!("%x{n} = load volatile float, ptr addrspace(1) %out\n%y{n} = call float @odd(float %x{n})");
    let body = lines(200, |n| format!("{}\nstore volatile float %y{n}, ptr addrspace(1) %out", call(n)));
    assert_no_escalation(&translate(module(helper, &body)).unwrap());
}

#[derive(Clone, Copy)]
enum Construct {
    If,
    Loop,
}

/// `depth` constructs, each inside the last. Block `inN` has the test of the Nth, and `outN` follows it.
fn nest(depth: usize, construct: Construct) -> String {
    let store = |n| format!("store volatile i32 {n}, ptr addrspace(1) %out");
    let test = |n| format!("%v{n} = load volatile i32, ptr addrspace(1) %out\n%c{n} = icmp ult i32 %v{n}, %id");
    let down = lines(depth, |n| format!("in{n}:\n{}\nbr i1 %c{n}, label %in{}, label %out{n}", test(n), n + 1));
    let next = match construct {
        Construct::If => "out",
        Construct::Loop => "in",
    };
    let up = lines(depth, |n| format!("out{}:\n{}\nbr label %{next}{n}", n + 1, store(n)));
    module("", &format!("br label %in0\n{down}in{depth}:\nbr label %out{depth}\n{up}out0:"))
}

#[test]
fn deep_control_flow_translates_or_names_a_limit() {
    use Construct::{If, Loop};
    for (depth, construct) in [(30, Loop), (60, Loop), (100, If), (250, If), (600, If), (5_000, Loop)] {
        match translate(nest(depth, construct)) {
            Ok(shader) => assert_no_escalation(&shader),
            Err(error) => assert!(depth > 100 && error.kind() == ErrorKind::Limit, "{depth}: {error}"),
        }
    }
}

#[test]
fn a_long_chain_of_values() {
    let chain = lines(50_000, |n| format!("%v{} = mul i32 %v{n}, %id", n + 1));
    let body = format!("%v0 = add i32 %id, 1\n{chain}store i32 %v50000, ptr addrspace(1) %out");
    assert!(translate(module("", &body)).unwrap().spirv.len() > 50_000);
}

#[test]
fn huge_objects() {
    let used = |ty: &str| {
        let body = "%p = getelementptr i8, ptr %a, i32 %id\nstore i8 1, ptr %p\n%v = load i8, ptr %a";
        module("", &format!("%a = alloca {ty}\n{body}\nstore i8 %v, ptr addrspace(1) %out"))
    };
    assert_refused(used("[4294967295 x i8]"), ErrorKind::Limit, "members in a global or a local variable");
    assert_refused(used("[4000000 x i8]"), ErrorKind::Limit, "4000000 bytes");
    assert_refused(used("<4294967295 x i8>"), ErrorKind::Limit, "elements in a vector");
}

#[test]
fn many_large_things_that_are_each_within_their_limit() {
    let table =
        |n| format!("@g{n} = addrspace(2) constant {{i32, [200000 x i32]}} {{i32 1, [200000 x i32] zeroinitializer}}");
    assert_refused(module(&lines(10_000, table), ""), ErrorKind::Limit, "the initialised globals");

    let steps = lines(10_000, |n| format!("%s{} = insertvalue [16000 x i32] %s{n}, i32 %id, {n}", n + 1));
    let body = format!(
        "%s0 = freeze [16000 x i32] zeroinitializer\n{steps}store [16000 x i32] %s10000, ptr addrspace(1) %out"
    );
    assert_refused(module("", &body), ErrorKind::Limit, "the budget");

    assert_refused(nest(10_000, Construct::If), ErrorKind::Limit, "blocks, by the budget");
}

#[test]
fn a_metallib_that_claims_four_billion_functions() {
    let mut library = b"MTLB".to_vec();
    library.extend([0; 12]);
    // The library's size, and then the offset and size of the list, of two sections of metadata and of the bitcode.
    for number in [96u64, 88, 0, 92, 0, 92, 0, 92, 4] {
        library.extend(number.to_le_bytes());
    }
    // The count of the list, and the bitcode.
    library.extend([0xff; 8]);
    assert_refused(library, ErrorKind::Limit, "functions in a file");
}

/// Packs values of the given widths, from the lowest bit of each byte, as LLVM's bitstream does.
fn bitstream(fields: &[(u64, usize)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut position = 0;
    for &(value, width) in fields {
        for bit in 0..width {
            bytes.resize(position / 8 + 1, 0);
            bytes[position / 8] |= (((value >> bit) & 1) as u8) << (position % 8);
            position += 1;
        }
    }
    bytes
}

#[test]
fn a_bitcode_record_that_claims_four_billion_operands() {
    // `ENTER_SUBBLOCK`, the module block, abbreviation ids of 3 bits, padding, and a length of three words.
    let block = [(1, 2), (8, 8), (3, 4), (0, 18), (3, 32)];
    // `UNABBREV_RECORD`, and a code.
    let record = [(3, 3), (1, 6)];
    // 2^32 - 1, in chunks of five bits that each say whether another follows.
    let count = [(0x3f, 6), (0x3f, 6), (0x3f, 6), (0x3f, 6), (0x3f, 6), (0x3f, 6), (3, 6)];
    let padding = [(0, 45)];
    let stream = bitstream(&[&block[..], &record, &count, &padding].concat());
    assert_refused([b"BC\xc0\xde", &stream[..]].concat(), ErrorKind::Limit, "operands in a bitcode record");
}

#[test]
fn a_function_constant_with_a_huge_index() {
    let with_index = |index: u32| {
        let name = format!("@c.MTL_FC_INIT_{index}_j");
        let global = format!(
            r#"{name} = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer""#
        );
        module(&global, &format!("%c = load i32, ptr addrspace(2) {name}\nstore i32 %c, ptr addrspace(1) %out"))
    };
    translate(with_index(65_535)).unwrap();
    assert_refused(with_index(65_536), ErrorKind::Limit, "function constant indices");
    assert_refused(with_index(u32::MAX), ErrorKind::Limit, "function constant indices");
}

#[test]
fn an_analysis_that_takes_too_long_gives_way_to_dynamic_pointers() {
    // Each round of the analysis takes the address one link further, since the links are copied from last to first.
    let links = 200;
    let cell = |n| format!("%c{n} = getelementptr ptr, ptr %cells, i32 {n}");
    let copy = |n| format!("%p{n} = load ptr, ptr %c{}\nstore ptr %p{n}, ptr %c{}", links - n - 1, links - n);
    let body = format!(
        "%cells = alloca [{} x ptr]\n{}store ptr %cells, ptr %c0\n{}\
         %at = getelementptr ptr, ptr %cells, i32 %id\n%p = load ptr, ptr %at\n\
         %x = load i32, ptr %p\nstore i32 %x, ptr addrspace(1) %out",
        links + 1,
        lines(links + 1, cell),
        lines(links, copy),
    );
    let library = Library::open(module("", &body)).unwrap();
    let mut options = Options::default();
    assert_eq!(library.translate("k", &options).unwrap().reflection.tier.pointers, Pointers::Static);
    options.budget = 20_000;
    let reflection = library.translate("k", &options).unwrap().reflection;
    assert_eq!(reflection.tier.pointers, Pointers::Dynamic);
    let mut rejections = reflection.rejections.iter();
    assert!(rejections.any(|rejection| rejection.axis == "pointers" && rejection.reason.contains("budget")));
}
