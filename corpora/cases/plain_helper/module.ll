; A helper that takes and returns plain values, and has a loop, is called twice.
target triple = "air64_v26-apple-macosx14.0.0"

define internal i32 @gcd(i32 %first, i32 %second) {
entry:
  br label %test

test:
  %a = phi i32 [ %first, %entry ], [ %b, %step ]
  %b = phi i32 [ %second, %entry ], [ %rest, %step ]
  %ended = icmp eq i32 %b, 0
  br i1 %ended, label %done, label %step

step:
  %rest = urem i32 %a, %b
  br label %test

done:
  ret i32 %a
}

define void @plain_helper(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  %high = call i32 @gcd(i32 %x, i32 360)
  %low = call i32 @gcd(i32 %id, i32 %x)
  %scaled = mul i32 %high, 1000
  %result = add i32 %scaled, %low
  store i32 %result, ptr addrspace(1) %to, align 4
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @plain_helper, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
