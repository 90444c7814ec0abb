; A carry goes from limb to limb, and only the last limb has a sign.

define void @k(ptr addrspace(1) %data) {
  %x = load i96, ptr addrspace(1) %data, align 16
  %sum = add i96 %x, -5
  %is.less = icmp slt i96 %sum, %x
  %least = select i1 %is.less, i96 %sum, i96 %x
  store i96 %least, ptr addrspace(1) %data, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
