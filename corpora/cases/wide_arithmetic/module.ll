; Operations on integers of 65, 128 and 208 bits. A result is stored as its remainder by a prime.
; Drivers are slow to compile divisions, so the widths share those. LLVM 19 cannot compile a funnel shift of 208 bits.
target triple = "air64_v26-apple-macosx14.0.0"

define void @wide_arithmetic(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
  %cursor = alloca ptr addrspace(1)
  %row = getelementptr [102 x i32], ptr addrspace(1) %out, i32 %id
  store ptr addrspace(1) %row, ptr %cursor
  %a.at = getelementptr [2 x i256], ptr addrspace(1) %in, i32 %id, i32 0
  %b.at = getelementptr [2 x i256], ptr addrspace(1) %in, i32 %id, i32 1
  %a = load i256, ptr addrspace(1) %a.at, align 8
  %b = load i256, ptr addrspace(1) %b.at, align 8
  %n = mul i32 %id, 16
  call void @with_65_bits(ptr %cursor, i256 %a, i256 %b, i32 %n)
  call void @with_128_bits(ptr %cursor, i256 %a, i256 %b, i32 %n)
  call void @with_208_bits(ptr %cursor, i256 %a, i256 %b, i32 %n)
  ret void
}

; The factors are the remainders of 2^0, 2^64, 2^128 and 2^192 by the prime 65521.
define void @put(ptr %cursor, i256 %value) {
  %words = bitcast i256 %value to <4 x i64>
  %small = urem <4 x i64> %words, splat (i64 65521)
  %terms = mul <4 x i64> %small, <i64 1, i64 50625, i64 36710, i64 6106>
  %sum = call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %terms)
  %rest = urem i64 %sum, 65521
  %word = trunc i64 %rest to i32
  %to = load ptr addrspace(1), ptr %cursor
  store i32 %word, ptr addrspace(1) %to
  %next = getelementptr i32, ptr addrspace(1) %to, i32 1
  store ptr addrspace(1) %next, ptr %cursor
  ret void
}

