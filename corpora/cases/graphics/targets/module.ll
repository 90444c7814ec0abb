; Several targets of several classes with a gap between them, and a depth that is clamped.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x half>, i16, i16, float }>

define %Result @targets(<4 x float> %position) {
  %x = extractelement <4 x float> %position, i64 0
  %depth = fadd float %x, 0.25
  %narrow = fptrunc <4 x float> <float 1.0, float 0.0, float 2.0, float -1.0> to <4 x half>
  %column = fptosi float %x to i16
  %negative = sub i16 -3, %column
  %result0 = insertvalue %Result undef, <4 x half> %narrow, 0
  %result1 = insertvalue %Result %result0, i16 %negative, 1
  %result2 = insertvalue %Result %result1, i16 %column, 2
  %result3 = insertvalue %Result %result2, float %depth, 3
  ret %Result %result3
}

!air.fragment = !{!7}
!0 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!1 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"half4", !"air.arg_name", !"narrow"}
!2 = !{!"air.render_target", i32 2, i32 0, !"air.arg_type_name", !"short", !"air.arg_name", !"negative"}
!3 = !{!"air.render_target", i32 7, i32 0, !"air.arg_type_name", !"ushort", !"air.arg_name", !"column"}
!4 = !{!"air.depth", !"air.depth_qualifier", !"air.greater", !"air.arg_type_name", !"float", !"air.arg_name", !"depth"}
!5 = !{!1, !2, !3, !4}
!6 = !{!0}
!7 = !{ptr @targets, !5, !6}
