; Centroid and centre varyings, and the sample mask, where an edge cuts pixels.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float>, <4 x float> }>

define %Result @centroid(<2 x float> %centroid, <2 x float> %centre, i32 %mask) {
  %colour = shufflevector <2 x float> %centroid, <2 x float> %centre, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %masks = insertelement <4 x i32> zeroinitializer, i32 %mask, i64 0
  %bits = uitofp <4 x i32> %masks to <4 x float>
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  %result1 = insertvalue %Result %result0, <4 x float> %bits, 1
  ret %Result %result1
}

!air.fragment = !{!7}
!0 = !{i32 0, !"air.fragment_input", !"user(centroid)", !"air.centroid", !"air.no_perspective", !"air.arg_type_name", !"float2", !"air.arg_name", !"centroid"}
!1 = !{i32 1, !"air.fragment_input", !"user(centre)", !"air.center", !"air.perspective", !"air.arg_type_name", !"float2", !"air.arg_name", !"centre"}
!2 = !{i32 2, !"air.sample_mask_in", !"air.arg_type_name", !"uint", !"air.arg_name", !"mask"}
!3 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!4 = !{!"air.render_target", i32 1, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"bits"}
!5 = !{!3, !4}
!6 = !{!0, !1, !2}
!7 = !{ptr @centroid, !5, !6}
