; A 64-bit remainder by -16, plus a count of bits. Beside the division, NVIDIA's compiler counts a sign-extended byte.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64_v29-apple-macosx27.0.0"

define void @nvidia_count_and_remainder(ptr addrspace(1) noalias %0, ptr addrspace(1) %1, ptr addrspace(1) %2) {
  %4 = load i8, ptr addrspace(1) %2, align 1
  %5 = load i64, ptr addrspace(1) %1, align 8
  %6 = srem i64 %5, -16
  %7 = call i8 @air.popcount.i8(i8 %4)
  %8 = trunc i64 %6 to i32
  %9 = zext i8 %7 to i32
  %10 = add i32 %8, %9
  store i32 %10, ptr addrspace(1) %0, align 4
  ret void
}

declare i8 @air.popcount.i8(i8)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 9, i32 0}
!1 = !{ptr @nvidia_count_and_remainder, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 19, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"buffer15"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 8, !"air.arg_type_align_size", i32 8, !"air.arg_type_name", !"ulong", !"air.arg_name", !"probe0"}
!6 = !{i32 2, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 1, !"air.arg_type_align_size", i32 1, !"air.arg_type_name", !"uchar", !"air.arg_name", !"probe1"}
