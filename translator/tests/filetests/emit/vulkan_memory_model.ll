; Under Vulkan's memory model each access names its scope instead.
; options: --local 64 --memory-model vulkan

@s = internal addrspace(3) global i32 undef

define void @k(ptr addrspace(1) %out, i32 %id) {
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %at
  store i32 1, ptr addrspace(3) @s
  call void @air.wg.barrier(i32 3, i32 1)
  %x = load i32, ptr addrspace(1) %out
  store i32 %x, ptr addrspace(1) %at
  ret void
}

declare void @air.wg.barrier(i32, i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
