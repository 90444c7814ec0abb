//! A made-up address means something only to the module that made it, so none may be stored to a buffer.

use airlift::abi::{Pointers, Profile};
use airlift::{ErrorKind, Library, Options};

const BUFFER: &str = r#"!"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read""#;
const TEXTURE: &str = r#"!"air.texture", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"texture2d<float, read>""#;

/// A kernel with this body. It may use the buffer `%out`, `@table`, and `%in`, which has the role `input`.
fn kernel(input: &str, body: &str) -> String {
    format!(
        r#"@table = addrspace(2) constant [2 x i32] [i32 5, i32 6]
define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
{body}
ret void
}}
!air.kernel = !{{!0}}
!0 = !{{ptr @k, !{{}}, !{{!1, !2}}}}
!1 = !{{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}}
!2 = !{{i32 1, {input}}}
"#
    )
}

#[track_caller]
fn assert_refused_on_every_tier(input: &str, body: &str, words: &str) {
    let library = Library::open(kernel(input, body)).unwrap();
    for &choice in Pointers::ALL {
        let mut options = Options::default();
        options.tier.pointers = Some(choice);
        let error = library.translate("k", &options).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(words), "{choice:?}: {error}");
    }
}

/// Stores an integer that is the address of `pointer` or a number.
fn or_number(pointer: &str) -> String {
    format!(
        "%n = load i64, ptr addrspace(1) %out\n%c = trunc i64 %n to i1\n%address = ptrtoint {pointer} to i64\n\
         %either = select i1 %c, i64 %address, i64 %n\nstore i64 %either, ptr addrspace(1) %out"
    )
}

#[test]
fn a_texture_is_not_stored_to_a_buffer() {
    assert_refused_on_every_tier(TEXTURE, &or_number("ptr addrspace(1) %in"), "storing a texture");
    assert_refused_on_every_tier(TEXTURE, "store ptr addrspace(1) %in, ptr addrspace(1) %out", "storing a texture");
}

#[test]
fn the_address_of_a_table_is_not_stored_to_a_buffer() {
    let stored = "store ptr addrspace(2) @table, ptr addrspace(1) %out";
    let followed = "%p = load ptr addrspace(2), ptr addrspace(1) %out\n%x = load i32, ptr addrspace(2) %p\n\
                    %second = getelementptr i64, ptr addrspace(1) %out, i32 1\nstore i32 %x, ptr addrspace(1) %second";
    let chosen = "%loaded = load ptr addrspace(2), ptr addrspace(1) %in\n%c = load i1, ptr addrspace(2) %loaded\n\
                  %p = select i1 %c, ptr addrspace(2) @table, ptr addrspace(2) %loaded\n\
                  store ptr addrspace(2) %p, ptr addrspace(1) %out";
    let in_vector = "store <2 x i64> <i64 ptrtoint (ptr addrspace(2) @table to i64), i64 0>, ptr addrspace(1) %out";
    let or_number = &or_number("ptr addrspace(2) @table");
    for body in [stored, &format!("{stored}\n{followed}"), chosen, in_vector, or_number] {
        assert_refused_on_every_tier(BUFFER, body, "storing the address of a `constant` variable");
    }
}

#[test]
fn only_a_whole_made_up_address_is_compared_with_zero() {
    let mut options = Options::default();
    options.profile = Profile::named("minimal").unwrap();
    let compare = |ty: &str| {
        let body = format!(
            "%n = ptrtoint ptr addrspace(1) %in to {ty}\n%c = icmp eq {ty} %n, 0\nstore i1 %c, ptr addrspace(1) %out"
        );
        Library::open(kernel(BUFFER, &body)).unwrap().translate("k", &options)
    };
    compare("i64").unwrap();
    for ty in ["i16", "i32"] {
        let error = compare(ty).unwrap_err();
        assert!(error.to_string().contains("has no device addresses"), "{ty}: {error}");
    }
}
