; One buffer is read and written as uint4, as uint and as uchar, and each access sees the one before it.
target triple = "air64_v26-apple-macosx14.0.0"

define void @vector_and_scalar_views(ptr addrspace(1) %data, i32 %id) {
  %vector.at = getelementptr inbounds <4 x i32>, ptr addrspace(1) %data, i32 %id
  %vector = load <4 x i32>, ptr addrspace(1) %vector.at, align 16
  %reversed = shufflevector <4 x i32> %vector, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  store <4 x i32> %reversed, ptr addrspace(1) %vector.at, align 16
  %first = shl i32 %id, 2
  %component = and i32 %id, 3
  %word.index = add i32 %first, %component
  %word.at = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %word.index
  %word = load i32, ptr addrspace(1) %word.at, align 4
  %negated = sub i32 0, %word
  store i32 %negated, ptr addrspace(1) %word.at, align 4
  %byte.index = mul i32 %id, 17
  %byte.at = getelementptr inbounds i8, ptr addrspace(1) %data, i32 %byte.index
  store i8 90, ptr addrspace(1) %byte.at, align 1
  %again = load <4 x i32>, ptr addrspace(1) %vector.at, align 16
  %sum = add <4 x i32> %again, %vector
  store <4 x i32> %sum, ptr addrspace(1) %vector.at, align 16
  ret void
}

!air.version = !{!0}
!air.kernel = !{!1}

!0 = !{i32 2, i32 6, i32 0}
!1 = !{ptr @vector_and_scalar_views, !2, !3}
!2 = !{}
!3 = !{!4, !5}
!4 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 16, !"air.arg_type_align_size", i32 16, !"air.arg_type_name", !"uint4", !"air.arg_name", !"data"}
!5 = !{i32 1, !"air.thread_position_in_grid", !"air.arg_type_name", !"uint", !"air.arg_name", !"id"}
