; An undefined half becomes zero in a phi, so that it cannot set the bits above its own.
; options: --local 64

define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  %first = icmp eq i32 %id, 0
  br i1 %first, label %read, label %join
read:
  %loaded = load half, ptr addrspace(1) %out
  br label %join
join:
  %half = phi half [ %loaded, %read ], [ undef, %entry ]
  %bits = bitcast half %half to i16
  %word = zext i16 %bits to i32
  store i32 %word, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
