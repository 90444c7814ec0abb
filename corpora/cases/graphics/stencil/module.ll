; A stencil value as an output.

target triple = "air64_v26-apple-macosx14.0.0"

%Result = type <{ i32 }>

define %Result @stencil(i32 %value) {
  %result0 = insertvalue %Result undef, i32 %value, 0
  ret %Result %result0
}

!air.fragment = !{!4}
!0 = !{i32 0, !"air.fragment_input", !"user(value)", !"air.flat", !"air.arg_type_name", !"uint", !"air.arg_name", !"value"}
!1 = !{!"air.stencil", !"air.arg_type_name", !"uint", !"air.arg_name", !"value"}
!2 = !{!1}
!3 = !{!0}
!4 = !{ptr @stencil, !2, !3}
