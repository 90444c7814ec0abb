; A vertex function with every key that its inputs and outputs may have.
%result = type <{ <4 x float>, float, [2 x float] }>

define %result @v(<4 x float> %place, i32 %id) {
  %number = uitofp i32 %id to float
  %a = insertvalue %result zeroinitializer, <4 x float> %place, 0
  %b = insertvalue %result %a, float %number, 1
  ret %result %b
}

!air.vertex = !{!0}
!0 = !{ptr @v, !{!1, !2, !3}, !{!4, !5}}
!1 = !{!"air.position", !"air.invariant"}
!2 = !{!"air.vertex_output", !"user(number)", !"air.arg_type_name", !"float"}
!3 = !{!"air.clip_distance", !"air.clip_distance_array_size", i32 2}
!4 = !{i32 0, !"air.vertex_input", !"air.location_index", i32 3, i32 1, !"generated(5placeDv4_f)"}
!5 = !{i32 1, !"air.vertex_id"}
