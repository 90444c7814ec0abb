; A vector of pointers becomes its elements, and an index that is not a constant chooses among them.

define void @k(ptr addrspace(1) %data) {
  %offsets = load <2 x i32>, ptr addrspace(1) %data
  %pointers = getelementptr { i32, float }, ptr addrspace(1) %data, <2 x i32> %offsets, <2 x i32> splat (i32 1)
  %index = extractelement <2 x i32> %offsets, i32 0
  %pointer = extractelement <2 x ptr addrspace(1)> %pointers, i32 %index
  store float 1.0, ptr addrspace(1) %pointer
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
