; A varying at each sample, and the id of the sample.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float> }>

define %Result @per_sample(<2 x float> %place, i32 %id) {
  %number = uitofp i32 %id to float
  %x = extractelement <2 x float> %place, i64 0
  %y = extractelement <2 x float> %place, i64 1
  %colour.0 = insertelement <4 x float> poison, float %x, i64 0
  %colour.1 = insertelement <4 x float> %colour.0, float %y, i64 1
  %colour.2 = insertelement <4 x float> %colour.1, float %number, i64 2
  %colour = insertelement <4 x float> %colour.2, float 1.0, i64 3
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  ret %Result %result0
}

!air.fragment = !{!5}
!0 = !{i32 0, !"air.fragment_input", !"user(place)", !"air.sample", !"air.perspective", !"air.arg_type_name", !"float2", !"air.arg_name", !"place"}
!1 = !{i32 1, !"air.sample_id", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
!2 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!3 = !{!2}
!4 = !{!0, !1}
!5 = !{ptr @per_sample, !3, !4}