define void @with_65_bits(ptr %cursor, i256 %a, i256 %b, i32 %n) {
  %x = trunc i256 %a to i65
  %y = trunc i256 %b to i65
  %count = urem i32 %n, 65
  %by = zext i32 %count to i65
  %add = add i65 %x, %y
  %add.wide = zext i65 %add to i256
  call void @put(ptr %cursor, i256 %add.wide)
  %sub = sub i65 %x, %y
  %sub.wide = zext i65 %sub to i256
  call void @put(ptr %cursor, i256 %sub.wide)
  %mul = mul i65 %x, %y
  %mul.wide = zext i65 %mul to i256
  call void @put(ptr %cursor, i256 %mul.wide)
  %xor = xor i65 %x, %y
  %xor.wide = zext i65 %xor to i256
  call void @put(ptr %cursor, i256 %xor.wide)
  %srem = srem i65 %x, %y
  %srem.wide = zext i65 %srem to i256
  call void @put(ptr %cursor, i256 %srem.wide)
  %shl = shl i65 %x, %by
  %shl.wide = zext i65 %shl to i256
  call void @put(ptr %cursor, i256 %shl.wide)
  %shl.fixed = shl i65 %x, 37
  %shl.fixed.wide = zext i65 %shl.fixed to i256
  call void @put(ptr %cursor, i256 %shl.fixed.wide)
  %lshr = lshr i65 %x, %by
  %lshr.wide = zext i65 %lshr to i256
  call void @put(ptr %cursor, i256 %lshr.wide)
  %lshr.fixed = lshr i65 %x, 37
  %lshr.fixed.wide = zext i65 %lshr.fixed to i256
  call void @put(ptr %cursor, i256 %lshr.fixed.wide)
  %ashr = ashr i65 %x, %by
  %ashr.wide = zext i65 %ashr to i256
  call void @put(ptr %cursor, i256 %ashr.wide)
  %ashr.fixed = ashr i65 %x, 37
  %ashr.fixed.wide = zext i65 %ashr.fixed to i256
  call void @put(ptr %cursor, i256 %ashr.fixed.wide)
  %eq = icmp eq i65 %x, %y
  %eq.wide = zext i1 %eq to i256
  call void @put(ptr %cursor, i256 %eq.wide)
  %ult = icmp ult i65 %x, %y
  %ult.wide = zext i1 %ult to i256
  call void @put(ptr %cursor, i256 %ult.wide)
  %sle = icmp sle i65 %x, %y
  %sle.wide = zext i1 %sle to i256
  call void @put(ptr %cursor, i256 %sle.wide)
  %ctlz = call i65 @llvm.ctlz.i65(i65 %x, i1 false)
  %ctlz.wide = zext i65 %ctlz to i256
  call void @put(ptr %cursor, i256 %ctlz.wide)
  %cttz = call i65 @llvm.cttz.i65(i65 %x, i1 false)
  %cttz.wide = zext i65 %cttz to i256
  call void @put(ptr %cursor, i256 %cttz.wide)
  %abs = call i65 @llvm.abs.i65(i65 %x, i1 false)
  %abs.wide = zext i65 %abs to i256
  call void @put(ptr %cursor, i256 %abs.wide)
  %ctpop = call i65 @llvm.ctpop.i65(i65 %x)
  %ctpop.wide = zext i65 %ctpop to i256
  call void @put(ptr %cursor, i256 %ctpop.wide)
  %bitreverse = call i65 @llvm.bitreverse.i65(i65 %x)
  %bitreverse.wide = zext i65 %bitreverse to i256
  call void @put(ptr %cursor, i256 %bitreverse.wide)
  %fshl = call i65 @llvm.fshl.i65(i65 %x, i65 %y, i65 %y)
  %fshl.wide = zext i65 %fshl to i256
  call void @put(ptr %cursor, i256 %fshl.wide)
  %fshr = call i65 @llvm.fshr.i65(i65 %x, i65 %y, i65 %y)
  %fshr.wide = zext i65 %fshr to i256
  call void @put(ptr %cursor, i256 %fshr.wide)
  %smin = call i65 @llvm.smin.i65(i65 %x, i65 %y)
  %smin.wide = zext i65 %smin to i256
  call void @put(ptr %cursor, i256 %smin.wide)
  %umax = call i65 @llvm.umax.i65(i65 %x, i65 %y)
  %umax.wide = zext i65 %umax to i256
  call void @put(ptr %cursor, i256 %umax.wide)
  %sadd.sat = call i65 @llvm.sadd.sat.i65(i65 %x, i65 %y)
  %sadd.sat.wide = zext i65 %sadd.sat to i256
  call void @put(ptr %cursor, i256 %sadd.sat.wide)
  %uadd.sat = call i65 @llvm.uadd.sat.i65(i65 %x, i65 %y)
  %uadd.sat.wide = zext i65 %uadd.sat to i256
  call void @put(ptr %cursor, i256 %uadd.sat.wide)
  %ssub.sat = call i65 @llvm.ssub.sat.i65(i65 %x, i65 %y)
  %ssub.sat.wide = zext i65 %ssub.sat to i256
  call void @put(ptr %cursor, i256 %ssub.sat.wide)
  %usub.sat = call i65 @llvm.usub.sat.i65(i65 %x, i65 %y)
  %usub.sat.wide = zext i65 %usub.sat to i256
  call void @put(ptr %cursor, i256 %usub.sat.wide)
  %sshl.sat = call i65 @llvm.sshl.sat.i65(i65 %x, i65 %by)
  %sshl.sat.wide = zext i65 %sshl.sat to i256
  call void @put(ptr %cursor, i256 %sshl.sat.wide)
  %scmp = call i8 @llvm.scmp.i8.i65(i65 %x, i65 %y)
  %scmp.wide = zext i8 %scmp to i256
  call void @put(ptr %cursor, i256 %scmp.wide)
  %ucmp = call i8 @llvm.ucmp.i8.i65(i65 %x, i65 %y)
  %ucmp.wide = zext i8 %ucmp to i256
  call void @put(ptr %cursor, i256 %ucmp.wide)
  %sadd.pair = call { i65, i1 } @llvm.sadd.with.overflow.i65(i65 %x, i65 %y)
  %sadd.wraps = extractvalue { i65, i1 } %sadd.pair, 1
  %sadd.wraps.wide = zext i1 %sadd.wraps to i256
  call void @put(ptr %cursor, i256 %sadd.wraps.wide)
  %usub.pair = call { i65, i1 } @llvm.usub.with.overflow.i65(i65 %x, i65 %y)
  %usub.wraps = extractvalue { i65, i1 } %usub.pair, 1
  %usub.wraps.wide = zext i1 %usub.wraps to i256
  call void @put(ptr %cursor, i256 %usub.wraps.wide)
  %umul.pair = call { i65, i1 } @llvm.umul.with.overflow.i65(i65 %x, i65 %y)
  %umul.wraps = extractvalue { i65, i1 } %umul.pair, 1
  %umul.wraps.wide = zext i1 %umul.wraps to i256
  call void @put(ptr %cursor, i256 %umul.wraps.wide)
  %extended = sext i65 %x to i256
  call void @put(ptr %cursor, i256 %extended)
  ret void
}

