; A switch on a wide integer tests the number of its case.

define void @k(ptr addrspace(1) %data) {
start:
  %x = load i128, ptr addrspace(1) %data
  switch i128 %x, label %end [ i128 -1, label %one  i128 u0x10000000000000000, label %one ]

one:
  store i32 1, ptr addrspace(1) %data
  br label %end

end:
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
