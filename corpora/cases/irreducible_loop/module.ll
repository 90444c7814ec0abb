; A loop of two blocks, which odd values enter at one and even values at the other.
target triple = "air64_v26-apple-macosx14.0.0"

define void @irreducible_loop(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  %is.odd = trunc i32 %x to i1
  br i1 %is.odd, label %double, label %increase

double:
  %a = phi i32 [ %x, %entry ], [ %increased, %increase ]
  %doubled = shl i32 %a, 1
  %a.small = icmp ult i32 %doubled, 100
  br i1 %a.small, label %increase, label %done

increase:
  %b = phi i32 [ %x, %entry ], [ %doubled, %double ]
  %increased = add i32 %b, 7
  %b.small = icmp ult i32 %increased, 100
  br i1 %b.small, label %double, label %done

done:
  %result = phi i32 [ %doubled, %double ], [ %increased, %increase ]
  store i32 %result, ptr addrspace(1) %to, align 4
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @irreducible_loop, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
