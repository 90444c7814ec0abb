target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

%struct.V = type { i32, %union.anon }
%union.anon = type { ptr addrspace(1) }

; Function Attrs: nofree norecurse nosync nounwind memory(read, argmem: readwrite, inaccessiblemem: none)
define dso_local void @k(ptr addrspace(1) noundef %0, ptr addrspace(1) nocapture noundef %1, i32 noundef %2) local_unnamed_addr #0 {
  %4 = alloca [4 x %struct.V], align 16
  %5 = alloca %struct.V, align 8
  %6 = shl i32 %2, 4
  %7 = zext i32 %6 to i64
  %8 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %7
  %9 = shl i32 %2, 5
  %10 = zext i32 %9 to i64
  %11 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %10
  %12 = load i32, ptr addrspace(1) %8, align 4
  %13 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 4
  %14 = load i32, ptr addrspace(1) %13, align 4
  %15 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 12
  %16 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 16
  %17 = load i32, ptr addrspace(1) %16, align 4
  %18 = zext i32 %17 to i64
  %19 = shl nuw i64 %18, 32
  %20 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 20
  %21 = load i32, ptr addrspace(1) %20, align 4
  %22 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 24
  %23 = load i32, ptr addrspace(1) %22, align 4
  %24 = zext i32 %23 to i64
  %25 = shl nuw i64 %24, 32
  %26 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 28
  %27 = load i32, ptr addrspace(1) %26, align 4
  %28 = zext i32 %27 to i64
  %29 = or disjoint i64 %25, %28
  %30 = getelementptr inbounds i8, ptr addrspace(1) %8, i64 36
  call void @llvm.lifetime.start.p0(i64 64, ptr nonnull %4) #4
  store i32 0, ptr %4, align 16
  %31 = getelementptr inbounds i8, ptr %4, i64 8
  store ptr addrspace(1) %15, ptr %31, align 8
  %32 = getelementptr inbounds i8, ptr %4, i64 16
  store i32 1, ptr %32, align 16
  %33 = and i32 %21, 2147483647
  %34 = zext nneg i32 %33 to i64
  %35 = or disjoint i64 %19, %34
  %36 = getelementptr inbounds i8, ptr %4, i64 24
  store i64 %35, ptr %36, align 8
  %37 = getelementptr inbounds i8, ptr %4, i64 32
  store i32 1, ptr %37, align 16
  %38 = lshr i64 %29, 1
  %39 = and i64 %38, 9223372034707292159
  %40 = getelementptr inbounds i8, ptr %4, i64 40
  store i64 %39, ptr %40, align 8
  %41 = getelementptr inbounds i8, ptr %4, i64 48
  store i32 0, ptr %41, align 16
  %42 = getelementptr inbounds i8, ptr %4, i64 56
  store ptr addrspace(1) %30, ptr %42, align 8
  call void @llvm.lifetime.start.p0(i64 16, ptr nonnull %5)
  %43 = and i32 %12, 3
  %44 = zext nneg i32 %43 to i64
  %45 = getelementptr inbounds [4 x %struct.V], ptr %4, i64 0, i64 %44
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %5, ptr noundef nonnull align 16 dereferenceable(16) %45, i64 16, i1 false)
  %46 = and i32 %14, 3
  %47 = zext nneg i32 %46 to i64
  %48 = getelementptr inbounds [4 x %struct.V], ptr %4, i64 0, i64 %47
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 16 dereferenceable(16) %45, ptr noundef nonnull align 16 dereferenceable(16) %48, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 16 dereferenceable(16) %48, ptr noundef nonnull align 8 dereferenceable(16) %5, i64 16, i1 false)
  br label %50

49:                                               ; preds = %50
  call void @llvm.lifetime.end.p0(i64 16, ptr nonnull %5)
  call void @llvm.lifetime.end.p0(i64 64, ptr nonnull %4) #4
  ret void

50:                                               ; preds = %3, %50
  %51 = phi i64 [ 0, %3 ], [ %58, %50 ]
  %52 = getelementptr inbounds i32, ptr addrspace(1) %11, i64 %51
  %53 = load i32, ptr addrspace(1) %52, align 4
  %54 = mul i32 %53, 31
  %55 = getelementptr inbounds %struct.V, ptr %4, i64 %51
  %56 = call fastcc i32 @get(ptr noundef nonnull %55)
  %57 = add i32 %54, %56
  store i32 %57, ptr addrspace(1) %52, align 4
  %58 = add nuw nsw i64 %51, 1
  %59 = icmp eq i64 %58, 4
  br i1 %59, label %49, label %50, !llvm.loop !2
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg) #2

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none)
define internal fastcc i32 @get(ptr nocapture noundef readonly %0) unnamed_addr #3 {
  %2 = load i32, ptr %0, align 8
  %3 = icmp eq i32 %2, 0
  %4 = getelementptr inbounds i8, ptr %0, i64 8
  br i1 %3, label %5, label %8

5:                                                ; preds = %1
  %6 = load ptr addrspace(1), ptr %4, align 8
  %7 = load i32, ptr addrspace(1) %6, align 4
  br label %14

8:                                                ; preds = %1
  %9 = load i64, ptr %4, align 8
  %10 = lshr i64 %9, 32
  %11 = trunc nuw i64 %10 to i32
  %12 = trunc i64 %9 to i32
  %13 = add i32 %11, %12
  br label %14

14:                                               ; preds = %8, %5
  %15 = phi i32 [ %7, %5 ], [ %13, %8 ]
  ret i32 %15
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

attributes #0 = { nofree norecurse nosync nounwind memory(read, argmem: readwrite, inaccessiblemem: none) "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(read, inaccessiblemem: none) "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0}
!llvm.ident = !{!1}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!2 = distinct !{!2, !3, !4}
!3 = !{!"llvm.loop.mustprogress"}
!4 = !{!"llvm.loop.unroll.disable"}

!air.version = !{!90000}
!air.kernel = !{!90001}
!90000 = !{i32 2, i32 6, i32 0}
!90001 = !{ptr @k, !90002, !90003}
!90002 = !{}
!90003 = !{!90004, !90005, !90006}
!90004 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"in"}
!90005 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!90006 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
