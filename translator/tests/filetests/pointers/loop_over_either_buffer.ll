; Both ends of the range come from one pointer, so they are in the same buffer, whichever that is.

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
entry:
  %odd = trunc i32 %id to i1
  %start = select i1 %odd, ptr addrspace(1) %a, ptr addrspace(1) %b
  %end = getelementptr inbounds i32, ptr addrspace(1) %start, i32 %id
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %p.bits = ptrtoint ptr addrspace(1) %p to i32
  %end.bits = ptrtoint ptr addrspace(1) %end to i32
  %left = sub i32 %end.bits, %p.bits
  store i32 %left, ptr addrspace(1) %p, align 4
  %next = getelementptr inbounds i32, ptr addrspace(1) %p, i32 1
  %more = icmp ult ptr addrspace(1) %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
