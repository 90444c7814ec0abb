//! The modules that most tests give the command.

/// A kernel that stores function constant 3, a `uint2`, in buffer 5. Any byte of the name is allowed.
pub fn kernel(name: &str) -> String {
    let name: String = name.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    format!(
        r#"@pair.MTL_FC_INIT_3_Dv2_j = internal addrspace(2) externally_initialized constant <2 x i32> undef, section "air.fc_initializer"
define void @"{name}"(ptr addrspace(1) %out, i32 %id) {{
  %to = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %id
  %pair = load <2 x i32>, ptr addrspace(2) @pair.MTL_FC_INIT_3_Dv2_j
  store <2 x i32> %pair, ptr addrspace(1) %to
  ret void
}}
!air.kernel = !{{!0}}
!0 = !{{ptr @"{name}", !{{}}, !{{!1, !2}}}}
!1 = !{{i32 0, !"air.buffer", !"air.location_index", i32 5, i32 1, !"air.read_write", !"air.arg_type_size", i32 8, !"air.arg_type_name", !"uint2", !"air.arg_name", !"out"}}
!2 = !{{i32 1, !"air.thread_position_in_grid"}}
"#
    )
}

/// The same with a call that nothing can translate.
pub fn untranslatable(name: &str) -> String {
    kernel(name).replace("  ret void", "  call void @air.unheard_of()\n  ret void") + "declare void @air.unheard_of()\n"
}
