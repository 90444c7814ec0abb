; Beside its own 64-bit division, NVIDIA's compiler gets a saturating subtraction of 64 bits wrong.
define void @nvidia_saturation_and_division(ptr addrspace(1) %numbers) {
  %second = getelementptr i64, ptr addrspace(1) %numbers, i32 1
  %x = load i64, ptr addrspace(1) %numbers, align 8
  %y = load i64, ptr addrspace(1) %second, align 8
  %difference = call i64 @llvm.usub.sat.i64(i64 %x, i64 1277890908)
  %shifted = lshr i64 %difference, 19
  %low = trunc i64 %shifted to i32
  %quotient = udiv i64 %x, %y
  store i32 %low, ptr addrspace(1) %numbers, align 8
  store i64 %quotient, ptr addrspace(1) %second, align 8
  ret void
}

declare i64 @llvm.usub.sat.i64(i64, i64)

!air.kernel = !{!0}
!0 = !{ptr @nvidia_saturation_and_division, !1, !2}
!1 = !{}
!2 = !{!3}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
