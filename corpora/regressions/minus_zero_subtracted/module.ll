; Subtracting -0 from -0 gives 0.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64_v28-apple-macosx26.0.0"

define void @generated_9eb5c2a026126b5d(i32 %0, ptr addrspace(1) %1, ptr addrspace(1) %2) {
  %4 = getelementptr inbounds bfloat, ptr addrspace(1) %2, i32 %0
  %5 = load bfloat, ptr addrspace(1) %4, align 2
  %6 = fsub bfloat %5, 0xR8000
  %7 = getelementptr inbounds bfloat, ptr addrspace(1) %1, i32 %0
  store bfloat %6, ptr addrspace(1) %7, align 2
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 8, i32 0}
!1 = !{ptr @generated_9eb5c2a026126b5d, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"thread_position_in_grid"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 2, !"air.arg_type_align_size", i32 2, !"air.arg_type_name", !"bfloat", !"air.arg_name", !"probe0"}
!6 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 2, !"air.arg_type_align_size", i32 2, !"air.arg_type_name", !"bfloat", !"air.arg_name", !"probe2"}
