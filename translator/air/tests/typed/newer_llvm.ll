; What came after LLVM 14, or is spelled otherwise there.
define void @f(ptr addrspace(1) %out, ptr %local, i32 %n, <2 x half> %h) {
  call void @llvm.lifetime.start.p0(ptr %local)
  call void @llvm.memcpy.inline.p1.p0.i32(ptr addrspace(1) align 4 %out, ptr %local, i32 8, i1 false)
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) %out, ptr %local, i32 %n, i32 2, i1 true)
  %wide = zext nneg i32 %n to i64
  %at = getelementptr nuw i8, ptr addrspace(1) %out, i64 %wide
  %order = call i8 @llvm.scmp.i8.i32(i32 %n, i32 7)
  store i8 %order, ptr addrspace(1) %at
  %tangent = call afn <2 x half> @llvm.tan.v2f16(<2 x half> %h)
  %least = call <2 x half> @llvm.minimumnum.v2f16(<2 x half> %tangent, <2 x half> splat (half 1.0))
  %whole = call <2 x i32> @llvm.lrint.v2i32.v2f16(<2 x half> %least)
  %sum = atomicrmw fadd ptr addrspace(1) %out, <2 x half> %least acquire
  %left = atomicrmw usub_cond ptr addrspace(1) %out, i32 %n monotonic
  %previous = atomicrmw xchg ptr addrspace(1) %out, ptr %local monotonic
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memcpy.inline.p1.p0.i32(ptr addrspace(1), ptr, i32, i1)
declare void @llvm.memcpy.p1.p0.i32(ptr addrspace(1), ptr, i32, i32, i1)
declare i8 @llvm.scmp.i8.i32(i32, i32)
declare <2 x half> @llvm.tan.v2f16(<2 x half>)
declare <2 x half> @llvm.minimumnum.v2f16(<2 x half>, <2 x half>)
declare <2 x i32> @llvm.lrint.v2i32.v2f16(<2 x half>)
declare ptr @llvm.stacksave.p0()

!llvm.module.flags = !{!0, !1}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 1, !"wchar_size", i32 4}