define void @with_128_bits(ptr %cursor, i256 %a, i256 %b, i32 %n) {
  %x = trunc i256 %a to i128
  %y = trunc i256 %b to i128
  %count = urem i32 %n, 128
  %by = zext i32 %count to i128
  %add = add i128 %x, %y
  %add.wide = zext i128 %add to i256
  call void @put(ptr %cursor, i256 %add.wide)
  %sub = sub i128 %x, %y
  %sub.wide = zext i128 %sub to i256
  call void @put(ptr %cursor, i256 %sub.wide)
  %mul = mul i128 %x, %y
  %mul.wide = zext i128 %mul to i256
  call void @put(ptr %cursor, i256 %mul.wide)
  %xor = xor i128 %x, %y
  %xor.wide = zext i128 %xor to i256
  call void @put(ptr %cursor, i256 %xor.wide)
  %urem = urem i128 %x, %y
  %urem.wide = zext i128 %urem to i256
  call void @put(ptr %cursor, i256 %urem.wide)
  %sdiv = sdiv i128 %x, %y
  %sdiv.wide = zext i128 %sdiv to i256
  call void @put(ptr %cursor, i256 %sdiv.wide)
  %shl = shl i128 %x, %by
  %shl.wide = zext i128 %shl to i256
  call void @put(ptr %cursor, i256 %shl.wide)
  %shl.fixed = shl i128 %x, 100
  %shl.fixed.wide = zext i128 %shl.fixed to i256
  call void @put(ptr %cursor, i256 %shl.fixed.wide)
  %lshr = lshr i128 %x, %by
  %lshr.wide = zext i128 %lshr to i256
  call void @put(ptr %cursor, i256 %lshr.wide)
  %lshr.fixed = lshr i128 %x, 100
  %lshr.fixed.wide = zext i128 %lshr.fixed to i256
  call void @put(ptr %cursor, i256 %lshr.fixed.wide)
  %ashr = ashr i128 %x, %by
  %ashr.wide = zext i128 %ashr to i256
  call void @put(ptr %cursor, i256 %ashr.wide)
  %ashr.fixed = ashr i128 %x, 100
  %ashr.fixed.wide = zext i128 %ashr.fixed to i256
  call void @put(ptr %cursor, i256 %ashr.fixed.wide)
  %eq = icmp eq i128 %x, %y
  %eq.wide = zext i1 %eq to i256
  call void @put(ptr %cursor, i256 %eq.wide)
  %ult = icmp ult i128 %x, %y
  %ult.wide = zext i1 %ult to i256
  call void @put(ptr %cursor, i256 %ult.wide)
  %sle = icmp sle i128 %x, %y
  %sle.wide = zext i1 %sle to i256
  call void @put(ptr %cursor, i256 %sle.wide)
  %ctlz = call i128 @llvm.ctlz.i128(i128 %x, i1 false)
  %ctlz.wide = zext i128 %ctlz to i256
  call void @put(ptr %cursor, i256 %ctlz.wide)
  %cttz = call i128 @llvm.cttz.i128(i128 %x, i1 false)
  %cttz.wide = zext i128 %cttz to i256
  call void @put(ptr %cursor, i256 %cttz.wide)
  %abs = call i128 @llvm.abs.i128(i128 %x, i1 false)
  %abs.wide = zext i128 %abs to i256
  call void @put(ptr %cursor, i256 %abs.wide)
  %ctpop = call i128 @llvm.ctpop.i128(i128 %x)
  %ctpop.wide = zext i128 %ctpop to i256
  call void @put(ptr %cursor, i256 %ctpop.wide)
  %bitreverse = call i128 @llvm.bitreverse.i128(i128 %x)
  %bitreverse.wide = zext i128 %bitreverse to i256
  call void @put(ptr %cursor, i256 %bitreverse.wide)
  %bswap = call i128 @llvm.bswap.i128(i128 %x)
  %bswap.wide = zext i128 %bswap to i256
  call void @put(ptr %cursor, i256 %bswap.wide)
  %fshl = call i128 @llvm.fshl.i128(i128 %x, i128 %y, i128 %y)
  %fshl.wide = zext i128 %fshl to i256
  call void @put(ptr %cursor, i256 %fshl.wide)
  %fshr = call i128 @llvm.fshr.i128(i128 %x, i128 %y, i128 %y)
  %fshr.wide = zext i128 %fshr to i256
  call void @put(ptr %cursor, i256 %fshr.wide)
  %smin = call i128 @llvm.smin.i128(i128 %x, i128 %y)
  %smin.wide = zext i128 %smin to i256
  call void @put(ptr %cursor, i256 %smin.wide)
  %umax = call i128 @llvm.umax.i128(i128 %x, i128 %y)
  %umax.wide = zext i128 %umax to i256
  call void @put(ptr %cursor, i256 %umax.wide)
  %sadd.sat = call i128 @llvm.sadd.sat.i128(i128 %x, i128 %y)
  %sadd.sat.wide = zext i128 %sadd.sat to i256
  call void @put(ptr %cursor, i256 %sadd.sat.wide)
  %uadd.sat = call i128 @llvm.uadd.sat.i128(i128 %x, i128 %y)
  %uadd.sat.wide = zext i128 %uadd.sat to i256
  call void @put(ptr %cursor, i256 %uadd.sat.wide)
  %ssub.sat = call i128 @llvm.ssub.sat.i128(i128 %x, i128 %y)
  %ssub.sat.wide = zext i128 %ssub.sat to i256
  call void @put(ptr %cursor, i256 %ssub.sat.wide)
  %usub.sat = call i128 @llvm.usub.sat.i128(i128 %x, i128 %y)
  %usub.sat.wide = zext i128 %usub.sat to i256
  call void @put(ptr %cursor, i256 %usub.sat.wide)
  %sshl.sat = call i128 @llvm.sshl.sat.i128(i128 %x, i128 %by)
  %sshl.sat.wide = zext i128 %sshl.sat to i256
  call void @put(ptr %cursor, i256 %sshl.sat.wide)
  %scmp = call i8 @llvm.scmp.i8.i128(i128 %x, i128 %y)
  %scmp.wide = zext i8 %scmp to i256
  call void @put(ptr %cursor, i256 %scmp.wide)
  %ucmp = call i8 @llvm.ucmp.i8.i128(i128 %x, i128 %y)
  %ucmp.wide = zext i8 %ucmp to i256
  call void @put(ptr %cursor, i256 %ucmp.wide)
  %sadd.pair = call { i128, i1 } @llvm.sadd.with.overflow.i128(i128 %x, i128 %y)
  %sadd.wraps = extractvalue { i128, i1 } %sadd.pair, 1
  %sadd.wraps.wide = zext i1 %sadd.wraps to i256
  call void @put(ptr %cursor, i256 %sadd.wraps.wide)
  %usub.pair = call { i128, i1 } @llvm.usub.with.overflow.i128(i128 %x, i128 %y)
  %usub.wraps = extractvalue { i128, i1 } %usub.pair, 1
  %usub.wraps.wide = zext i1 %usub.wraps to i256
  call void @put(ptr %cursor, i256 %usub.wraps.wide)
  %smul.pair = call { i128, i1 } @llvm.smul.with.overflow.i128(i128 %x, i128 %y)
  %smul.wraps = extractvalue { i128, i1 } %smul.pair, 1
  %smul.wraps.wide = zext i1 %smul.wraps to i256
  call void @put(ptr %cursor, i256 %smul.wraps.wide)
  %extended = sext i128 %x to i256
  call void @put(ptr %cursor, i256 %extended)
  ret void
}

