target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define dso_local void @k(ptr addrspace(1) noundef %0, ptr addrspace(1) nocapture noundef %1, i32 noundef %2) local_unnamed_addr #0 {
  %4 = shl i32 %2, 4
  %5 = zext i32 %4 to i64
  %6 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %5
  %7 = shl i32 %2, 5
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %8
  %10 = load i32, ptr addrspace(1) %6, align 4
  %11 = getelementptr inbounds i8, ptr addrspace(1) %6, i64 4
  %12 = load i32, ptr addrspace(1) %11, align 4
  %13 = load i32, ptr addrspace(1) %9, align 4
  %14 = mul i32 %13, 31
  %15 = and i32 %10, 1
  %16 = icmp eq i32 %15, 0
  %17 = select i1 %16, i32 3, i32 2147483647
  %18 = zext nneg i32 %17 to i64
  %19 = getelementptr inbounds i32, ptr addrspace(1) %6, i64 %18
  %20 = tail call i32 @len(ptr addrspace(1) noundef %6, ptr addrspace(1) noundef %19)
  %21 = add i32 %14, %20
  store i32 %21, ptr addrspace(1) %9, align 4
  %22 = getelementptr inbounds i8, ptr addrspace(1) %9, i64 4
  %23 = load i32, ptr addrspace(1) %22, align 4
  %24 = mul i32 %23, 31
  %25 = and i32 %12, 1
  %26 = icmp eq i32 %25, 0
  %27 = select i1 %26, i32 2, i32 -1
  %28 = zext i32 %27 to i64
  %29 = getelementptr inbounds i32, ptr addrspace(1) %6, i64 %28
  %30 = tail call i32 @len(ptr addrspace(1) noundef %6, ptr addrspace(1) noundef %29)
  %31 = add i32 %24, %30
  store i32 %31, ptr addrspace(1) %22, align 4
  ret void
}

; Function Attrs: nofree noinline norecurse nosync nounwind memory(none)
define internal i32 @len(ptr addrspace(1) noundef readnone %0, ptr addrspace(1) noundef readnone %1) unnamed_addr #1 {
  %3 = icmp ult ptr addrspace(1) %0, %1
  br i1 %3, label %4, label %12

4:                                                ; preds = %2, %4
  %5 = phi i32 [ %7, %4 ], [ 0, %2 ]
  %6 = phi ptr addrspace(1) [ %8, %4 ], [ %0, %2 ]
  %7 = add nuw nsw i32 %5, 1
  %8 = getelementptr inbounds i8, ptr addrspace(1) %6, i64 4
  %9 = icmp ult ptr addrspace(1) %8, %1
  %10 = icmp ult i32 %5, 4
  %11 = select i1 %9, i1 %10, i1 false
  br i1 %11, label %4, label %12, !llvm.loop !3

12:                                               ; preds = %4, %2
  %13 = phi i32 [ 0, %2 ], [ %7, %4 ]
  ret i32 %13
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { nofree noinline norecurse nosync nounwind memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.mustprogress"}

!air.version = !{!90000}
!air.kernel = !{!90001}
!90000 = !{i32 2, i32 6, i32 0}
!90001 = !{ptr @k, !90002, !90003}
!90002 = !{}
!90003 = !{!90004, !90005, !90006}
!90004 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!90005 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!90006 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
