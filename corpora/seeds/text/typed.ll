; Typed pointers, as Apple's compiler writes them, with one of most things that the readers know.
target triple = "air64-apple-macosx14.0.0"

%struct.Item = type { <3 x float>, [2 x i16], half }

@scale.MTL_FC_INIT_0_j = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer", align 4
@scale = internal addrspace(2) global i32 undef, align 4
@table = internal addrspace(2) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4
@shared = internal addrspace(3) global [64 x float] undef, align 4

define internal void @init() section "air.static_init" {
  %value = load i32, i32 addrspace(2)* @scale.MTL_FC_INIT_0_j, align 4
  store i32 %value, i32 addrspace(2)* @scale, align 4
  ret void
}

define internal fastcc float @twice(float %x) {
  %y = fmul fast float %x, 2.0
  ret float %y
}

define void @typed(%struct.Item addrspace(1)* noalias %items, i32 %id) {
entry:
  %local = alloca [2 x i32], align 4
  %bytes = bitcast [2 x i32]* %local to i8*
  call void @llvm.memset.p0i8.i64(i8* align 4 %bytes, i8 0, i64 8, i1 false)
  %field = getelementptr inbounds %struct.Item, %struct.Item addrspace(1)* %items, i32 %id, i32 0
  %vector = load <3 x float>, <3 x float> addrspace(1)* %field, align 16
  %first = extractelement <3 x float> %vector, i64 0
  %count = load i32, i32 addrspace(2)* getelementptr inbounds ([4 x i32], [4 x i32] addrspace(2)* @table, i64 0, i64 2), align 4
  %mode = load i32, i32 addrspace(2)* @scale, align 4
  switch i32 %mode, label %loop [ i32 7, label %done ]

loop:
  %step = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ %first, %entry ], [ %more, %loop ]
  %doubled = call fastcc float @twice(float %sum)
  %more = call float @air.simd_sum.f32(float %doubled)
  %next = add nuw nsw i32 %step, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  %result = phi float [ 0x7FF0000000000000, %entry ], [ %more, %loop ]
  %cell = getelementptr inbounds [64 x float], [64 x float] addrspace(3)* @shared, i64 0, i32 %id
  store float %result, float addrspace(3)* %cell, align 4
  call void @air.wg.barrier(i32 2, i32 1)
  %back = load float, float addrspace(3)* %cell, align 4
  %changed = insertelement <3 x float> %vector, float %back, i64 1
  %turned = shufflevector <3 x float> %changed, <3 x float> undef, <3 x i32> <i32 2, i32 1, i32 0>
  store <3 x float> %turned, <3 x float> addrspace(1)* %field, align 16
  ret void
}

declare float @air.simd_sum.f32(float)
declare void @air.wg.barrier(i32, i32)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)

!air.version = !{!0}
!air.kernel = !{!1}
!air.function_constants = !{!7}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{void (%struct.Item addrspace(1)*, i32)* @typed, !2, !3}
!2 = !{}
!3 = !{!4, !5}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.struct_type_info", !6, !"air.arg_type_size", i32 32, !"air.arg_type_align_size", i32 16, !"air.arg_type_name", !"Item", !"air.arg_name", !"items"}
!5 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
!6 = !{i32 0, i32 16, i32 0, !"float3", !"position", i32 16, i32 2, i32 2, !"short", !"pair", i32 20, i32 2, i32 0, !"half", !"weight"}
!7 = !{i32 addrspace(2)* @scale.MTL_FC_INIT_0_j, !"uint", !"scale", i32 0, i1 true}
