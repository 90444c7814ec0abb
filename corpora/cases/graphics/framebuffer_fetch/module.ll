; Fetches a target that it writes, and an integer one that it does not.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float> }>

define %Result @framebuffer_fetch(<4 x float> %old, i32 %other) {
  %number = sitofp i32 %other to float
  %colour = insertelement <4 x float> %old, float %number, i64 1
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  ret %Result %result0
}

!air.fragment = !{!5}
!0 = !{i32 0, !"air.render_target", i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"old"}
!1 = !{i32 1, !"air.render_target", i32 1, !"air.arg_type_name", !"int", !"air.arg_name", !"other"}
!2 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!3 = !{!2}
!4 = !{!0, !1}
!5 = !{ptr @framebuffer_fetch, !3, !4}
