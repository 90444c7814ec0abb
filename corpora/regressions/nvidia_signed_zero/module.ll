; NVIDIA takes a choice between -0 and -1 for a conversion of its condition, and gives +0.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64_v26-apple-macosx14.0.0"

define void @nvidia_signed_zero(ptr addrspace(1) noalias %0, ptr addrspace(1) %1) {
  %3 = load bfloat, ptr addrspace(1) %1, align 2
  %4 = fcmp ule bfloat %3, 0xRC380
  %5 = call bfloat @air.convert.f.bf16.u.i1(i1 %4)
  %6 = fneg bfloat %5
  %7 = fmul bfloat 0xR3F80, %6
  store bfloat %7, ptr addrspace(1) %0, align 2
  ret void
}

declare bfloat @air.convert.f.bf16.u.i1(i1)

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @nvidia_signed_zero, !2, !3}
!2 = !{}
!3 = !{!4, !5}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 14, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 2, !"air.arg_type_align_size", i32 2, !"air.arg_type_name", !"bfloat", !"air.arg_name", !"buffer17"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 2, !"air.arg_type_align_size", i32 2, !"air.arg_type_name", !"bfloat", !"air.arg_name", !"probe2"}
