; lavapipe 22.3 interpolates a sample_perspective varying wrongly where the corners differ in w
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64-apple-macosx14.0.0"

define <{ <4 x float>, <4 x float> }> @sample_perspective(<4 x float> %0) {
  %2 = insertvalue <{ <4 x float>, <4 x float> }> undef, <4 x float> %0, 0
  ret <{ <4 x float>, <4 x float> }> %2
}

!air.fragment = !{!0}

!0 = !{ptr @sample_perspective, !1, !2}
!1 = !{!3, !4}
!2 = !{!5}
!3 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4"}
!4 = !{!"air.render_target", i32 1, i32 0, !"air.arg_type_name", !"float4"}
!5 = !{i32 0, !"air.fragment_input", !"user(f)", !"air.sample", !"air.perspective", !"air.arg_type_name", !"float4"}
