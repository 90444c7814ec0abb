; Only the declaration whose answer is used gets a body.

define void @k(ptr addrspace(1) %data) {
  %x = load i32, ptr addrspace(1) %data, align 4
  %assumed = call i1 @air.is_uniform.i32(i32 %x)
  call void @llvm.assume(i1 %assumed)
  %pair = load <2 x half>, ptr addrspace(1) %data, align 4
  %used = call i1 @air.is_uniform.v2f16(<2 x half> %pair)
  store i1 %used, ptr addrspace(1) %data, align 4
  ret void
}

declare i1 @air.is_uniform.i32(i32)
declare i1 @air.is_uniform.v2f16(<2 x half>)
declare void @llvm.assume(i1)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
