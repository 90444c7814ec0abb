; The minimum that propagates NaN, an ordered sum and the class test.

define void @k(ptr addrspace(1) %data) {
  %x = load half, ptr addrspace(1) %data, align 16
  %pair = load <2 x half>, ptr addrspace(1) %data, align 16
  %least = call half @llvm.minimum.f16(half %x, half 1.0)
  store half %least, ptr addrspace(1) %data, align 16
  %sum = call half @llvm.vector.reduce.fadd.v2f16(half %x, <2 x half> %pair)
  store half %sum, ptr addrspace(1) %data, align 16
  %nan = call i1 @llvm.is.fpclass.f16(half %x, i32 3)
  store i1 %nan, ptr addrspace(1) %data, align 16
  ret void
}

declare half @llvm.minimum.f16(half, half)
declare half @llvm.vector.reduce.fadd.v2f16(half, <2 x half>)
declare i1 @llvm.is.fpclass.f16(half, i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
