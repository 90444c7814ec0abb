; Every built-in of a vertex function, and attributes that are signed and narrow.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float>, <4 x i32>, <2 x i16>, float, [2 x float], i16, i32 }>

define %Result @vertex_builtins(i32 %vertex_id, i32 %instance_id, i32 %base_vertex, i32 %base_instance, <4 x float> %place, <2 x i16> %signed, half %narrow) {
  %ids0 = insertelement <4 x i32> poison, i32 %vertex_id, i64 0
  %ids1 = insertelement <4 x i32> %ids0, i32 %instance_id, i64 1
  %ids2 = insertelement <4 x i32> %ids1, i32 %base_vertex, i64 2
  %ids = insertelement <4 x i32> %ids2, i32 %base_instance, i64 3
  %size = fpext half %narrow to float
  %behind = fneg float %size
  %clip0 = insertvalue [2 x float] undef, float %size, 0
  %clip = insertvalue [2 x float] %clip0, float %behind, 1
  %layer = trunc i32 %vertex_id to i16
  %viewport = sub i32 %instance_id, %base_instance
  %result0 = insertvalue %Result undef, <4 x float> %place, 0
  %result1 = insertvalue %Result %result0, <4 x i32> %ids, 1
  %result2 = insertvalue %Result %result1, <2 x i16> %signed, 2
  %result3 = insertvalue %Result %result2, float %size, 3
  %result4 = insertvalue %Result %result3, [2 x float] %clip, 4
  %result5 = insertvalue %Result %result4, i16 %layer, 5
  %result6 = insertvalue %Result %result5, i32 %viewport, 6
  ret %Result %result6
}

!air.vertex = !{!16}
!0 = !{i32 0, !"air.vertex_id", !"air.arg_type_name", !"uint", !"air.arg_name", !"vertex_id"}
!1 = !{i32 1, !"air.instance_id", !"air.arg_type_name", !"uint", !"air.arg_name", !"instance_id"}
!2 = !{i32 2, !"air.base_vertex", !"air.arg_type_name", !"uint", !"air.arg_name", !"base_vertex"}
!3 = !{i32 3, !"air.base_instance", !"air.arg_type_name", !"uint", !"air.arg_name", !"base_instance"}
!4 = !{i32 4, !"air.vertex_input", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"float4", !"air.arg_name", !"place"}
!5 = !{i32 5, !"air.vertex_input", !"air.location_index", i32 3, i32 1, !"air.arg_type_name", !"short2", !"air.arg_name", !"signed"}
!6 = !{i32 6, !"air.vertex_input", !"air.location_index", i32 7, i32 1, !"air.arg_type_name", !"half", !"air.arg_name", !"narrow"}
!7 = !{!"air.position", !"air.invariant", !"air.arg_type_name", !"float4", !"air.arg_name", !"place"}
!8 = !{!"air.vertex_output", !"user(ids)", !"air.arg_type_name", !"uint4", !"air.arg_name", !"ids"}
!9 = !{!"air.vertex_output", !"user(signed)", !"air.arg_type_name", !"short2", !"air.arg_name", !"signed"}
!10 = !{!"air.point_size", !"air.arg_type_name", !"float", !"air.arg_name", !"size"}
!11 = !{!"air.clip_distance", !"air.clip_distance_array_size", i32 2, !"air.arg_type_name", !"float", !"air.arg_name", !"clip"}
!12 = !{!"air.render_target_array_index", !"air.arg_type_name", !"ushort", !"air.arg_name", !"layer"}
!13 = !{!"air.viewport_array_index", !"air.arg_type_name", !"uint", !"air.arg_name", !"viewport"}
!14 = !{!7, !8, !9, !10, !11, !12, !13}
!15 = !{!0, !1, !2, !3, !4, !5, !6}
!16 = !{ptr @vertex_builtins, !14, !15}
