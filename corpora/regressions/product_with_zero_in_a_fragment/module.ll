; lavapipe 22 takes a product with a zero that it can see for +0, whatever the sign of the other factor.
define <4 x float> @product_with_zero_in_a_fragment(ptr addrspace(1) %factors) {
  %x = load <4 x float>, ptr addrspace(1) %factors, align 16
  %product = fmul <4 x float> zeroinitializer, %x
  ret <4 x float> %product
}

!air.fragment = !{!0}
!0 = !{ptr @product_with_zero_in_a_fragment, !1, !2}
!1 = !{!3}
!2 = !{!4}
!3 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4"}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 16, !"air.arg_type_align_size", i32 16, !"air.arg_type_name", !"float4", !"air.arg_name", !"factors"}
