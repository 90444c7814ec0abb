; Two stores merge downwards and two loads upwards, and the last load reads what the first store wrote.
target triple = "air64_v26-apple-macosx14.0.0"

define void @load_after_merged_store(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %start = load i32, ptr addrspace(1) %from, align 4
  %at0 = getelementptr i16, ptr addrspace(1) %out, i32 %start
  %at1 = getelementptr i16, ptr addrspace(1) %at0, i32 1
  %at2 = getelementptr i16, ptr addrspace(1) %at0, i32 2
  %at3 = getelementptr i16, ptr addrspace(1) %at0, i32 3
  %short = trunc i32 %id to i16
  %new = add i16 %short, 1000
  store i16 %new, ptr addrspace(1) %at1, align 2
  %first = load i16, ptr addrspace(1) %at0, align 2
  store i16 7, ptr addrspace(1) %at2, align 2
  %second = load i16, ptr addrspace(1) %at1, align 2
  %sum = add i16 %first, %second
  store i16 %sum, ptr addrspace(1) %at3, align 2
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @load_after_merged_store, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
