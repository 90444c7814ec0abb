; A helper returns the address of a global as a number, which is part of a constant.
target triple = "air64_v27-apple-macosx15.0.0"
@t = internal addrspace(2) constant [4 x i32] [i32 11,i32 22,i32 33,i32 44], align 4

define internal i64 @h() noinline {
  %n = extractvalue {ptr addrspace(2), i64} {ptr addrspace(2) null, i64 ptrtoint (ptr addrspace(2) @t to i64)}, 1
  ret i64 %n
}

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
entry:
  %n = call i64 @h()
  %p = inttoptr i64 %n to ptr addrspace(2)
  %r = load i32, ptr addrspace(2) %p, align 4
  %outp = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %outp, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4, !5}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1}
!4 = !{i32 3, !"air.buffer", !"air.location_index", i32 3, i32 1, !"air.read_write", !"air.address_space", i32 1}
!5 = !{i32 4, !"air.thread_position_in_grid"}
