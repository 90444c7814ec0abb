; A depth, a sample mask and colours that function constants turn on.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ float, float, float, i32 }>
@first.given = internal addrspace(2) externally_initialized constant i8 undef, section "air.fc_initializer", align 1
@first = internal addrspace(2) global i8 0, align 1
@second.given = internal addrspace(2) externally_initialized constant i8 undef, section "air.fc_initializer", align 1
@second = internal addrspace(2) global i8 0, align 1
@never = internal addrspace(2) global i8 0, align 1

define %Result @fragment_gates() {
  %one = freeze float 1.0
  %two = freeze float 2.0
  %depth = freeze float 0.125
  %mask = freeze i32 0
  %result0 = insertvalue %Result undef, float %one, 0
  %result1 = insertvalue %Result %result0, float %two, 1
  %result2 = insertvalue %Result %result1, float %depth, 2
  %result3 = insertvalue %Result %result2, i32 %mask, 3
  ret %Result %result3
}

define internal void @initialise() section "air.static_init" {
  %first = load i8, ptr addrspace(2) @first.given, align 1
  store i8 %first, ptr addrspace(2) @first, align 1
  %second = load i8, ptr addrspace(2) @second.given, align 1
  store i8 %second, ptr addrspace(2) @second, align 1
  %never = and i8 %first, %second
  store i8 %never, ptr addrspace(2) @never, align 1
  ret void
}

!air.function_constants = !{!0, !2}
!air.fragment = !{!11}
!0 = !{ptr addrspace(2) @first.given, !"bool", !"first", i32 0, i1 true}
!1 = !{ptr addrspace(2) @first, !"bool", !"first"}
!2 = !{ptr addrspace(2) @second.given, !"bool", !"second", i32 1, i1 true}
!3 = !{ptr addrspace(2) @second, !"bool", !"second"}
!4 = !{!"air.function_constant", !1, !"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float", !"air.arg_name", !"one"}
!5 = !{!"air.function_constant", !3, !"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float", !"air.arg_name", !"two"}
!6 = !{!"air.function_constant", !3, !"air.depth", !"air.depth_qualifier", !"air.any", !"air.arg_type_name", !"float", !"air.arg_name", !"depth"}
!7 = !{ptr addrspace(2) @never, !"bool", !"never"}
!8 = !{!"air.function_constant", !7, !"air.sample_mask", !"air.arg_type_name", !"uint", !"air.arg_name", !"mask"}
!9 = !{!4, !5, !6, !8}
!10 = !{}
!11 = !{ptr @fragment_gates, !9, !10}
