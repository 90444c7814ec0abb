; Every path through the inner loop breaks, so its back edge is never taken. The outer loop goes on.
target triple = "air64_v26-apple-macosx14.0.0"

define void @loop_always_breaks(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  br label %outer

outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %after ]
  %value = phi i32 [ %x, %entry ], [ %value.next, %after ]
  br label %inner

inner:
  %n = phi i32 [ %value, %outer ], [ %halved, %even ]
  %is.odd = trunc i32 %n to i1
  br i1 %is.odd, label %odd, label %even

odd:
  %tripled = mul i32 %n, 3
  %grown = add i32 %tripled, 1
  br label %after

even:
  %halved = lshr i32 %n, 1
  br i1 true, label %after, label %inner

after:
  %value.next = phi i32 [ %grown, %odd ], [ %halved, %even ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 3
  br i1 %more, label %outer, label %done

done:
  store i32 %value.next, ptr addrspace(1) %to, align 4
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @loop_always_breaks, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
