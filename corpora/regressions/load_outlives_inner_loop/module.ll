; A value that is loaded in a loop is used after it, all inside another loop.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "air64_v29-apple-macosx27.0.0"

define void @generated(i32 %0, ptr addrspace(1) %1, ptr addrspace(1) %2, ptr addrspace(1) %3) {
  %5 = alloca [6 x float], align 4
  %6 = getelementptr inbounds float, ptr %5, i64 5
  store float 0x40177727E0000000, ptr %6, align 4
  br label %7

7:
  %8 = getelementptr inbounds i32, ptr addrspace(1) %2, i32 %0
  %9 = load i32, ptr addrspace(1) %8, align 4
  br label %11

10:
  ret void

11:
  %12 = phi i32 [ 0, %7 ], [ %16, %11 ]
  %13 = getelementptr inbounds i32, ptr addrspace(1) %1, i32 %0
  %14 = load i32, ptr addrspace(1) %13, align 4
  %15 = getelementptr inbounds float, ptr %5, i32 %14
  %16 = add i32 %12, 1
  %17 = icmp ult i32 %16, %9
  br i1 %17, label %11, label %18

18:
  %19 = load float, ptr %15, align 4
  %20 = getelementptr inbounds float, ptr addrspace(1) %3, i32 %0
  store float %19, ptr addrspace(1) %20, align 4
  %21 = icmp slt i32 1, %0
  br i1 %21, label %7, label %10
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 9, i32 0}
!1 = !{ptr @generated, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6, !7}
!4 = !{i32 0, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"thread_position_in_grid"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"probe2"}
!6 = !{i32 2, !"air.buffer", !"air.location_index", i32 3, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"probe3"}
!7 = !{i32 3, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"probe1"}
