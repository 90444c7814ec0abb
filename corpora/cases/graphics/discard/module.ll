; A discarded fragment leaves no colour and stores nothing, and still helps with derivatives.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ <4 x float> }>

define %Result @discard(<4 x float> %position, ptr addrspace(1) %marks) {
  %x = extractelement <4 x float> %position, i64 0
  %y = extractelement <4 x float> %position, i64 1
  %corner = fadd float %x, %y
  %first = fcmp olt float %corner, 1.5
  br i1 %first, label %drop, label %go_on
drop:
  call void @air.discard_fragment()
  br label %go_on
go_on:
  %area = fmul float %x, %y
  %across = call float @air.dfdx.f32(float %area)
  %down = call float @air.dfdy.f32(float %area)
  %width = call float @air.fwidth.f32(float %area)
  %row = fptoui float %y to i32
  %column = fptoui float %x to i32
  %mark = getelementptr inbounds [2 x i32], ptr addrspace(1) %marks, i32 %row, i32 %column
  store i32 1, ptr addrspace(1) %mark, align 4
  %colour.0 = insertelement <4 x float> poison, float %across, i64 0
  %colour.1 = insertelement <4 x float> %colour.0, float %down, i64 1
  %colour.2 = insertelement <4 x float> %colour.1, float %width, i64 2
  %colour = insertelement <4 x float> %colour.2, float 1.0, i64 3
  %result0 = insertvalue %Result undef, <4 x float> %colour, 0
  ret %Result %result0
}

declare void @air.discard_fragment()
declare float @air.dfdx.f32(float)
declare float @air.dfdy.f32(float)
declare float @air.fwidth.f32(float)

!air.fragment = !{!5}
!0 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!1 = !{i32 1, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"uint", !"air.arg_name", !"marks"}
!2 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4", !"air.arg_name", !"colour"}
!3 = !{!2}
!4 = !{!0, !1}
!5 = !{ptr @discard, !3, !4}
