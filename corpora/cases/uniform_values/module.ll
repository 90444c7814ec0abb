; `air.is_uniform` compares bits, in every element, among the active lanes of one simdgroup. The last call is made
; only by the even lanes.
target triple = "air64_v26-apple-macosx14.0.0"

define void @uniform_values(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %row = getelementptr [5 x i32], ptr addrspace(1) %out, i32 %id
  %from = getelementptr [2 x i32], ptr addrspace(1) %in, i32 %id
  %pair = load <2 x i32>, ptr addrspace(1) %from, align 4
  %pair.same = call i1 @air.is_uniform.v2i32(<2 x i32> %pair)
  %pair.bit = zext i1 %pair.same to i32
  %to0 = getelementptr i32, ptr addrspace(1) %row, i32 0
  store i32 %pair.bit, ptr addrspace(1) %to0, align 4
  %long = load i64, ptr addrspace(1) %from, align 4
  %long.same = call i1 @air.is_uniform.i64(i64 %long)
  %long.bit = zext i1 %long.same to i32
  %to1 = getelementptr i32, ptr addrspace(1) %row, i32 1
  store i32 %long.bit, ptr addrspace(1) %to1, align 4
  %real = load float, ptr addrspace(1) %from, align 4
  %real.same = call i1 @air.is_uniform.f32(float %real)
  %real.bit = zext i1 %real.same to i32
  %to2 = getelementptr i32, ptr addrspace(1) %row, i32 2
  store i32 %real.bit, ptr addrspace(1) %to2, align 4
  %step = load i32, ptr addrspace(1) %from, align 4
  %index = lshr i32 %step, 31
  %pointer = getelementptr i32, ptr addrspace(1) %in, i32 %index
  %pointer.same = call i1 @air.is_uniform.p1i32(ptr addrspace(1) %pointer)
  %pointer.bit = zext i1 %pointer.same to i32
  %to3 = getelementptr i32, ptr addrspace(1) %row, i32 3
  store i32 %pointer.bit, ptr addrspace(1) %to3, align 4
  %odd = trunc i32 %id to i1
  br i1 %odd, label %done, label %even

even:
  %even.same = call i1 @air.is_uniform.i64(i64 %long)
  %even.bit = zext i1 %even.same to i32
  %to4 = getelementptr i32, ptr addrspace(1) %row, i32 4
  store i32 %even.bit, ptr addrspace(1) %to4, align 4
  br label %done

done:
  ret void
}

declare i1 @air.is_uniform.v2i32(<2 x i32>)
declare i1 @air.is_uniform.i64(i64)
declare i1 @air.is_uniform.f32(float)
declare i1 @air.is_uniform.p1i32(ptr addrspace(1))

!air.kernel = !{!0}

!0 = !{ptr @uniform_values, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
