; These give their operand, or the answer of an optimiser that knows nothing.

define void @k(ptr addrspace(1) %data) {
  %x = load i32, ptr addrspace(1) %data, align 16
  %same = call i32 @llvm.expect.i32(i32 %x, i32 0)
  store i32 %same, ptr addrspace(1) %data, align 16
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  store i1 %known, ptr addrspace(1) %data, align 16
  %size = call i64 @llvm.objectsize.i64.p1(ptr addrspace(1) %data, i1 false, i1 true, i1 false)
  store i64 %size, ptr addrspace(1) %data, align 16
  ret void
}

declare i32 @llvm.expect.i32(i32, i32)
declare i1 @llvm.is.constant.i32(i32)
declare i64 @llvm.objectsize.i64.p1(ptr addrspace(1), i1, i1, i1)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"data"}
