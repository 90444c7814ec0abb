; A sum is tested by its signs, and a product by a division.

define void @k(ptr addrspace(1) %data) {
  %x = load i32, ptr addrspace(1) %data, align 16
  %sum = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %x, i32 1)
  store {i32, i1} %sum, ptr addrspace(1) %data, align 16
  %product = call {i32, i1} @llvm.umul.with.overflow.i32(i32 %x, i32 %x)
  store {i32, i1} %product, ptr addrspace(1) %data, align 16
  ret void
}

declare {i32, i1} @llvm.sadd.with.overflow.i32(i32, i32)
declare {i32, i1} @llvm.umul.with.overflow.i32(i32, i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
