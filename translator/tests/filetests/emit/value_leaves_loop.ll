; The loaded value is used after its loop, so it leaves in a variable.
; options: --local 64

define void @k(ptr addrspace(1) %out, i32 %id) {
  br label %loop
loop:
  %x = load volatile i32, ptr addrspace(1) %out
  %again = icmp ult i32 %x, %id
  br i1 %again, label %loop, label %done
done:
  store i32 %x, ptr addrspace(1) %out
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
