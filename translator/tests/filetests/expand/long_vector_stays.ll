; A vector of more than 64 elements gets no body, and the other intrinsics still get theirs.

define void @k(ptr addrspace(1) %data) {
  %x = load <65 x i8>, ptr addrspace(1) %data, align 16
  %sum = call i8 @llvm.vector.reduce.add.v65i8(<65 x i8> %x)
  store i8 %sum, ptr addrspace(1) %data, align 16
  %same = call i8 @llvm.expect.i8(i8 %sum, i8 0)
  store i8 %same, ptr addrspace(1) %data, align 16
  ret void
}

declare i8 @llvm.vector.reduce.add.v65i8(<65 x i8>)
declare i8 @llvm.expect.i8(i8, i8)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
