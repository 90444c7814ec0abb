; The exits of an inner and an outer loop meet in one block, whose phi tells them apart.
target triple = "air64_v26-apple-macosx14.0.0"

define void @nested_loop_exits(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  br label %outer

outer:
  %i = phi i32 [ 1, %entry ], [ %i.next, %outer.latch ]
  %outer.sum = phi i32 [ 0, %entry ], [ %sum.next, %outer.latch ]
  br label %inner

inner:
  %j = phi i32 [ 1, %outer ], [ %j.next, %inner.latch ]
  %sum = phi i32 [ %outer.sum, %outer ], [ %sum.next, %inner.latch ]
  %product = mul i32 %i, %j
  %found = icmp eq i32 %product, %x
  br i1 %found, label %done, label %inner.latch

inner.latch:
  %sum.next = add i32 %sum, %product
  %j.next = add i32 %j, 1
  %more = icmp ule i32 %j.next, 5
  br i1 %more, label %inner, label %outer.latch

outer.latch:
  %i.next = add i32 %i, 1
  %again = icmp ule i32 %i.next, 4
  br i1 %again, label %outer, label %done

done:
  %total = phi i32 [ %sum, %inner ], [ %sum.next, %outer.latch ]
  %where = phi i32 [ %j, %inner ], [ 9, %outer.latch ]
  %scaled = mul i32 %total, 10
  %result = add i32 %scaled, %where
  store i32 %result, ptr addrspace(1) %to, align 4
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @nested_loop_exits, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
