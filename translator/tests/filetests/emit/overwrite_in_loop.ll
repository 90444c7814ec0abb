; A barrier orders the write of one iteration before that of the next, so the image is `Coherent`.
; options: --local 64

define void @k(ptr addrspace(1) %line, i32 %id) {
entry:
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @air.wg.barrier(i32 4, i32 1)
  %x = xor i32 %id, %trip
  call void @air.write_texture_1d.v4f32(ptr addrspace(1) %line, i32 %x, <4 x float> zeroinitializer, i32 0, i32 2)
  %next = add i32 %trip, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare void @air.wg.barrier(i32, i32)
declare void @air.write_texture_1d.v4f32(ptr addrspace(1), i32, <4 x float>, i32, i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.write", !"air.arg_type_name", !"texture1d<float, write>"}
!2 = !{i32 1, !"air.thread_index_in_threadgroup"}
