; Each pixel gets one colour.

define <4 x float> @known_good_fragment() {
  ret <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>
}

!air.fragment = !{!0}
!0 = !{ptr @known_good_fragment, !1, !3}
!1 = !{!2}
!2 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4"}
!3 = !{}
