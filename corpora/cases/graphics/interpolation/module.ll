; Perspective, linear and flat varyings of a triangle whose corners have different w.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float>, <4 x float> }>

define %Result @interpolation(<4 x float> %position, float %perspective, float %linear, i32 %flat, half %narrow) {
  %c = sitofp i32 %flat to float
  %d = fpext half %narrow to float
  %colour.0 = insertelement <4 x float> poison, float %perspective, i64 0
  %colour.1 = insertelement <4 x float> %colour.0, float %linear, i64 1
  %colour.2 = insertelement <4 x float> %colour.1, float %c, i64 2
  %colour = insertelement <4 x float> %colour.2, float %d, i64 3
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  %result1 = insertvalue %Result %result0, <4 x float> %position, 1
  ret %Result %result1
}

!air.fragment = !{!9}
!0 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!1 = !{i32 1, !"air.fragment_input", !"user(perspective)", !"air.center", !"air.perspective", !"air.arg_type_name", !"float", !"air.arg_name", !"perspective"}
!2 = !{i32 2, !"air.fragment_input", !"user(linear)", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float", !"air.arg_name", !"linear"}
!3 = !{i32 3, !"air.fragment_input", !"user(flat)", !"air.flat", !"air.arg_type_name", !"int", !"air.arg_name", !"flat"}
!4 = !{i32 4, !"air.fragment_input", !"user(narrow)", !"air.center", !"air.perspective", !"air.arg_type_name", !"half", !"air.arg_name", !"narrow"}
!5 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!6 = !{!"air.render_target", i32 1, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!7 = !{!5, !6}
!8 = !{!0, !1, !2, !3, !4}
!9 = !{ptr @interpolation, !7, !8}
