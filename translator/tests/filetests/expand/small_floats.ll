; Each format is widened or narrowed only where the result needs it.

define void @k(ptr addrspace(1) %data) {
  %x = load i32, ptr addrspace(1) %data, align 16
  %separate = call <3 x half> @air.unpack.unorm.rg11b10f.v3f16(i32 %x)
  store <3 x half> %separate, ptr addrspace(1) %data, align 16
  %shared = call <3 x float> @air.unpack.unorm.rgb9e5.v3f32(i32 %x)
  store <3 x float> %shared, ptr addrspace(1) %data, align 16
  ret void
}

declare <3 x half> @air.unpack.unorm.rg11b10f.v3f16(i32)
declare <3 x float> @air.unpack.unorm.rgb9e5.v3f32(i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
