; One way of a doubtful branch stores a quiet NaN over a word that looks like a signalling one. Either may be left.
declare float @air.exp.f32(float)

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %o, i32 %t) {
entry:
  %x = load float, ptr addrspace(1) %a
  %e = call float @air.exp.f32(float %x)
  %c = fcmp oge float %e, 0x4005BF0A80000000
  %o4 = getelementptr i8, ptr addrspace(1) %o, i32 4
  %o8 = getelementptr i8, ptr addrspace(1) %o, i32 8
  store i32 77, ptr addrspace(1) %o4
  store i32 78, ptr addrspace(1) %o8
  %pi = getelementptr i8, ptr addrspace(1) %a, i32 4
  %pn = getelementptr i8, ptr addrspace(1) %a, i32 8
  %n = load float, ptr addrspace(1) %pn
  %c2 = xor i1 %c, true
  br i1 %c2, label %l, label %m
l:
  store float %n, ptr addrspace(1) %pi
  br label %m
m:
  %i = load i32, ptr addrspace(1) %pi
  %b = and i32 %i, 4194304
  store i32 %b, ptr addrspace(1) %o
  ret void
}
!air.kernel = !{!0}
!0 = !{ptr @k, !1, !2}
!1 = !{}
!2 = !{!3, !4, !5}
!3 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 1, !"air.arg_type_align_size", i32 1, !"air.arg_type_name", !"uchar", !"air.arg_name", !"a"}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 1, !"air.arg_type_align_size", i32 1, !"air.arg_type_name", !"uchar", !"air.arg_name", !"o"}
!5 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"t"}
