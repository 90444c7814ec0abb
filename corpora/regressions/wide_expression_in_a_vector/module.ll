; A member of a constant vector is computed in 128 bits.
@s = addrspace(3) global [37 x i8] undef, align 1
define void @k(ptr addrspace(1) %a, ptr addrspace(1) %o, i32 %t) {
entry:
  store <2 x i32> <i32 trunc (i128 sub (i128 ptrtoint (ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i64 5) to i128), i128 ptrtoint (ptr addrspace(3) @s to i128)) to i32), i32 7>, ptr addrspace(1) %o, align 4
  ret void
}
!air.kernel = !{!0}
!0 = !{ptr @k, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 1, !"air.arg_type_align_size", i32 1, !"air.arg_type_name", !"uchar", !"air.arg_name", !"a"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 1, !"air.arg_type_align_size", i32 1, !"air.arg_type_name", !"uchar", !"air.arg_name", !"o"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"t"}
