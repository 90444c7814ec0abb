; The coordinate within a point, from its top left.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <2 x float> }>

define %Result @point_coord(<2 x float> %place) {
  %result0 = insertvalue %Result undef, <2 x float> %place, 0
  ret %Result %result0
}

!air.fragment = !{!4}
!0 = !{i32 0, !"air.point_coord", !"air.arg_type_name", !"float2", !"air.arg_name", !"place"}
!1 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float2", !"air.arg_name", !"place"}
!2 = !{!1}
!3 = !{!0}
!4 = !{ptr @point_coord, !2, !3}
