; A signalling NaN that is only moved keeps its bits.
target triple = "air64_v26-apple-macosx14.0.0"

define void @signalling_nan_constant(ptr addrspace(1) %data, i32 %thread) {
entry:
  %at = getelementptr inbounds float, ptr addrspace(1) %data, i32 %thread
  %x = load float, ptr addrspace(1) %at, align 4
  %negative = fcmp olt float %x, 0.0
  br i1 %negative, label %done, label %double
double:
  %twice = fadd float %x, %x
  br label %done
done:
  %y = phi float [ 0x7FF0000020000000, %entry ], [ %twice, %double ]
  store float %y, ptr addrspace(1) %at, align 4
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @signalling_nan_constant, !1, !2}
!1 = !{}
!2 = !{!3, !4}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_type_name", !"float", !"air.arg_name", !"data"}
!4 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"thread"}
