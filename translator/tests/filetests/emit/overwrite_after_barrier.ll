; Nothing reads the buffer, but the barrier orders two writes. So it names buffers, and this one is `Coherent`.
; options: --local 64

define void @k(ptr addrspace(1) %out, i32 %id) {
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 0, ptr addrspace(1) %own
  call void @air.wg.barrier(i32 1, i32 1)
  %mirrored = sub i32 63, %id
  %other = getelementptr i32, ptr addrspace(1) %out, i32 %mirrored
  store i32 %id, ptr addrspace(1) %other
  ret void
}

declare void @air.wg.barrier(i32, i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
