; Attributes and outputs that function constants turn on, two of which share a name.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float>, float, float }>
@first.given = internal addrspace(2) externally_initialized constant i8 undef, section "air.fc_initializer", align 1
@first = internal addrspace(2) global i8 0, align 1
@second.given = internal addrspace(2) externally_initialized constant i8 undef, section "air.fc_initializer", align 1
@second = internal addrspace(2) global i8 0, align 1

define %Result @vertex_gates(<4 x float> %place, float %x, float %y) {
  %result0 = insertvalue %Result undef, <4 x float> %place, 0
  %result1 = insertvalue %Result %result0, float %x, 1
  %result2 = insertvalue %Result %result1, float %y, 2
  ret %Result %result2
}

define internal void @initialise() section "air.static_init" {
  %first = load i8, ptr addrspace(2) @first.given, align 1
  store i8 %first, ptr addrspace(2) @first, align 1
  %second = load i8, ptr addrspace(2) @second.given, align 1
  store i8 %second, ptr addrspace(2) @second, align 1
  ret void
}

!air.function_constants = !{!0, !2}
!air.vertex = !{!12}
!0 = !{ptr addrspace(2) @first.given, !"bool", !"first", i32 0, i1 true}
!1 = !{ptr addrspace(2) @first, !"bool", !"first"}
!2 = !{ptr addrspace(2) @second.given, !"bool", !"second", i32 1, i1 true}
!3 = !{ptr addrspace(2) @second, !"bool", !"second"}
!4 = !{i32 0, !"air.vertex_input", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"float4", !"air.arg_name", !"place"}
!5 = !{i32 1, !"air.function_constant", !1, !"air.vertex_input", !"air.location_index", i32 1, i32 1, !"air.arg_type_name", !"float", !"air.arg_name", !"x"}
!6 = !{i32 2, !"air.function_constant", !3, !"air.vertex_input", !"air.location_index", i32 2, i32 1, !"air.arg_type_name", !"float", !"air.arg_name", !"y"}
!7 = !{!"air.position", !"air.arg_type_name", !"float4", !"air.arg_name", !"place"}
!8 = !{!"air.function_constant", !1, !"air.vertex_output", !"user(value)", !"air.arg_type_name", !"float", !"air.arg_name", !"x"}
!9 = !{!"air.function_constant", !3, !"air.vertex_output", !"user(value)", !"air.arg_type_name", !"float", !"air.arg_name", !"y"}
!10 = !{!7, !8, !9}
!11 = !{!4, !5, !6}
!12 = !{ptr @vertex_gates, !10, !11}
