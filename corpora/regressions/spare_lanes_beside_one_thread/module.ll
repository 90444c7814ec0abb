; By device address, the spare lanes beside a single thread load a count of 0, and would loop 2^32 - 1 times.
target triple = "air64_v27-apple-macosx15.0.0"
declare void @llvm.memset.p0.i64(ptr,i8,i64,i1)

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
entry:
  %s = alloca [96 x i8], align 16
  %y = load i32, ptr addrspace(1) %a
  %len = add i32 %y, -1
  %l64 = zext i32 %len to i64
  call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 %l64, i1 false)
  %a1 = getelementptr inbounds i32, ptr addrspace(1) %a, i32 1
  %z = load i32, ptr addrspace(1) %a1
  %z64 = zext i32 %z to i64
  %s8 = getelementptr inbounds i8, ptr %s, i32 2
  call void @llvm.memset.p0.i64(ptr %s8, i8 7, i64 %z64, i1 false)
  %r = load i32, ptr %s
  %outp = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %outp, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4, !5}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1}
!4 = !{i32 3, !"air.buffer", !"air.location_index", i32 3, i32 1, !"air.read_write", !"air.address_space", i32 1}
!5 = !{i32 4, !"air.thread_position_in_grid"}
