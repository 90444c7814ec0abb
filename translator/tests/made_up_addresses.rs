//! A made-up address means something only to the module that made it, so none may be stored to a buffer.

use airlift::abi::Pointers;
use airlift::{ErrorKind, Library, Options};

/// A kernel with this body. It may use `%out`, a buffer, `%image`, a texture, and `@table`.
fn kernel(body: &str) -> String {
    format!(
        r#"@table = addrspace(2) constant [2 x i32] [i32 5, i32 6]
define void @k(ptr addrspace(1) %out, ptr addrspace(1) %image) {{
{body}
ret void
}}
!air.kernel = !{{!0}}
!0 = !{{ptr @k, !{{}}, !{{!1, !2}}}}
!1 = !{{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}}
!2 = !{{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"texture2d<float, read>"}}
"#
    )
}

#[track_caller]
fn assert_refused_on_every_tier(body: &str, words: &str) {
    let library = Library::open(kernel(body)).unwrap();
    for &choice in Pointers::ALL {
        let mut options = Options::default();
        options.tier.pointers = Some(choice);
        let error = library.translate("k", &options).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(words), "{choice:?}: {error}");
    }
}

#[test]
fn a_texture_is_not_stored_to_a_buffer() {
    assert_refused_on_every_tier("store ptr addrspace(1) %image, ptr addrspace(1) %out", "storing a texture");
}

#[test]
fn the_address_of_a_table_is_not_stored_to_a_buffer() {
    let stored = "store ptr addrspace(2) @table, ptr addrspace(1) %out";
    let followed = "%p = load ptr addrspace(2), ptr addrspace(1) %out\n%x = load i32, ptr addrspace(2) %p\n\
                    %second = getelementptr i64, ptr addrspace(1) %out, i32 1\nstore i32 %x, ptr addrspace(1) %second";
    for body in [stored.to_owned(), format!("{stored}\n{followed}")] {
        assert_refused_on_every_tier(&body, "storing the address of a `constant` variable");
    }
}
