; A device that flushes denormals compares them as equal, so a choice between two must not return the wrong one.
target triple = "air64_v26-apple-macosx14.0.0"

define void @extreme_of_denormals(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds <2 x float>, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds <4 x float>, ptr addrspace(1) %out, i32 %id
  %pair = load <2 x float>, ptr addrspace(1) %from, align 8
  %x = extractelement <2 x float> %pair, i64 0
  %y = extractelement <2 x float> %pair, i64 1
  %least = call float @air.fmin.f32(float %x, float %y)
  %most = call float @air.fmax.f32(float %x, float %y)
  %positive = call float @air.fmax.f32(float %x, float 0.0)
  %size = call float @air.fabs.f32(float %x)
  %smallest = call float @air.simd_min.f32(float %size)
  %all.0 = insertelement <4 x float> poison, float %least, i64 0
  %all.1 = insertelement <4 x float> %all.0, float %most, i64 1
  %all.2 = insertelement <4 x float> %all.1, float %positive, i64 2
  %all = insertelement <4 x float> %all.2, float %smallest, i64 3
  store <4 x float> %all, ptr addrspace(1) %to, align 16
  ret void
}

declare float @air.fmin.f32(float, float)
declare float @air.fmax.f32(float, float)
declare float @air.fabs.f32(float)
declare float @air.simd_min.f32(float)

!air.kernel = !{!0}

!0 = !{ptr @extreme_of_denormals, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_type_name", !"float2", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_type_name", !"float4", !"air.arg_name", !"out"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