define void @with_208_bits(ptr %cursor, i256 %a, i256 %b, i32 %n) {
  %x = trunc i256 %a to i208
  %y = trunc i256 %b to i208
  %count = urem i32 %n, 208
  %by = zext i32 %count to i208
  %add = add i208 %x, %y
  %add.wide = zext i208 %add to i256
  call void @put(ptr %cursor, i256 %add.wide)
  %sub = sub i208 %x, %y
  %sub.wide = zext i208 %sub to i256
  call void @put(ptr %cursor, i256 %sub.wide)
  %mul = mul i208 %x, %y
  %mul.wide = zext i208 %mul to i256
  call void @put(ptr %cursor, i256 %mul.wide)
  %xor = xor i208 %x, %y
  %xor.wide = zext i208 %xor to i256
  call void @put(ptr %cursor, i256 %xor.wide)
  %udiv = udiv i208 %x, %y
  %udiv.wide = zext i208 %udiv to i256
  call void @put(ptr %cursor, i256 %udiv.wide)
  %shl = shl i208 %x, %by
  %shl.wide = zext i208 %shl to i256
  call void @put(ptr %cursor, i256 %shl.wide)
  %shl.fixed = shl i208 %x, 180
  %shl.fixed.wide = zext i208 %shl.fixed to i256
  call void @put(ptr %cursor, i256 %shl.fixed.wide)
  %lshr = lshr i208 %x, %by
  %lshr.wide = zext i208 %lshr to i256
  call void @put(ptr %cursor, i256 %lshr.wide)
  %lshr.fixed = lshr i208 %x, 180
  %lshr.fixed.wide = zext i208 %lshr.fixed to i256
  call void @put(ptr %cursor, i256 %lshr.fixed.wide)
  %ashr = ashr i208 %x, %by
  %ashr.wide = zext i208 %ashr to i256
  call void @put(ptr %cursor, i256 %ashr.wide)
  %ashr.fixed = ashr i208 %x, 180
  %ashr.fixed.wide = zext i208 %ashr.fixed to i256
  call void @put(ptr %cursor, i256 %ashr.fixed.wide)
  %eq = icmp eq i208 %x, %y
  %eq.wide = zext i1 %eq to i256
  call void @put(ptr %cursor, i256 %eq.wide)
  %ult = icmp ult i208 %x, %y
  %ult.wide = zext i1 %ult to i256
  call void @put(ptr %cursor, i256 %ult.wide)
  %sle = icmp sle i208 %x, %y
  %sle.wide = zext i1 %sle to i256
  call void @put(ptr %cursor, i256 %sle.wide)
  %ctlz = call i208 @llvm.ctlz.i208(i208 %x, i1 false)
  %ctlz.wide = zext i208 %ctlz to i256
  call void @put(ptr %cursor, i256 %ctlz.wide)
  %cttz = call i208 @llvm.cttz.i208(i208 %x, i1 false)
  %cttz.wide = zext i208 %cttz to i256
  call void @put(ptr %cursor, i256 %cttz.wide)
  %abs = call i208 @llvm.abs.i208(i208 %x, i1 false)
  %abs.wide = zext i208 %abs to i256
  call void @put(ptr %cursor, i256 %abs.wide)
  %ctpop = call i208 @llvm.ctpop.i208(i208 %x)
  %ctpop.wide = zext i208 %ctpop to i256
  call void @put(ptr %cursor, i256 %ctpop.wide)
  %bitreverse = call i208 @llvm.bitreverse.i208(i208 %x)
  %bitreverse.wide = zext i208 %bitreverse to i256
  call void @put(ptr %cursor, i256 %bitreverse.wide)
  %bswap = call i208 @llvm.bswap.i208(i208 %x)
  %bswap.wide = zext i208 %bswap to i256
  call void @put(ptr %cursor, i256 %bswap.wide)
  %smin = call i208 @llvm.smin.i208(i208 %x, i208 %y)
  %smin.wide = zext i208 %smin to i256
  call void @put(ptr %cursor, i256 %smin.wide)
  %umax = call i208 @llvm.umax.i208(i208 %x, i208 %y)
  %umax.wide = zext i208 %umax to i256
  call void @put(ptr %cursor, i256 %umax.wide)
  %sadd.sat = call i208 @llvm.sadd.sat.i208(i208 %x, i208 %y)
  %sadd.sat.wide = zext i208 %sadd.sat to i256
  call void @put(ptr %cursor, i256 %sadd.sat.wide)
  %uadd.sat = call i208 @llvm.uadd.sat.i208(i208 %x, i208 %y)
  %uadd.sat.wide = zext i208 %uadd.sat to i256
  call void @put(ptr %cursor, i256 %uadd.sat.wide)
  %ssub.sat = call i208 @llvm.ssub.sat.i208(i208 %x, i208 %y)
  %ssub.sat.wide = zext i208 %ssub.sat to i256
  call void @put(ptr %cursor, i256 %ssub.sat.wide)
  %usub.sat = call i208 @llvm.usub.sat.i208(i208 %x, i208 %y)
  %usub.sat.wide = zext i208 %usub.sat to i256
  call void @put(ptr %cursor, i256 %usub.sat.wide)
  %sshl.sat = call i208 @llvm.sshl.sat.i208(i208 %x, i208 %by)
  %sshl.sat.wide = zext i208 %sshl.sat to i256
  call void @put(ptr %cursor, i256 %sshl.sat.wide)
  %scmp = call i8 @llvm.scmp.i8.i208(i208 %x, i208 %y)
  %scmp.wide = zext i8 %scmp to i256
  call void @put(ptr %cursor, i256 %scmp.wide)
  %ucmp = call i8 @llvm.ucmp.i8.i208(i208 %x, i208 %y)
  %ucmp.wide = zext i8 %ucmp to i256
  call void @put(ptr %cursor, i256 %ucmp.wide)
  %sadd.pair = call { i208, i1 } @llvm.sadd.with.overflow.i208(i208 %x, i208 %y)
  %sadd.wraps = extractvalue { i208, i1 } %sadd.pair, 1
  %sadd.wraps.wide = zext i1 %sadd.wraps to i256
  call void @put(ptr %cursor, i256 %sadd.wraps.wide)
  %usub.pair = call { i208, i1 } @llvm.usub.with.overflow.i208(i208 %x, i208 %y)
  %usub.wraps = extractvalue { i208, i1 } %usub.pair, 1
  %usub.wraps.wide = zext i1 %usub.wraps to i256
  call void @put(ptr %cursor, i256 %usub.wraps.wide)
  %extended = sext i208 %x to i256
  call void @put(ptr %cursor, i256 %extended)
  ret void
}

