; `front_facing` as a uint, and the other built-ins of a primitive.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float> }>

define %Result @front_facing_integer(i32 %front, i16 %layer, i32 %viewport) {
  %a = uitofp i32 %front to float
  %c = uitofp i16 %layer to float
  %d = uitofp i32 %viewport to float
  %colour.0 = insertelement <4 x float> poison, float %a, i64 0
  %colour.1 = insertelement <4 x float> %colour.0, float 4.0, i64 1
  %colour.2 = insertelement <4 x float> %colour.1, float %c, i64 2
  %colour = insertelement <4 x float> %colour.2, float %d, i64 3
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  ret %Result %result0
}

!air.fragment = !{!6}
!0 = !{i32 0, !"air.front_facing", !"air.arg_type_name", !"uint", !"air.arg_name", !"front"}
!1 = !{i32 1, !"air.render_target_array_index", !"air.arg_type_name", !"ushort", !"air.arg_name", !"layer"}
!2 = !{i32 2, !"air.viewport_array_index", !"air.arg_type_name", !"uint", !"air.arg_name", !"viewport"}
!3 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!4 = !{!3}
!5 = !{!0, !1, !2}
!6 = !{ptr @front_facing_integer, !4, !5}
