; Wide integers in globals, structs, vectors, phis and a switch, and with pointers inside them.
; The data layout aligns an i128 to 16 bytes, as those of x86-64 and AArch64 do.
target datalayout = "e-i64:64-i128:128"
target triple = "air64_v26-apple-macosx14.0.0"

%entry = type { i8, i128, [2 x i72] }

@table = addrspace(2) constant [2 x %entry] [
  %entry { i8 1, i128 -2, [2 x i72] [i72 u0xAB0000000000000003, i72 4] },
  %entry { i8 5, i128 1267650600228229401496703205382, [2 x i72] zeroinitializer }
]

define { i128, i8 } @step(i128 %x, <2 x i96> %pair, i32 %which) {
  %one = extractelement <2 x i96> %pair, i32 %which
  %wide = sext i96 %one to i128
  %product = mul i128 %x, 1000000007
  %sum = add i128 %product, %wide
  %result = insertvalue { i128, i8 } { i128 poison, i8 3 }, i128 %sum, 0
  ret { i128, i8 } %result
}

define void @wide_values(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
start:
  %span = alloca { ptr, i64 }
  %copy = alloca { i64, ptr }
  %odd.struct = alloca <{ i32, ptr }>
  %local = alloca [4 x i32]
  %row = getelementptr [4 x i128], ptr addrspace(1) %out, i32 %id
  %which = and i32 %id, 1
  %entry.at = getelementptr %entry, ptr addrspace(2) @table, i32 %which
  %entry = load %entry, ptr addrspace(2) %entry.at
  %first = extractvalue %entry %entry, 1
  %field = extractvalue %entry %entry, 2, 0
  %words.at = getelementptr [6 x i32], ptr addrspace(1) %in, i32 %id
  %words = load <6 x i32>, ptr addrspace(1) %words.at, align 4
  %loaded = bitcast <6 x i32> %words to <2 x i96>
  %field.wide = zext i72 %field to i96
  %added = insertelement <2 x i96> splat (i96 -1), i96 %field.wide, i32 %which
  %swapped = shufflevector <2 x i96> %loaded, <2 x i96> poison, <2 x i32> <i32 1, i32 0>
  %pair = add <2 x i96> %swapped, %added
  br label %loop

loop:
  %x = phi i128 [ %first, %start ], [ %next, %loop ]
  %round = phi i32 [ 0, %start ], [ %round.next, %loop ]
  %lane = and i32 %round, 1
  %stepped = call { i128, i8 } @step(i128 %x, <2 x i96> %pair, i32 %lane)
  %next = extractvalue { i128, i8 } %stepped, 0
  %round.next = add i32 %round, 1
  %more = icmp ult i32 %round, %id
  br i1 %more, label %loop, label %choose

choose:
  %frozen = freeze i128 %next
  store i128 %frozen, ptr addrspace(1) %row
  %id.wide = zext i32 %id to i128
  %high = shl i128 %id.wide, 64
  %key = sub i128 %high, %id.wide
  switch i128 %key, label %pointers [
    i128 0, label %zero
    i128 18446744073709551615, label %one
    i128 u0x2FFFFFFFFFFFFFFFD, label %zero
    i128 -2, label %one
  ]

zero:
  br label %pointers

one:
  br label %pointers

pointers:
  %chosen = phi i120 [ -1, %choose ], [ 7, %zero ], [ u0x110000000000000000000000000022, %one ]
  %to1 = getelementptr i128, ptr addrspace(1) %row, i32 1
  store i120 %chosen, ptr addrspace(1) %to1

  ; A struct of a pointer and a length is copied as one integer, with its members swapped.
  store [4 x i32] [i32 10, i32 20, i32 30, i32 40], ptr %local
  %index = and i32 %id, 3
  %item = getelementptr i32, ptr %local, i32 %index
  store ptr %item, ptr %span
  %length.at = getelementptr { ptr, i64 }, ptr %span, i32 0, i32 1
  store i64 9, ptr %length.at
  %whole = load i128, ptr %span, align 8
  %rotated = call i128 @llvm.fshl.i128(i128 %whole, i128 %whole, i128 64)
  store i128 %rotated, ptr %copy, align 8
  %pointer.at = getelementptr { i64, ptr }, ptr %copy, i32 0, i32 1
  %pointer = load ptr, ptr %pointer.at
  %through = load i32, ptr %pointer
  %to2 = getelementptr i128, ptr addrspace(1) %row, i32 2
  store i32 %through, ptr addrspace(1) %to2

  ; This pointer lies across two limbs.
  %address = ptrtoint ptr %item to i96
  %moved = shl i96 %address, 32
  %tagged = or i96 %moved, 77
  store i96 %tagged, ptr %odd.struct, align 1
  %again = load i96, ptr %odd.struct, align 1
  %untagged = lshr i96 %again, 32
  %pointer.again = inttoptr i96 %untagged to ptr
  %through.again = load i32, ptr %pointer.again
  %to3 = getelementptr i128, ptr addrspace(1) %row, i32 3
  store i32 %through.again, ptr addrspace(1) %to3
  ret void
}

declare i128 @llvm.fshl.i128(i128, i128, i128)

!air.kernel = !{!0}

!0 = !{ptr @wide_values, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
