; The odd threads append their ids to a list. Its length is known, and its order is not.
target triple = "air64_v27-apple-macosx15.0.0"

define void @slots_from_a_counter(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %low = and i32 %id, 1
  %odd = icmp ne i32 %low, 0
  br i1 %odd, label %append, label %done
append:
  %slot = call i32 @air.atomic.global.add.u.i32(ptr addrspace(1) %in, i32 1, i32 0, i32 2, i1 true)
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %slot
  store i32 %id, ptr addrspace(1) %to, align 4
  br label %done
done:
  ret void
}

declare i32 @air.atomic.global.add.u.i32(ptr addrspace(1), i32, i32, i32, i1)

!air.kernel = !{!5}
!0 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!1 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!2 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
!3 = !{}
!4 = !{!0, !1, !2}
!5 = !{ptr @slots_from_a_counter, !3, !4}
