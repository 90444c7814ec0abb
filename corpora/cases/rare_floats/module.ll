; LLVM's minimum, maximum and class test, on each pair of edge values: as a float, and as two halves. A result that is
; a NaN is stored as all ones, since its payload is open.
target triple = "air64_v26-apple-macosx14.0.0"

define void @rare_floats(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %row = getelementptr [24 x i32], ptr addrspace(1) %out, i32 %id
  %i = urem i32 %id, 16
  %j = udiv i32 %id, 16
  %x.at = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %y.at = getelementptr i32, ptr addrspace(1) %in, i32 %j
  %x = load i32, ptr addrspace(1) %x.at, align 4
  %y = load i32, ptr addrspace(1) %y.at, align 4

  %xf = bitcast i32 %x to float
  %yf = bitcast i32 %y to float
  %minimum.f = call float @llvm.minimum.f32(float %xf, float %yf)
  %minimum.f.nan = fcmp uno float %minimum.f, %minimum.f
  %minimum.f.bits = bitcast float %minimum.f to i32
  %minimum.f.kept = select i1 %minimum.f.nan, i32 -1, i32 %minimum.f.bits
  %to0 = getelementptr i32, ptr addrspace(1) %row, i32 0
  store i32 %minimum.f.kept, ptr addrspace(1) %to0, align 4
  %maximum.f = call float @llvm.maximum.f32(float %xf, float %yf)
  %maximum.f.nan = fcmp uno float %maximum.f, %maximum.f
  %maximum.f.bits = bitcast float %maximum.f to i32
  %maximum.f.kept = select i1 %maximum.f.nan, i32 -1, i32 %maximum.f.bits
  %to1 = getelementptr i32, ptr addrspace(1) %row, i32 1
  store i32 %maximum.f.kept, ptr addrspace(1) %to1, align 4
  %class0.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 1)
  %class0.f.bit = zext i1 %class0.f to i32
  %to2 = getelementptr i32, ptr addrspace(1) %row, i32 2
  store i32 %class0.f.bit, ptr addrspace(1) %to2, align 4
  %class1.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 2)
  %class1.f.bit = zext i1 %class1.f to i32
  %to3 = getelementptr i32, ptr addrspace(1) %row, i32 3
  store i32 %class1.f.bit, ptr addrspace(1) %to3, align 4
  %class2.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 4)
  %class2.f.bit = zext i1 %class2.f to i32
  %to4 = getelementptr i32, ptr addrspace(1) %row, i32 4
  store i32 %class2.f.bit, ptr addrspace(1) %to4, align 4
  %class3.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 8)
  %class3.f.bit = zext i1 %class3.f to i32
  %to5 = getelementptr i32, ptr addrspace(1) %row, i32 5
  store i32 %class3.f.bit, ptr addrspace(1) %to5, align 4
  %class4.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 16)
  %class4.f.bit = zext i1 %class4.f to i32
  %to6 = getelementptr i32, ptr addrspace(1) %row, i32 6
  store i32 %class4.f.bit, ptr addrspace(1) %to6, align 4
  %class5.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 32)
  %class5.f.bit = zext i1 %class5.f to i32
  %to7 = getelementptr i32, ptr addrspace(1) %row, i32 7
  store i32 %class5.f.bit, ptr addrspace(1) %to7, align 4
  %class6.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 64)
  %class6.f.bit = zext i1 %class6.f to i32
  %to8 = getelementptr i32, ptr addrspace(1) %row, i32 8
  store i32 %class6.f.bit, ptr addrspace(1) %to8, align 4
  %class7.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 128)
  %class7.f.bit = zext i1 %class7.f to i32
  %to9 = getelementptr i32, ptr addrspace(1) %row, i32 9
  store i32 %class7.f.bit, ptr addrspace(1) %to9, align 4
  %class8.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 256)
  %class8.f.bit = zext i1 %class8.f to i32
  %to10 = getelementptr i32, ptr addrspace(1) %row, i32 10
  store i32 %class8.f.bit, ptr addrspace(1) %to10, align 4
  %class9.f = call i1 @llvm.is.fpclass.f32(float %xf, i32 512)
  %class9.f.bit = zext i1 %class9.f to i32
  %to11 = getelementptr i32, ptr addrspace(1) %row, i32 11
  store i32 %class9.f.bit, ptr addrspace(1) %to11, align 4

  %xh = bitcast i32 %x to <2 x half>
  %yh = bitcast i32 %y to <2 x half>
  %minimum.h = call <2 x half> @llvm.minimum.v2f16(<2 x half> %xh, <2 x half> %yh)
  %minimum.h.nan = fcmp uno <2 x half> %minimum.h, %minimum.h
  %minimum.h.bits = bitcast <2 x half> %minimum.h to <2 x i16>
  %minimum.h.kept = select <2 x i1> %minimum.h.nan, <2 x i16> <i16 -1, i16 -1>, <2 x i16> %minimum.h.bits
  %to12 = getelementptr i32, ptr addrspace(1) %row, i32 12
  store <2 x i16> %minimum.h.kept, ptr addrspace(1) %to12, align 4
  %maximum.h = call <2 x half> @llvm.maximum.v2f16(<2 x half> %xh, <2 x half> %yh)
  %maximum.h.nan = fcmp uno <2 x half> %maximum.h, %maximum.h
  %maximum.h.bits = bitcast <2 x half> %maximum.h to <2 x i16>
  %maximum.h.kept = select <2 x i1> %maximum.h.nan, <2 x i16> <i16 -1, i16 -1>, <2 x i16> %maximum.h.bits
  %to13 = getelementptr i32, ptr addrspace(1) %row, i32 13
  store <2 x i16> %maximum.h.kept, ptr addrspace(1) %to13, align 4
  %class0.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 1)
  %class0.h.bit = zext <2 x i1> %class0.h to <2 x i16>
  %to14 = getelementptr i32, ptr addrspace(1) %row, i32 14
  store <2 x i16> %class0.h.bit, ptr addrspace(1) %to14, align 4
  %class1.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 2)
  %class1.h.bit = zext <2 x i1> %class1.h to <2 x i16>
  %to15 = getelementptr i32, ptr addrspace(1) %row, i32 15
  store <2 x i16> %class1.h.bit, ptr addrspace(1) %to15, align 4
  %class2.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 4)
  %class2.h.bit = zext <2 x i1> %class2.h to <2 x i16>
  %to16 = getelementptr i32, ptr addrspace(1) %row, i32 16
  store <2 x i16> %class2.h.bit, ptr addrspace(1) %to16, align 4
  %class3.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 8)
  %class3.h.bit = zext <2 x i1> %class3.h to <2 x i16>
  %to17 = getelementptr i32, ptr addrspace(1) %row, i32 17
  store <2 x i16> %class3.h.bit, ptr addrspace(1) %to17, align 4
  %class4.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 16)
  %class4.h.bit = zext <2 x i1> %class4.h to <2 x i16>
  %to18 = getelementptr i32, ptr addrspace(1) %row, i32 18
  store <2 x i16> %class4.h.bit, ptr addrspace(1) %to18, align 4
  %class5.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 32)
  %class5.h.bit = zext <2 x i1> %class5.h to <2 x i16>
  %to19 = getelementptr i32, ptr addrspace(1) %row, i32 19
  store <2 x i16> %class5.h.bit, ptr addrspace(1) %to19, align 4
  %class6.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 64)
  %class6.h.bit = zext <2 x i1> %class6.h to <2 x i16>
  %to20 = getelementptr i32, ptr addrspace(1) %row, i32 20
  store <2 x i16> %class6.h.bit, ptr addrspace(1) %to20, align 4
  %class7.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 128)
  %class7.h.bit = zext <2 x i1> %class7.h to <2 x i16>
  %to21 = getelementptr i32, ptr addrspace(1) %row, i32 21
  store <2 x i16> %class7.h.bit, ptr addrspace(1) %to21, align 4
  %class8.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 256)
  %class8.h.bit = zext <2 x i1> %class8.h to <2 x i16>
  %to22 = getelementptr i32, ptr addrspace(1) %row, i32 22
  store <2 x i16> %class8.h.bit, ptr addrspace(1) %to22, align 4
  %class9.h = call <2 x i1> @llvm.is.fpclass.v2f16(<2 x half> %xh, i32 512)
  %class9.h.bit = zext <2 x i1> %class9.h to <2 x i16>
  %to23 = getelementptr i32, ptr addrspace(1) %row, i32 23
  store <2 x i16> %class9.h.bit, ptr addrspace(1) %to23, align 4
  ret void
}

declare float @llvm.minimum.f32(float, float)
declare float @llvm.maximum.f32(float, float)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare <2 x half> @llvm.minimum.v2f16(<2 x half>, <2 x half>)
declare <2 x half> @llvm.maximum.v2f16(<2 x half>, <2 x half>)
declare <2 x i1> @llvm.is.fpclass.v2f16(<2 x half>, i32)

!air.kernel = !{!0}

!0 = !{ptr @rare_floats, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
