; What clang makes of frexp, ldexp, lround, lrint, __builtin_align_down and the attribute `annotate`.
target triple = "air64_v26-apple-macosx14.0.0"

@note = private unnamed_addr constant [5 x i8] c"note\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr, ptr, ptr, i32, ptr }] [
  { ptr, ptr, ptr, i32, ptr } { ptr @c_library_intrinsics, ptr @note, ptr @note, i32 1, ptr null }
], section "llvm.metadata"

define void @c_library_intrinsics(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %local = alloca [8 x i32], align 16
  call void @llvm.var.annotation.p0.p0(ptr %local, ptr @note, ptr @note, i32 2, ptr null)
  %row = getelementptr [11 x i32], ptr addrspace(1) %out, i32 %id
  %from = getelementptr float, ptr addrspace(1) %in, i32 %id
  %x = load float, ptr addrspace(1) %from
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  store { float, i32 } %parts, ptr addrspace(1) %row
  %scale = call i32 @llvm.annotation.i32.p0(i32 %id, ptr @note, ptr @note, i32 3)
  %scaled = call float @llvm.ldexp.f32.i32(float %x, i32 %scale)
  %to2 = getelementptr i32, ptr addrspace(1) %row, i32 2
  store float %scaled, ptr addrspace(1) %to2

  %round = call i32 @llvm.lround.i32.f32(float %x)
  %to3 = getelementptr i32, ptr addrspace(1) %row, i32 3
  store i32 %round, ptr addrspace(1) %to3
  %rint = call i64 @llvm.lrint.i64.f32(float %x)
  %to4 = getelementptr i32, ptr addrspace(1) %row, i32 4
  store i64 %rint, ptr addrspace(1) %to4, align 4
  %big = fmul float %x, 1048576.0
  %long.round = call i64 @llvm.llround.i64.f32(float %big)
  %to6 = getelementptr i32, ptr addrspace(1) %row, i32 6
  store i64 %long.round, ptr addrspace(1) %to6, align 4
  %long.rint = call i64 @llvm.llrint.i64.f32(float %big)
  %to8 = getelementptr i32, ptr addrspace(1) %row, i32 8
  store i64 %long.rint, ptr addrspace(1) %to8, align 4

  store <8 x i32> <i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17>, ptr %local, align 16
  %index = and i32 %id, 7
  %item = getelementptr i32, ptr %local, i32 %index
  %noted = call ptr @llvm.ptr.annotation.p0.p0(ptr %item, ptr @note, ptr @note, i32 4, ptr null)
  %aligned = call ptr @llvm.ptrmask.p0.i64(ptr %noted, i64 -16)
  %value = load i32, ptr %aligned
  %to10 = getelementptr i32, ptr addrspace(1) %row, i32 10
  store i32 %value, ptr addrspace(1) %to10
  ret void
}

declare { float, i32 } @llvm.frexp.f32.i32(float)
declare float @llvm.ldexp.f32.i32(float, i32)
declare i32 @llvm.lround.i32.f32(float)
declare i64 @llvm.lrint.i64.f32(float)
declare i64 @llvm.llround.i64.f32(float)
declare i64 @llvm.llrint.i64.f32(float)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare i32 @llvm.annotation.i32.p0(i32, ptr, ptr, i32)
declare ptr @llvm.ptr.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)
declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)

!air.kernel = !{!0}

!0 = !{ptr @c_library_intrinsics, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
