; Vectors of bits and of nibbles go through memory as integers. One of bytes is left alone.

define void @k(ptr addrspace(1) %data) {
  %bits = load <8 x i1>, ptr addrspace(1) %data, align 1
  %nibbles = zext <8 x i1> %bits to <8 x i4>
  store <8 x i4> %nibbles, ptr addrspace(1) %data, align 4
  %bytes = zext <8 x i1> %bits to <8 x i8>
  store <8 x i8> %bytes, ptr addrspace(1) %data, align 8
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
