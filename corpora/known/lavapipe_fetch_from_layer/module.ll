; Two triangles in layer 1 each add the layer to the colour that they fetch.
target triple = "air64_v26-apple-macosx14.0.0"

define i32 @fetch_from_layer(i32 %old, i32 %layer) {
  %new = add i32 %old, %layer
  ret i32 %new
}

!air.fragment = !{!0}
!0 = !{ptr @fetch_from_layer, !{!1}, !{!2, !3}}
!1 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"uint"}
!2 = !{i32 0, !"air.render_target", i32 0, !"air.arg_type_name", !"uint"}
!3 = !{i32 1, !"air.render_target_array_index", !"air.arg_type_name", !"uint"}
