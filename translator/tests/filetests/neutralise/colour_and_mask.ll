; While the constant is false, the colour is zero and the mask keeps every sample.

%Result = type <{ float, i32 }>
@on.given = internal addrspace(2) externally_initialized constant i8 undef, section "air.fc_initializer", align 1
@on = internal addrspace(2) global i8 0, align 1

define %Result @f() {
  ret %Result <{ float 0.5, i32 3 }>
}

define internal void @initialise() section "air.static_init" {
  %on = load i8, ptr addrspace(2) @on.given, align 1
  store i8 %on, ptr addrspace(2) @on, align 1
  ret void
}

!air.function_constants = !{!0}
!air.fragment = !{!4}
!0 = !{ptr addrspace(2) @on.given, !"bool", !"on", i32 0, i1 true}
!1 = !{ptr addrspace(2) @on, !"bool", !"on"}
!2 = !{!"air.function_constant", !1, !"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float"}
!3 = !{!"air.function_constant", !1, !"air.sample_mask", !"air.arg_type_name", !"uint"}
!4 = !{ptr @f, !{!2, !3}, !{}}
