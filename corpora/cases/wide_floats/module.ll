; Conversions between wide integers and floats, with ties that only a far lower bit breaks.
target triple = "air64_v26-apple-macosx14.0.0"

define void @wide_floats(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %at = getelementptr i128, ptr addrspace(1) %in, i32 %id
  %x = load i128, ptr addrspace(1) %at, align 8
  %row = getelementptr [12 x i32], ptr addrspace(1) %out, i32 %id
  %unsigned = uitofp i128 %x to float
  store float %unsigned, ptr addrspace(1) %row
  %signed = sitofp i128 %x to float
  %to1 = getelementptr i32, ptr addrspace(1) %row, i32 1
  store float %signed, ptr addrspace(1) %to1
  %short = trunc i128 %x to i72
  %of.short = sitofp i72 %short to float
  %to2 = getelementptr i32, ptr addrspace(1) %row, i32 2
  store float %of.short, ptr addrspace(1) %to2
  %half = sitofp i128 %x to half
  %to3 = getelementptr i32, ptr addrspace(1) %row, i32 3
  store half %half, ptr addrspace(1) %to3

  %quarter = fmul float %signed, 0.25
  %back = fptosi float %quarter to i128
  %to4 = getelementptr i32, ptr addrspace(1) %row, i32 4
  store i128 %back, ptr addrspace(1) %to4, align 4
  %size = call float @llvm.fabs.f32(float %signed)
  %size.back = fptoui float %size to i128
  %to8 = getelementptr i32, ptr addrspace(1) %row, i32 8
  store i128 %size.back, ptr addrspace(1) %to8, align 4
  ret void
}

declare float @llvm.fabs.f32(float)

!air.kernel = !{!0}

!0 = !{ptr @wide_floats, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
