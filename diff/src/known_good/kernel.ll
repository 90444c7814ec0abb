; Each thread squares its own word.

define void @known_good_kernel(ptr addrspace(1) %words, i32 %thread) {
  %place = getelementptr i32, ptr addrspace(1) %words, i32 %thread
  %word = load i32, ptr addrspace(1) %place, align 4
  %square = mul i32 %word, %word
  store i32 %square, ptr addrspace(1) %place, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @known_good_kernel, !1, !2}
!1 = !{}
!2 = !{!3, !4}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"words"}
!4 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"thread"}
