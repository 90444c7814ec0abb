; Threads of several threadgroups add quarters to three cells, so that every order gives the same sums.
target triple = "air64_v26-apple-macosx14.0.0"

define void @float_atomics(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %from = getelementptr inbounds float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from, align 4
  %cell = urem i32 %id, 3
  %to = getelementptr inbounds float, ptr addrspace(1) %out, i32 %cell
  %old = call float @air.atomic.global.add.f32(ptr addrspace(1) %to, float %x, i32 0, i32 2, i1 true)
  ret void
}

declare float @air.atomic.global.add.f32(ptr addrspace(1), float, i32, i32, i1)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @float_atomics, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
