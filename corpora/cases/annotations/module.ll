; The intrinsics that only inform an optimiser, or ask what it knows.
target triple = "air64_v26-apple-macosx14.0.0"

define void @annotations(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %row = getelementptr [6 x i32], ptr addrspace(1) %out, i32 %id
  %laundered = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %in)
  %stripped = call ptr addrspace(1) @llvm.strip.invariant.group.p1(ptr addrspace(1) %laundered)
  %from = getelementptr i32, ptr addrspace(1) %stripped, i32 %id
  %x = load i32, ptr addrspace(1) %from, align 4
  %stack = call ptr @llvm.stacksave.p0()
  %copy = call i32 @llvm.ssa.copy.i32(i32 %x)
  %expected = call i32 @llvm.expect.i32(i32 %copy, i32 0)
  %to0 = getelementptr i32, ptr addrspace(1) %row, i32 0
  store i32 %expected, ptr addrspace(1) %to0, align 4
  %likely = call i32 @llvm.expect.with.probability.i32(i32 %x, i32 0, double 0.75)
  %to1 = getelementptr i32, ptr addrspace(1) %row, i32 1
  store i32 %likely, ptr addrspace(1) %to1, align 4
  %real = bitcast i32 %x to float
  %fenced = call float @llvm.arithmetic.fence.f32(float %real)
  %to2 = getelementptr i32, ptr addrspace(1) %row, i32 2
  store float %fenced, ptr addrspace(1) %to2, align 4
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  %known.bit = zext i1 %known to i32
  %to3 = getelementptr i32, ptr addrspace(1) %row, i32 3
  store i32 %known.bit, ptr addrspace(1) %to3, align 4
  %upper = call i32 @llvm.objectsize.i32.p1(ptr addrspace(1) %from, i1 false, i1 true, i1 false)
  %to4 = getelementptr i32, ptr addrspace(1) %row, i32 4
  store i32 %upper, ptr addrspace(1) %to4, align 4
  %lower = call i32 @llvm.objectsize.i32.p1(ptr addrspace(1) %from, i1 true, i1 true, i1 false)
  %to5 = getelementptr i32, ptr addrspace(1) %row, i32 5
  store i32 %lower, ptr addrspace(1) %to5, align 4
  call void @llvm.stackrestore.p0(ptr %stack)
  ret void
}

declare ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1))
declare ptr addrspace(1) @llvm.strip.invariant.group.p1(ptr addrspace(1))
declare ptr @llvm.stacksave.p0()
declare i32 @llvm.ssa.copy.i32(i32)
declare i32 @llvm.expect.i32(i32, i32)
declare i32 @llvm.expect.with.probability.i32(i32, i32, double)
declare float @llvm.arithmetic.fence.f32(float)
declare i1 @llvm.is.constant.i32(i32)
declare i32 @llvm.objectsize.i32.p1(ptr addrspace(1), i1, i1, i1)
declare void @llvm.stackrestore.p0(ptr)

!air.kernel = !{!0}

!0 = !{ptr @annotations, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
