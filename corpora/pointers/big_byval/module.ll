target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

%struct.S = type { [5000 x i32] }

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local void @k(ptr addrspace(1) nocapture noundef readonly %0, ptr addrspace(1) nocapture noundef %1, i32 noundef %2) local_unnamed_addr #0 {
  %4 = alloca %struct.S, align 4
  %5 = shl i32 %2, 4
  %6 = zext i32 %5 to i64
  %7 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %6
  %8 = shl i32 %2, 5
  %9 = zext i32 %8 to i64
  %10 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %9
  %11 = load i32, ptr addrspace(1) %7, align 4
  %12 = getelementptr inbounds i8, ptr addrspace(1) %7, i64 4
  %13 = load i32, ptr addrspace(1) %12, align 4
  %14 = getelementptr inbounds i8, ptr addrspace(1) %7, i64 8
  %15 = load i32, ptr addrspace(1) %14, align 4
  call void @llvm.lifetime.start.p0(i64 20000, ptr nonnull %4) #4
  %16 = getelementptr inbounds i8, ptr %4, i64 8
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(20000) %16, i8 0, i64 19992, i1 false)
  store i32 1, ptr %4, align 4
  %17 = getelementptr inbounds i8, ptr %4, i64 4
  store i32 2, ptr %17, align 4
  %18 = urem i32 %11, 5000
  %19 = zext nneg i32 %18 to i64
  %20 = getelementptr inbounds [5000 x i32], ptr %4, i64 0, i64 %19
  store i32 %13, ptr %20, align 4
  %21 = load i32, ptr addrspace(1) %10, align 4
  %22 = mul i32 %21, 31
  %23 = tail call i32 @f(ptr noundef nonnull byval(%struct.S) align 4 %4, i32 noundef %11)
  %24 = add i32 %22, %23
  store i32 %24, ptr addrspace(1) %10, align 4
  %25 = getelementptr inbounds i8, ptr addrspace(1) %10, i64 4
  %26 = load i32, ptr addrspace(1) %25, align 4
  %27 = mul i32 %26, 31
  %28 = tail call i32 @f(ptr noundef nonnull byval(%struct.S) align 4 %4, i32 noundef %15)
  %29 = add i32 %27, %28
  store i32 %29, ptr addrspace(1) %25, align 4
  call void @llvm.lifetime.end.p0(i64 20000, ptr nonnull %4) #4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr nocapture writeonly, i8, i64, i1 immarg) #2

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define internal i32 @f(ptr nocapture noundef byval(%struct.S) align 4 %0, i32 noundef %1) unnamed_addr #3 {
  %3 = urem i32 %1, 5000
  %4 = zext nneg i32 %3 to i64
  %5 = getelementptr inbounds [5000 x i32], ptr %0, i64 0, i64 %4
  %6 = load i32, ptr %5, align 4
  %7 = add i32 %6, 1
  store i32 %7, ptr %5, align 4
  %8 = getelementptr inbounds i8, ptr %0, i64 4
  %9 = load i32, ptr %8, align 4
  %10 = add i32 %9, %7
  ret i32 %10
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}

!air.version = !{!90000}
!air.kernel = !{!90001}
!90000 = !{i32 2, i32 6, i32 0}
!90001 = !{ptr @k, !90002, !90003}
!90002 = !{}
!90003 = !{!90004, !90005, !90006}
!90004 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!90005 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!90006 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
