; With early tests, a fragment writes its depth before it is discarded.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ float }>

define %Result @early_tests(<4 x float> %position, ptr addrspace(1) %marks) {
  %x = extractelement <4 x float> %position, i64 0
  %y = extractelement <4 x float> %position, i64 1
  %corner = fadd float %x, %y
  %first = fcmp olt float %corner, 1.5
  br i1 %first, label %drop, label %go_on
drop:
  call void @air.discard_fragment()
  br label %go_on
go_on:
  %result0 = insertvalue %Result undef, float %x, 0
  ret %Result %result0
}

declare void @air.discard_fragment()

!air.fragment = !{!5}
!0 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!1 = !{i32 1, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"uint", !"air.arg_name", !"marks"}
!2 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float", !"air.arg_name", !"x"}
!3 = !{!2}
!4 = !{!0, !1}
!5 = !{ptr @early_tests, !3, !4, !"early_fragment_tests"}
