//! Builds LLVM text for the tests of limits, both of the library and of the command.

/// A module whose kernel `k` has this body. It may use `%out`, a buffer, and `%id`.
pub fn module(definitions: &str, body: &str) -> String {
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

/// A line for each number below `count`.
pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}
