; Constant addresses in two variables differ as integers too.
target triple = "air64_v26-apple-macosx14.0.0"

define void @addresses_of_two_variables(ptr addrspace(1) %out) {
  %x = alloca [8 x i32], align 4
  %y = alloca [8 x i32], align 4
  %in.x = getelementptr inbounds i32, ptr %x, i64 2
  %in.y = getelementptr inbounds i32, ptr %y, i64 6
  %a = ptrtoint ptr %in.x to i64
  %b = ptrtoint ptr %in.y to i64
  %same = icmp eq i64 %a, %b
  %result = select i1 %same, i32 11, i32 77
  store i32 %result, ptr addrspace(1) %out, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @addresses_of_two_variables, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write"}
