; What the printer replaces because LLVM 14 lacks it, on operands that the cases of corpora/cases do not give it.
%Row = type { <2 x half>, <2 x i16>, <2 x i8>, <2 x i8>, <2 x i32>, i32, i32, i32 }

define void @newer_llvm(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %word = load i32, ptr addrspace(1) %from
  %halves = bitcast i32 %word to <2 x half>
  %is_number = fcmp ord <2 x half> %halves, %halves
  %numbers = select <2 x i1> %is_number, <2 x half> %halves, <2 x half> zeroinitializer

  %parts = call { <2 x half>, <2 x i16> } @llvm.frexp.v2f16.v2i16(<2 x half> %numbers)
  %fraction = extractvalue { <2 x half>, <2 x i16> } %parts, 0
  %exponent = extractvalue { <2 x half>, <2 x i16> } %parts, 1
  %even = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %halves, i32 341)
  %even_bytes = zext <2 x i1> %even to <2 x i8>
  %some = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %halves, i32 206)
  %some_bytes = zext <2 x i1> %some to <2 x i8>
  %is_finite = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %halves, i32 504)
  %finite = select <2 x i1> %is_finite, <2 x half> %halves, <2 x half> zeroinitializer
  %whole = call <2 x i32> @llvm.lrint.v2i32.v2f16(<2 x half> %finite)

  %row0 = insertvalue %Row zeroinitializer, <2 x half> %fraction, 0
  %row1 = insertvalue %Row %row0, <2 x i16> %exponent, 1
  %row2 = insertvalue %Row %row1, <2 x i8> %even_bytes, 2
  %row3 = insertvalue %Row %row2, <2 x i8> %some_bytes, 3
  %row4 = insertvalue %Row %row3, <2 x i32> %whole, 4
  %row5 = insertvalue %Row %row4, i32 %word, 5
  %row6 = insertvalue %Row %row5, i32 %word, 6
  %to = getelementptr %Row, ptr addrspace(1) %out, i32 %id
  store %Row %row6, ptr addrspace(1) %to

  %first = getelementptr %Row, ptr addrspace(1) %to, i32 0, i32 5
  %second = getelementptr %Row, ptr addrspace(1) %to, i32 0, i32 6
  %third = getelementptr %Row, ptr addrspace(1) %to, i32 0, i32 7
  %old = atomicrmw usub_cond ptr addrspace(1) %first, i32 67109887 monotonic
  %ignored = atomicrmw usub_sat ptr addrspace(1) %second, i32 67109887 monotonic
  store i32 %old, ptr addrspace(1) %third
  ret void
}

declare { <2 x half>, <2 x i16> } @llvm.frexp.v2f16.v2i16(<2 x half>)
declare <2 x i1> @llvm.is.fpclass.v2f16(<2 x half>, i32)
declare <2 x i32> @llvm.lrint.v2i32.v2f16(<2 x half>)

!air.kernel = !{!0}
!0 = !{ptr @newer_llvm, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write"}
!3 = !{i32 2, !"air.thread_position_in_grid"}
