; A body works on whole vectors, but for that of a reduction.

define void @k(ptr addrspace(1) %data) {
  %x = load <2 x i16>, ptr addrspace(1) %data, align 16
  %order = call <2 x i8> @llvm.ucmp.v2i8.v2i16(<2 x i16> %x, <2 x i16> zeroinitializer)
  store <2 x i8> %order, ptr addrspace(1) %data, align 16
  %shifted = call <2 x i16> @llvm.sshl.sat.v2i16(<2 x i16> %x, <2 x i16> %x)
  store <2 x i16> %shifted, ptr addrspace(1) %data, align 16
  %least = call i16 @llvm.vector.reduce.smin.v2i16(<2 x i16> %x)
  store i16 %least, ptr addrspace(1) %data, align 16
  ret void
}

declare <2 x i8> @llvm.ucmp.v2i8.v2i16(<2 x i16>, <2 x i16>)
declare <2 x i16> @llvm.sshl.sat.v2i16(<2 x i16>, <2 x i16>)
declare i16 @llvm.vector.reduce.smin.v2i16(<2 x i16>)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
