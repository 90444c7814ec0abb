; The integer intrinsics that the translator expands, on each pair of edge values. A listed constructor without a
; section calls two that have one, and which must not also run by themselves.
target triple = "air64_v26-apple-macosx14.0.0"

@two = internal addrspace(2) global <3 x i32> zeroinitializer, align 16
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 65535, ptr @set_two, ptr null}]

define internal void @add_one() section "air.static_init" {
  call void @add(i32 1)
  ret void
}

define internal void @add(i32 %amount) section "air.static_init" {
  %old = load <3 x i32>, ptr addrspace(2) @two, align 16
  %amounts = insertelement <3 x i32> zeroinitializer, i32 %amount, i32 1
  %new = add <3 x i32> %old, %amounts
  store <3 x i32> %new, ptr addrspace(2) @two, align 16
  ret void
}

define internal void @set_two() {
  call void @add_one()
  call void @add_one()
  %fixed = call ptr @llvm.invariant.start.p2(i64 16, ptr addrspace(2) @two)
  ret void
}

define void @overflow_tests(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %i = and i32 %id, 7
  %j = lshr i32 %id, 3
  %x.at = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %y.at = getelementptr i32, ptr addrspace(1) %in, i32 %j
  %x = load i32, ptr addrspace(1) %x.at, align 4
  %y = load i32, ptr addrspace(1) %y.at, align 4
  %uadd = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  %uadd.over = extractvalue {i32, i1} %uadd, 1
  %v0 = insertelement <6 x i1> poison, i1 %uadd.over, i32 0
  %usub = call {i32, i1} @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  %usub.over = extractvalue {i32, i1} %usub, 1
  %v1 = insertelement <6 x i1> %v0, i1 %usub.over, i32 1
  %umul = call {i32, i1} @llvm.umul.with.overflow.i32(i32 %x, i32 %y)
  %umul.over = extractvalue {i32, i1} %umul, 1
  %v2 = insertelement <6 x i1> %v1, i1 %umul.over, i32 2
  %sadd = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %sadd.over = extractvalue {i32, i1} %sadd, 1
  %v3 = insertelement <6 x i1> %v2, i1 %sadd.over, i32 3
  %ssub = call {i32, i1} @llvm.ssub.with.overflow.i32(i32 %x, i32 %y)
  %ssub.over = extractvalue {i32, i1} %ssub, 1
  %v4 = insertelement <6 x i1> %v3, i1 %ssub.over, i32 4
  %smul = call {i32, i1} @llvm.smul.with.overflow.i32(i32 %x, i32 %y)
  %smul.over = extractvalue {i32, i1} %smul, 1
  %v5 = insertelement <6 x i1> %v4, i1 %smul.over, i32 5
  %bits = bitcast <6 x i1> %v5 to i6
  %flags = zext i6 %bits to i32
  %order = call i32 @llvm.scmp.i32.i32(i32 %x, i32 %y)
  %high = shl i32 %order, 6
  %first = add i32 %flags, %high
  %two = load <3 x i32>, ptr addrspace(2) @two, align 16
  %one = insertelement <3 x i32> %two, i32 %x, i32 0
  %both = insertelement <3 x i32> %one, i32 %y, i32 2
  %least = call i32 @llvm.vector.reduce.smin.v3i32(<3 x i32> %both)
  %product = extractvalue {i32, i1} %smul, 0
  %sum = add i32 %product, %least
  %second = call i32 @llvm.expect.i32(i32 %sum, i32 0)
  %amount = and i32 %y, 31
  %third = call i32 @llvm.sshl.sat.i32(i32 %x, i32 %amount)
  %to0 = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id, i32 0
  store i32 %first, ptr addrspace(1) %to0, align 4
  %to1 = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id, i32 1
  store i32 %second, ptr addrspace(1) %to1, align 4
  %to2 = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %id, i32 2
  store i32 %third, ptr addrspace(1) %to2, align 4
  ret void
}

declare {i32, i1} @llvm.uadd.with.overflow.i32(i32, i32)
declare {i32, i1} @llvm.usub.with.overflow.i32(i32, i32)
declare {i32, i1} @llvm.umul.with.overflow.i32(i32, i32)
declare {i32, i1} @llvm.sadd.with.overflow.i32(i32, i32)
declare {i32, i1} @llvm.ssub.with.overflow.i32(i32, i32)
declare {i32, i1} @llvm.smul.with.overflow.i32(i32, i32)
declare i32 @llvm.scmp.i32.i32(i32, i32)
declare i32 @llvm.vector.reduce.smin.v3i32(<3 x i32>)
declare ptr @llvm.invariant.start.p2(i64, ptr addrspace(2))
declare i32 @llvm.expect.i32(i32, i32)
declare i32 @llvm.sshl.sat.i32(i32, i32)

!air.kernel = !{!0}

!0 = !{ptr @overflow_tests, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
