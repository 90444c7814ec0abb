; Each triangle appends a digit to the number that it fetches: its own flat varying. A second target gets its id.
target triple = "air64_v26-apple-macosx14.0.0"

define <{ i32, i32 }> @overlapping_triangles(i32 %old, i32 %digit, i32 %primitive) {
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  %first = insertvalue <{ i32, i32 }> undef, i32 %new, 0
  %both = insertvalue <{ i32, i32 }> %first, i32 %primitive, 1
  ret <{ i32, i32 }> %both
}

!air.fragment = !{!0}
!0 = !{ptr @overlapping_triangles, !{!1, !2}, !{!3, !4, !5}}
!1 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"uint"}
!2 = !{!"air.render_target", i32 1, i32 0, !"air.arg_type_name", !"uint"}
!3 = !{i32 0, !"air.render_target", i32 0, !"air.arg_type_name", !"uint"}
!4 = !{i32 1, !"air.fragment_input", !"user(digit)", !"air.flat", !"air.arg_type_name", !"uint"}
!5 = !{i32 2, !"air.primitive_id", !"air.arg_type_name", !"uint"}
