; The first loop would never end in a lane without a thread, which loads a step of zero.
target triple = "air64_v26-apple-macosx14.0.0"

define void @spare_lanes_loop(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %step = load i32, ptr addrspace(1) %from, align 4
  br label %first

first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  %a = phi i32 [ 1, %entry ], [ %a.next, %first ]
  %a.square = mul i32 %a, %a
  %a.next = add i32 %a.square, %i
  %i.next = add i32 %i, %step
  %i.more = icmp ult i32 %i.next, 12
  br i1 %i.more, label %first, label %second

second:
  %j = phi i32 [ 0, %first ], [ %j.next, %second ]
  %b = phi i32 [ %a.next, %first ], [ %b.next, %second ]
  %b.square = mul i32 %b, %b
  %b.next = add i32 %b.square, %j
  %j.next = add i32 %j, %step
  %j.more = icmp ult i32 %j.next, 12
  br i1 %j.more, label %second, label %done

done:
  store i32 %b.next, ptr addrspace(1) %to, align 4
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @spare_lanes_loop, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
