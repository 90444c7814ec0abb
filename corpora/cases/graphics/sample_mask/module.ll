; A sample mask as an output.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float>, i32 }>

define %Result @sample_mask(i32 %mask) {
  %colour = freeze <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  %result1 = insertvalue %Result %result0, i32 %mask, 1
  ret %Result %result1
}

!air.fragment = !{!5}
!0 = !{i32 0, !"air.fragment_input", !"user(mask)", !"air.flat", !"air.arg_type_name", !"uint", !"air.arg_name", !"mask"}
!1 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!2 = !{!"air.sample_mask", !"air.arg_type_name", !"uint", !"air.arg_name", !"mask"}
!3 = !{!1, !2}
!4 = !{!0}
!5 = !{ptr @sample_mask, !3, !4}
