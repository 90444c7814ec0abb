; Two sources for one target.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float>, <4 x float> }>

define %Result @dual_source(<4 x float> %colour) {
  %factor = fmul <4 x float> %colour, <float 2.0, float 2.0, float 2.0, float 2.0>
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  %result1 = insertvalue %Result %result0, <4 x float> %factor, 1
  ret %Result %result1
}

!air.fragment = !{!5}
!0 = !{i32 0, !"air.fragment_input", !"user(colour)", !"air.flat", !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!1 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!2 = !{!"air.render_target", i32 0, i32 1, !"air.arg_type_name", !"float4", !"air.arg_name", !"factor"}
!3 = !{!1, !2}
!4 = !{!0}
!5 = !{ptr @dual_source, !3, !4}
