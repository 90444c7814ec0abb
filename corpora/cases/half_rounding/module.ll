; Each operation on halves rounds, so a driver may neither fuse two nor cancel a pair of conversions.
target triple = "air64_v26-apple-macosx14.0.0"

define void @half_rounding(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %from = getelementptr inbounds float, ptr addrspace(1) %in, i32 %id
  %to = getelementptr inbounds float, ptr addrspace(1) %out, i32 %id
  %x = load float, ptr addrspace(1) %from, align 4
  %h = fptrunc float %x to half
  %square = fmul half %h, %h
  %rest = fsub half %square, 0xH3C00
  %wide = fpext half %rest to float
  store float %wide, ptr addrspace(1) %to, align 4
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @half_rounding, !2, !3}
!2 = !{}
!3 = !{!4, !5, !6}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"in"}
!5 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!6 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
