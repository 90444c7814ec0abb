; The bytes between the two members may belong to another member of a union, so the copy takes them too.

%Padded = type { i8, i64 }

define internal i32 @first_word(ptr byval(%Padded) %copy) {
  %x = load i32, ptr %copy, align 8
  ret i32 %x
}

define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id) {
  %s = alloca %Padded, align 8
  store i32 %id, ptr %s, align 8
  %x = call i32 @first_word(ptr byval(%Padded) %s)
  store i32 %x, ptr addrspace(1) %a, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.thread_position_in_grid"}
