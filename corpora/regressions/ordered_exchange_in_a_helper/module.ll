; Thread n counts its own word up n + 1 times, by a compare-exchange that is ordered only if it fails.
target triple = "air64_v29-apple-macosx27.0.0"

define internal void @count(ptr addrspace(1) %word) {
entry:
  %expected = alloca i32, align 4
  br label %try
try:
  %guess = phi i32 [ 0, %entry ], [ %seen, %try ]
  store i32 %guess, ptr %expected, align 4
  %more = add i32 %guess, 1
  %seen = call i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1) %word, ptr %expected, i32 %more, i32 0, i32 2, i32 2, i32 1, i1 false)
  %won = icmp eq i32 %seen, %guess
  br i1 %won, label %done, label %try
done:
  ret void
}

define void @ordered_exchange_in_a_helper(ptr addrspace(1) %counts, ptr addrspace(1) %out, i32 %id) {
entry:
  %own = getelementptr inbounds i32, ptr addrspace(1) %counts, i32 %id
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @count(ptr addrspace(1) %own)
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %id
  br i1 %again, label %loop, label %done
done:
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to, align 4
  ret void
}

declare i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1), ptr, i32, i32, i32, i32, i32, i1)

!air.kernel = !{!0}
!0 = !{ptr @ordered_exchange_in_a_helper, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"uint", !"air.arg_name", !"counts"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
