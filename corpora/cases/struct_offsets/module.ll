; A float3 takes 16 bytes and a packed_float3 takes 12, so the members after them lie at 16 and 32.
; struct Item { float3 a; float b; packed_float3 c; uint d; ushort e; }
target triple = "air64_v26-apple-macosx14.0.0"

%Item = type { <3 x float>, float, [3 x float], i32, i16 }

define void @struct_offsets(ptr addrspace(1) %items, i32 %id) {
  %a.at = getelementptr inbounds %Item, ptr addrspace(1) %items, i32 %id, i32 0
  %b.at = getelementptr inbounds %Item, ptr addrspace(1) %items, i32 %id, i32 1
  %c.at = getelementptr inbounds %Item, ptr addrspace(1) %items, i32 %id, i32 2
  %d.at = getelementptr inbounds %Item, ptr addrspace(1) %items, i32 %id, i32 3
  %e.at = getelementptr inbounds %Item, ptr addrspace(1) %items, i32 %id, i32 4
  %a = load <3 x float>, ptr addrspace(1) %a.at, align 16
  %b = load float, ptr addrspace(1) %b.at, align 4
  %c = load <3 x float>, ptr addrspace(1) %c.at, align 4
  %d = load i32, ptr addrspace(1) %d.at, align 4
  %e = load i16, ptr addrspace(1) %e.at, align 2
  %sum = fadd <3 x float> %a, %c
  store <3 x float> %sum, ptr addrspace(1) %c.at, align 4
  %z = extractelement <3 x float> %a, i64 2
  %product = fmul float %b, %z
  store float %product, ptr addrspace(1) %b.at, align 4
  %wide = zext i16 %e to i32
  %total = add i32 %d, %wide
  store i32 %total, ptr addrspace(1) %d.at, align 4
  %narrow = trunc i32 %d to i16
  store i16 %narrow, ptr addrspace(1) %e.at, align 2
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @struct_offsets, !2, !3}
!2 = !{}
!3 = !{!4, !5}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.struct_type_info", !6, !"air.arg_type_size", i32 48, !"air.arg_type_align_size", i32 16, !"air.arg_type_name", !"Item", !"air.arg_name", !"items"}
!5 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
!6 = !{i32 0, i32 16, i32 0, !"float3", !"a", i32 16, i32 4, i32 0, !"float", !"b", i32 20, i32 12, i32 0, !"packed_float3", !"c", i32 32, i32 4, i32 0, !"uint", !"d", i32 36, i32 2, i32 0, !"ushort", !"e"}
