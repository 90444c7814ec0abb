; The search for what pointers point to ends, though a copy reads what it wrote.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

%t0 = type { i32, [2 x ptr] }

define void @generated(ptr addrspace(1) %0, ptr addrspace(1) %1, ptr addrspace(1) %2) {
  %4 = alloca [2 x <4 x float>], align 16
  %5 = alloca [2 x <4 x float>], align 16
  %6 = alloca %t0, align 8
  store i32 0, ptr addrspace(1) %0, align 4
  store <4 x float> <float 0xBFE9FA3C60000000, float 0x404BAF3C00000000, float 0xC03254B460000000, float 0xC04407AE20000000>, ptr %4, align 16
  %7 = getelementptr inbounds i8, ptr %4, i64 1
  %8 = load i64, ptr addrspace(1) %2, align 8
  call void @llvm.memmove.p0.p0.i64(ptr %7, ptr %4, i64 %8, i1 false)
  %9 = getelementptr inbounds %t0, ptr %6, i64 0, i32 1, i64 1
  store ptr %5, ptr %9, align 8
  %10 = load i64, ptr addrspace(1) %1, align 8
  %11 = getelementptr inbounds %t0, ptr %6, i64 0, i32 1, i64 %10
  %12 = load ptr, ptr %11, align 8
  store <4 x float> <float -0.5, float 0.5, float -3.5, float -3.25>, ptr %12, align 16
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @generated, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"probe0"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 8, !"air.arg_type_align_size", i32 8, !"air.arg_type_name", !"ulong", !"air.arg_name", !"probe1"}
!6 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 8, !"air.arg_type_align_size", i32 8, !"air.arg_type_name", !"ulong", !"air.arg_name", !"probe2"}
