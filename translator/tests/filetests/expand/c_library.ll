; These become Metal's functions, or arithmetic on an address.

define void @k(ptr addrspace(1) %data) {
  %aligned = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %data, i64 -4)
  %x = load float, ptr addrspace(1) %aligned
  %parts = call { float, i16 } @llvm.frexp.f32.i16(float %x)
  %fraction = extractvalue { float, i16 } %parts, 0
  %whole = call i64 @llvm.lround.i64.f32(float %fraction)
  store i64 %whole, ptr addrspace(1) %data
  ret void
}

declare ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1), i64)
declare { float, i16 } @llvm.frexp.f32.i16(float)
declare i64 @llvm.lround.i64.f32(float)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
