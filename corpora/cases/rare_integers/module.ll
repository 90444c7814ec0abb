; The integer intrinsics that the translator expands, on each pair of edge values: as an i64, and as eight bytes.
target triple = "air64_v26-apple-macosx14.0.0"

define void @rare_integers(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
entry:
  %row = getelementptr [41 x i64], ptr addrspace(1) %out, i32 %id
  %i = urem i32 %id, 8
  %j = udiv i32 %id, 8
  %x.at = getelementptr i64, ptr addrspace(1) %in, i32 %i
  %y.at = getelementptr i64, ptr addrspace(1) %in, i32 %j
  %x = load i64, ptr addrspace(1) %x.at, align 4
  %y = load i64, ptr addrspace(1) %y.at, align 4
  %xs = bitcast i64 %x to <8 x i8>
  %ys = bitcast i64 %y to <8 x i8>
  %by = and i64 %y, 63
  %bys.bits = and i64 %y, u0x0707070707070707
  %bys = bitcast i64 %bys.bits to <8 x i8>

  %uadd = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %x, i64 %y)
  %uadd.value = extractvalue {i64, i1} %uadd, 0
  %uadd.flag = extractvalue {i64, i1} %uadd, 1
  %uadd.over = zext i1 %uadd.flag to i64
  %to0 = getelementptr i64, ptr addrspace(1) %row, i32 0
  store i64 %uadd.value, ptr addrspace(1) %to0, align 4
  %to1 = getelementptr i64, ptr addrspace(1) %row, i32 1
  store i64 %uadd.over, ptr addrspace(1) %to1, align 4
  %usub = call {i64, i1} @llvm.usub.with.overflow.i64(i64 %x, i64 %y)
  %usub.value = extractvalue {i64, i1} %usub, 0
  %usub.flag = extractvalue {i64, i1} %usub, 1
  %usub.over = zext i1 %usub.flag to i64
  %to2 = getelementptr i64, ptr addrspace(1) %row, i32 2
  store i64 %usub.value, ptr addrspace(1) %to2, align 4
  %to3 = getelementptr i64, ptr addrspace(1) %row, i32 3
  store i64 %usub.over, ptr addrspace(1) %to3, align 4
  %umul = call {i64, i1} @llvm.umul.with.overflow.i64(i64 %x, i64 %y)
  %umul.value = extractvalue {i64, i1} %umul, 0
  %umul.flag = extractvalue {i64, i1} %umul, 1
  %umul.over = zext i1 %umul.flag to i64
  %to4 = getelementptr i64, ptr addrspace(1) %row, i32 4
  store i64 %umul.value, ptr addrspace(1) %to4, align 4
  %to5 = getelementptr i64, ptr addrspace(1) %row, i32 5
  store i64 %umul.over, ptr addrspace(1) %to5, align 4
  %sadd = call {i64, i1} @llvm.sadd.with.overflow.i64(i64 %x, i64 %y)
  %sadd.value = extractvalue {i64, i1} %sadd, 0
  %sadd.flag = extractvalue {i64, i1} %sadd, 1
  %sadd.over = zext i1 %sadd.flag to i64
  %to6 = getelementptr i64, ptr addrspace(1) %row, i32 6
  store i64 %sadd.value, ptr addrspace(1) %to6, align 4
  %to7 = getelementptr i64, ptr addrspace(1) %row, i32 7
  store i64 %sadd.over, ptr addrspace(1) %to7, align 4
  %ssub = call {i64, i1} @llvm.ssub.with.overflow.i64(i64 %x, i64 %y)
  %ssub.value = extractvalue {i64, i1} %ssub, 0
  %ssub.flag = extractvalue {i64, i1} %ssub, 1
  %ssub.over = zext i1 %ssub.flag to i64
  %to8 = getelementptr i64, ptr addrspace(1) %row, i32 8
  store i64 %ssub.value, ptr addrspace(1) %to8, align 4
  %to9 = getelementptr i64, ptr addrspace(1) %row, i32 9
  store i64 %ssub.over, ptr addrspace(1) %to9, align 4
  %smul = call {i64, i1} @llvm.smul.with.overflow.i64(i64 %x, i64 %y)
  %smul.value = extractvalue {i64, i1} %smul, 0
  %smul.flag = extractvalue {i64, i1} %smul, 1
  %smul.over = zext i1 %smul.flag to i64
  %to10 = getelementptr i64, ptr addrspace(1) %row, i32 10
  store i64 %smul.value, ptr addrspace(1) %to10, align 4
  %to11 = getelementptr i64, ptr addrspace(1) %row, i32 11
  store i64 %smul.over, ptr addrspace(1) %to11, align 4
  %ucmp = call i64 @llvm.ucmp.i64.i64(i64 %x, i64 %y)
  %to12 = getelementptr i64, ptr addrspace(1) %row, i32 12
  store i64 %ucmp, ptr addrspace(1) %to12, align 4
  %ushl = call i64 @llvm.ushl.sat.i64(i64 %x, i64 %by)
  %to13 = getelementptr i64, ptr addrspace(1) %row, i32 13
  store i64 %ushl, ptr addrspace(1) %to13, align 4
  %scmp = call i64 @llvm.scmp.i64.i64(i64 %x, i64 %y)
  %to14 = getelementptr i64, ptr addrspace(1) %row, i32 14
  store i64 %scmp, ptr addrspace(1) %to14, align 4
  %sshl = call i64 @llvm.sshl.sat.i64(i64 %x, i64 %by)
  %to15 = getelementptr i64, ptr addrspace(1) %row, i32 15
  store i64 %sshl, ptr addrspace(1) %to15, align 4

  %uadds = call {<8 x i8>, <8 x i1>} @llvm.uadd.with.overflow.v8i8(<8 x i8> %xs, <8 x i8> %ys)
  %uadds.value = extractvalue {<8 x i8>, <8 x i1>} %uadds, 0
  %uadds.flag = extractvalue {<8 x i8>, <8 x i1>} %uadds, 1
  %uadds.over = zext <8 x i1> %uadds.flag to <8 x i8>
  %to16 = getelementptr i64, ptr addrspace(1) %row, i32 16
  store <8 x i8> %uadds.value, ptr addrspace(1) %to16, align 4
  %to17 = getelementptr i64, ptr addrspace(1) %row, i32 17
  store <8 x i8> %uadds.over, ptr addrspace(1) %to17, align 4
  %usubs = call {<8 x i8>, <8 x i1>} @llvm.usub.with.overflow.v8i8(<8 x i8> %xs, <8 x i8> %ys)
  %usubs.value = extractvalue {<8 x i8>, <8 x i1>} %usubs, 0
  %usubs.flag = extractvalue {<8 x i8>, <8 x i1>} %usubs, 1
  %usubs.over = zext <8 x i1> %usubs.flag to <8 x i8>
  %to18 = getelementptr i64, ptr addrspace(1) %row, i32 18
  store <8 x i8> %usubs.value, ptr addrspace(1) %to18, align 4
  %to19 = getelementptr i64, ptr addrspace(1) %row, i32 19
  store <8 x i8> %usubs.over, ptr addrspace(1) %to19, align 4
  %umuls = call {<8 x i8>, <8 x i1>} @llvm.umul.with.overflow.v8i8(<8 x i8> %xs, <8 x i8> %ys)
  %umuls.value = extractvalue {<8 x i8>, <8 x i1>} %umuls, 0
  %umuls.flag = extractvalue {<8 x i8>, <8 x i1>} %umuls, 1
  %umuls.over = zext <8 x i1> %umuls.flag to <8 x i8>
  %to20 = getelementptr i64, ptr addrspace(1) %row, i32 20
  store <8 x i8> %umuls.value, ptr addrspace(1) %to20, align 4
  %to21 = getelementptr i64, ptr addrspace(1) %row, i32 21
  store <8 x i8> %umuls.over, ptr addrspace(1) %to21, align 4
  %sadds = call {<8 x i8>, <8 x i1>} @llvm.sadd.with.overflow.v8i8(<8 x i8> %xs, <8 x i8> %ys)
  %sadds.value = extractvalue {<8 x i8>, <8 x i1>} %sadds, 0
  %sadds.flag = extractvalue {<8 x i8>, <8 x i1>} %sadds, 1
  %sadds.over = zext <8 x i1> %sadds.flag to <8 x i8>
  %to22 = getelementptr i64, ptr addrspace(1) %row, i32 22
  store <8 x i8> %sadds.value, ptr addrspace(1) %to22, align 4
  %to23 = getelementptr i64, ptr addrspace(1) %row, i32 23
  store <8 x i8> %sadds.over, ptr addrspace(1) %to23, align 4
  %ssubs = call {<8 x i8>, <8 x i1>} @llvm.ssub.with.overflow.v8i8(<8 x i8> %xs, <8 x i8> %ys)
  %ssubs.value = extractvalue {<8 x i8>, <8 x i1>} %ssubs, 0
  %ssubs.flag = extractvalue {<8 x i8>, <8 x i1>} %ssubs, 1
  %ssubs.over = zext <8 x i1> %ssubs.flag to <8 x i8>
  %to24 = getelementptr i64, ptr addrspace(1) %row, i32 24
  store <8 x i8> %ssubs.value, ptr addrspace(1) %to24, align 4
  %to25 = getelementptr i64, ptr addrspace(1) %row, i32 25
  store <8 x i8> %ssubs.over, ptr addrspace(1) %to25, align 4
  %smuls = call {<8 x i8>, <8 x i1>} @llvm.smul.with.overflow.v8i8(<8 x i8> %xs, <8 x i8> %ys)
  %smuls.value = extractvalue {<8 x i8>, <8 x i1>} %smuls, 0
  %smuls.flag = extractvalue {<8 x i8>, <8 x i1>} %smuls, 1
  %smuls.over = zext <8 x i1> %smuls.flag to <8 x i8>
  %to26 = getelementptr i64, ptr addrspace(1) %row, i32 26
  store <8 x i8> %smuls.value, ptr addrspace(1) %to26, align 4
  %to27 = getelementptr i64, ptr addrspace(1) %row, i32 27
  store <8 x i8> %smuls.over, ptr addrspace(1) %to27, align 4
  %ucmps = call <8 x i8> @llvm.ucmp.v8i8.v8i8(<8 x i8> %xs, <8 x i8> %ys)
  %to28 = getelementptr i64, ptr addrspace(1) %row, i32 28
  store <8 x i8> %ucmps, ptr addrspace(1) %to28, align 4
  %ushls = call <8 x i8> @llvm.ushl.sat.v8i8(<8 x i8> %xs, <8 x i8> %bys)
  %to29 = getelementptr i64, ptr addrspace(1) %row, i32 29
  store <8 x i8> %ushls, ptr addrspace(1) %to29, align 4
  %scmps = call <8 x i8> @llvm.scmp.v8i8.v8i8(<8 x i8> %xs, <8 x i8> %ys)
  %to30 = getelementptr i64, ptr addrspace(1) %row, i32 30
  store <8 x i8> %scmps, ptr addrspace(1) %to30, align 4
  %sshls = call <8 x i8> @llvm.sshl.sat.v8i8(<8 x i8> %xs, <8 x i8> %bys)
  %to31 = getelementptr i64, ptr addrspace(1) %row, i32 31
  store <8 x i8> %sshls, ptr addrspace(1) %to31, align 4

  %mixed = xor <8 x i8> %xs, %ys
  %add = call i8 @llvm.vector.reduce.add.v8i8(<8 x i8> %mixed)
  %to32 = getelementptr i64, ptr addrspace(1) %row, i32 32
  store i8 %add, ptr addrspace(1) %to32, align 4
  %mul = call i8 @llvm.vector.reduce.mul.v8i8(<8 x i8> %mixed)
  %to33 = getelementptr i64, ptr addrspace(1) %row, i32 33
  store i8 %mul, ptr addrspace(1) %to33, align 4
  %and = call i8 @llvm.vector.reduce.and.v8i8(<8 x i8> %mixed)
  %to34 = getelementptr i64, ptr addrspace(1) %row, i32 34
  store i8 %and, ptr addrspace(1) %to34, align 4
  %or = call i8 @llvm.vector.reduce.or.v8i8(<8 x i8> %mixed)
  %to35 = getelementptr i64, ptr addrspace(1) %row, i32 35
  store i8 %or, ptr addrspace(1) %to35, align 4
  %xor = call i8 @llvm.vector.reduce.xor.v8i8(<8 x i8> %mixed)
  %to36 = getelementptr i64, ptr addrspace(1) %row, i32 36
  store i8 %xor, ptr addrspace(1) %to36, align 4
  %smin = call i8 @llvm.vector.reduce.smin.v8i8(<8 x i8> %mixed)
  %to37 = getelementptr i64, ptr addrspace(1) %row, i32 37
  store i8 %smin, ptr addrspace(1) %to37, align 4
  %smax = call i8 @llvm.vector.reduce.smax.v8i8(<8 x i8> %mixed)
  %to38 = getelementptr i64, ptr addrspace(1) %row, i32 38
  store i8 %smax, ptr addrspace(1) %to38, align 4
  %umin = call i8 @llvm.vector.reduce.umin.v8i8(<8 x i8> %mixed)
  %to39 = getelementptr i64, ptr addrspace(1) %row, i32 39
  store i8 %umin, ptr addrspace(1) %to39, align 4
  %umax = call i8 @llvm.vector.reduce.umax.v8i8(<8 x i8> %mixed)
  %to40 = getelementptr i64, ptr addrspace(1) %row, i32 40
  store i8 %umax, ptr addrspace(1) %to40, align 4
  ret void
}

