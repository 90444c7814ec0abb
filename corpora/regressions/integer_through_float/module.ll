; Mesa 26 takes an integer that goes through a float for the integer itself, although the float has only 24 bits.
define void @integer_through_float(ptr addrspace(1) %words) {
  %second = getelementptr i32, ptr addrspace(1) %words, i32 1
  %unsigned = load i32, ptr addrspace(1) %words, align 4
  %signed = load i32, ptr addrspace(1) %second, align 4
  %a = uitofp i32 %unsigned to float
  %b = sitofp i32 %signed to float
  %c = call i32 @air.convert.u.i32.f.f32(float %a)
  %d = call i32 @air.convert.s.i32.f.f32(float %b)
  store i32 %c, ptr addrspace(1) %words, align 4
  store i32 %d, ptr addrspace(1) %second, align 4
  ret void
}

declare i32 @air.convert.u.i32.f.f32(float)
declare i32 @air.convert.s.i32.f.f32(float)

!air.kernel = !{!0}
!0 = !{ptr @integer_through_float, !1, !2}
!1 = !{}
!2 = !{!3}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"words"}