declare i64 @llvm.vector.reduce.add.v4i64(<4 x i64>)
declare i65 @llvm.ctlz.i65(i65, i1)
declare i65 @llvm.cttz.i65(i65, i1)
declare i65 @llvm.abs.i65(i65, i1)
declare i65 @llvm.ctpop.i65(i65)
declare i65 @llvm.bitreverse.i65(i65)
declare i65 @llvm.fshl.i65(i65, i65, i65)
declare i65 @llvm.fshr.i65(i65, i65, i65)
declare i65 @llvm.smin.i65(i65, i65)
declare i65 @llvm.umax.i65(i65, i65)
declare i65 @llvm.sadd.sat.i65(i65, i65)
declare i65 @llvm.uadd.sat.i65(i65, i65)
declare i65 @llvm.ssub.sat.i65(i65, i65)
declare i65 @llvm.usub.sat.i65(i65, i65)
declare i65 @llvm.sshl.sat.i65(i65, i65)
declare i8 @llvm.scmp.i8.i65(i65, i65)
declare i8 @llvm.ucmp.i8.i65(i65, i65)
declare { i65, i1 } @llvm.sadd.with.overflow.i65(i65, i65)
declare { i65, i1 } @llvm.usub.with.overflow.i65(i65, i65)
declare { i65, i1 } @llvm.umul.with.overflow.i65(i65, i65)
declare i128 @llvm.ctlz.i128(i128, i1)
declare i128 @llvm.cttz.i128(i128, i1)
declare i128 @llvm.abs.i128(i128, i1)
declare i128 @llvm.ctpop.i128(i128)
declare i128 @llvm.bitreverse.i128(i128)
declare i128 @llvm.bswap.i128(i128)
declare i128 @llvm.fshl.i128(i128, i128, i128)
declare i128 @llvm.fshr.i128(i128, i128, i128)
declare i128 @llvm.smin.i128(i128, i128)
declare i128 @llvm.umax.i128(i128, i128)
declare i128 @llvm.sadd.sat.i128(i128, i128)
declare i128 @llvm.uadd.sat.i128(i128, i128)
declare i128 @llvm.ssub.sat.i128(i128, i128)
declare i128 @llvm.usub.sat.i128(i128, i128)
declare i128 @llvm.sshl.sat.i128(i128, i128)
declare i8 @llvm.scmp.i8.i128(i128, i128)
declare i8 @llvm.ucmp.i8.i128(i128, i128)
declare { i128, i1 } @llvm.sadd.with.overflow.i128(i128, i128)
declare { i128, i1 } @llvm.usub.with.overflow.i128(i128, i128)
declare { i128, i1 } @llvm.smul.with.overflow.i128(i128, i128)
declare i208 @llvm.ctlz.i208(i208, i1)
declare i208 @llvm.cttz.i208(i208, i1)
declare i208 @llvm.abs.i208(i208, i1)
declare i208 @llvm.ctpop.i208(i208)
declare i208 @llvm.bitreverse.i208(i208)
declare i208 @llvm.bswap.i208(i208)
declare i208 @llvm.smin.i208(i208, i208)
declare i208 @llvm.umax.i208(i208, i208)
declare i208 @llvm.sadd.sat.i208(i208, i208)
declare i208 @llvm.uadd.sat.i208(i208, i208)
declare i208 @llvm.ssub.sat.i208(i208, i208)
declare i208 @llvm.usub.sat.i208(i208, i208)
declare i208 @llvm.sshl.sat.i208(i208, i208)
declare i8 @llvm.scmp.i8.i208(i208, i208)
declare i8 @llvm.ucmp.i8.i208(i208, i208)
declare { i208, i1 } @llvm.sadd.with.overflow.i208(i208, i208)
declare { i208, i1 } @llvm.usub.with.overflow.i208(i208, i208)

!air.kernel = !{!0}

!0 = !{ptr @wide_arithmetic, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
