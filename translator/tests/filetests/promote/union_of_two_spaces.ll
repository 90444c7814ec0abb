; A union of pointers into two address spaces passes through integers, which keep every bit.

@shared = internal addrspace(3) global i32 undef

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
entry:
  %union = alloca ptr, align 8
  %first = icmp eq i32 %id, 0
  store ptr addrspace(1) %a, ptr %union, align 8
  br i1 %first, label %device, label %other
other:
  store ptr addrspace(3) @shared, ptr %union, align 8
  %q = load ptr addrspace(3), ptr %union, align 8
  store i32 2, ptr addrspace(3) %q, align 4
  ret void
device:
  %p = load ptr addrspace(1), ptr %union, align 8
  store i32 1, ptr addrspace(1) %p, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
