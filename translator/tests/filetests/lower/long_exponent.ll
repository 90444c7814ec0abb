; An exponent of 64 bits is held to the range of a word, and not cut.

define void @k(ptr addrspace(1) %data) {
  %exponent = load i64, ptr addrspace(1) %data
  %power = call half @llvm.ldexp.f16.i64(half 1.0, i64 %exponent)
  store half %power, ptr addrspace(1) %data
  ret void
}

declare half @llvm.ldexp.f16.i64(half, i64)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