declare {i64, i1} @llvm.uadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.usub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.umul.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)
declare i64 @llvm.ucmp.i64.i64(i64, i64)
declare i64 @llvm.ushl.sat.i64(i64, i64)
declare i64 @llvm.scmp.i64.i64(i64, i64)
declare i64 @llvm.sshl.sat.i64(i64, i64)
declare {<8 x i8>, <8 x i1>} @llvm.uadd.with.overflow.v8i8(<8 x i8>, <8 x i8>)
declare {<8 x i8>, <8 x i1>} @llvm.usub.with.overflow.v8i8(<8 x i8>, <8 x i8>)
declare {<8 x i8>, <8 x i1>} @llvm.umul.with.overflow.v8i8(<8 x i8>, <8 x i8>)
declare {<8 x i8>, <8 x i1>} @llvm.sadd.with.overflow.v8i8(<8 x i8>, <8 x i8>)
declare {<8 x i8>, <8 x i1>} @llvm.ssub.with.overflow.v8i8(<8 x i8>, <8 x i8>)
declare {<8 x i8>, <8 x i1>} @llvm.smul.with.overflow.v8i8(<8 x i8>, <8 x i8>)
declare <8 x i8> @llvm.ucmp.v8i8.v8i8(<8 x i8>, <8 x i8>)
declare <8 x i8> @llvm.ushl.sat.v8i8(<8 x i8>, <8 x i8>)
declare <8 x i8> @llvm.scmp.v8i8.v8i8(<8 x i8>, <8 x i8>)
declare <8 x i8> @llvm.sshl.sat.v8i8(<8 x i8>, <8 x i8>)
declare i8 @llvm.vector.reduce.add.v8i8(<8 x i8>)
declare i8 @llvm.vector.reduce.mul.v8i8(<8 x i8>)
declare i8 @llvm.vector.reduce.and.v8i8(<8 x i8>)
declare i8 @llvm.vector.reduce.or.v8i8(<8 x i8>)
declare i8 @llvm.vector.reduce.xor.v8i8(<8 x i8>)
declare i8 @llvm.vector.reduce.smin.v8i8(<8 x i8>)
declare i8 @llvm.vector.reduce.smax.v8i8(<8 x i8>)
declare i8 @llvm.vector.reduce.umin.v8i8(<8 x i8>)
declare i8 @llvm.vector.reduce.umax.v8i8(<8 x i8>)

!air.kernel = !{!0}

!0 = !{ptr @rare_integers, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
