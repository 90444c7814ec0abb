; Thread n adds 1 to a float n + 1 times, with acquire and release.
target triple = "air64_v29-apple-macosx27.0.0"

define void @ordered_float_atomic_in_a_loop(ptr addrspace(1) %sum, ptr addrspace(1) %out, i32 %id) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = call float @air.atomic.global.add.f32(ptr addrspace(1) %sum, float 1.0, i32 4, i32 2, i32 1, i1 false)
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %id
  br i1 %again, label %loop, label %done
done:
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %to, align 4
  ret void
}

declare float @air.atomic.global.add.f32(ptr addrspace(1), float, i32, i32, i32, i1)

!air.kernel = !{!0}
!0 = !{ptr @ordered_float_atomic_in_a_loop, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"uint", !"air.arg_name", !"sum"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
