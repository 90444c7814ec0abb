; A shuffled value leaves a loop that holds a barrier, and divides after it.
target triple = "air64_v26-apple-macosx14.0.0"

define void @shuffle_leaves_loop(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds float, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds float, ptr addrspace(1) %out, i32 %id
  %x = load float, ptr addrspace(1) %from, align 4
  br label %outer

outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %sum.next, %latch ]
  call void @air.wg.barrier(i32 2, i32 1)
  br label %inner

inner:
  %first = phi i1 [ true, %outer ], [ false, %inner ]
  %part = phi float [ %sum, %outer ], [ %sum.next, %inner ]
  %sum.next = fadd float %part, %x
  br i1 %first, label %inner, label %latch

latch:
  %other = call float @air.simd_shuffle_xor.f32(float %x, i16 1)
  %i.next = add i32 %i, 1
  %last = icmp eq i32 %i.next, 2
  br i1 %last, label %done, label %outer

done:
  %result = fdiv float %sum.next, %other
  store float %result, ptr addrspace(1) %to, align 4
  ret void
}

declare void @air.wg.barrier(i32, i32)
declare float @air.simd_shuffle_xor.f32(float, i16)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @shuffle_leaves_loop, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
