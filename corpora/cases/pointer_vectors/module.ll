; Vectors of pointers: constants, each form of getelementptr, casts, comparisons, choices, and in memory.
target triple = "air64_v26-apple-macosx14.0.0"

%pair = type { i32, i32 }

@low = addrspace(2) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@high = addrspace(2) constant [4 x i32] [i32 100, i32 200, i32 300, i32 400]
@tables = addrspace(2) constant { i8, <2 x ptr addrspace(2)> } {
  i8 0, <2 x ptr addrspace(2)> <ptr addrspace(2) @high, ptr addrspace(2) @low>
}

define <4 x ptr> @reversed(<4 x ptr> %pointers) {
  %result = shufflevector <4 x ptr> %pointers, <4 x ptr> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x ptr> %result
}

define void @pointer_vectors(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %id) {
start:
  %pairs = alloca [4 x %pair]
  %other = alloca i32
  %saved = alloca <4 x ptr>
  %row = getelementptr [6 x i32], ptr addrspace(1) %out, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %row, <6 x i64> <i64 0, i64 1, i64 2, i64 3, i64 4, i64 5>
  %from = getelementptr [8 x i32], ptr addrspace(1) %in, i32 %id
  %data = load <8 x i32>, ptr addrspace(1) %from, align 4
  store <8 x i32> %data, ptr %pairs, align 4
  store i32 55, ptr %other
  %seconds = getelementptr %pair, ptr %pairs, <4 x i32> <i32 0, i32 1, i32 2, i32 3>, <4 x i32> splat (i32 1)
  br label %loop

loop:
  %pointers = phi <4 x ptr> [ %seconds, %start ], [ %turned, %loop ]
  %round = phi i32 [ 0, %start ], [ %round.next, %loop ]
  %turned = call <4 x ptr> @reversed(<4 x ptr> %pointers)
  %round.next = add i32 %round, 1
  %more = icmp ult i32 %round, %id
  br i1 %more, label %loop, label %done

done:
  %lane = and i32 %id, 3
  %chosen = extractelement <4 x ptr> %turned, i32 %lane
  %second = load i32, ptr %chosen
  %to0 = extractelement <6 x ptr addrspace(1)> %to, i32 0
  store i32 %second, ptr addrspace(1) %to0

  %firsts = getelementptr i32, <4 x ptr> %turned, i64 -1
  %mixed = insertelement <4 x ptr> %firsts, ptr %other, i32 %lane
  store <4 x ptr> %mixed, ptr %saved
  %saved.at = getelementptr ptr, ptr %saved, i32 2
  %third = load ptr, ptr %saved.at
  %third.value = load i32, ptr %third
  %to1 = extractelement <6 x ptr addrspace(1)> %to, i32 1
  store i32 %third.value, ptr addrspace(1) %to1

  %below = icmp ult <4 x ptr> %turned, %seconds
  %below.bits = bitcast <4 x i1> %below to i4
  %below.word = zext i4 %below.bits to i32
  %to2 = extractelement <6 x ptr addrspace(1)> %to, i32 2
  store i32 %below.word, ptr addrspace(1) %to2

  %least = select <4 x i1> %below, <4 x ptr> %turned, <4 x ptr> %seconds
  %least.numbers = ptrtoint <4 x ptr> %least to <4 x i64>
  %second.numbers = ptrtoint <4 x ptr> %seconds to <4 x i64>
  %last.least = extractelement <4 x i64> %least.numbers, i32 3
  %last.second = extractelement <4 x i64> %second.numbers, i32 3
  %distance = sub i64 %last.second, %last.least
  %distance.word = trunc i64 %distance to i32
  %to3 = extractelement <6 x ptr addrspace(1)> %to, i32 3
  store i32 %distance.word, ptr addrspace(1) %to3

  %before = sub <4 x i64> %least.numbers, splat (i64 4)
  %from.numbers = inttoptr <4 x i64> %before to <4 x ptr>
  %from.number = extractelement <4 x ptr> %from.numbers, i32 2
  %from.number.value = load i32, ptr %from.number
  %to4 = extractelement <6 x ptr addrspace(1)> %to, i32 4
  store i32 %from.number.value, ptr addrspace(1) %to4

  %tables.at = getelementptr { i8, <2 x ptr addrspace(2)> }, ptr addrspace(2) @tables, i32 0, i32 1
  %tables = load <2 x ptr addrspace(2)>, ptr addrspace(2) %tables.at
  %is.early = icmp ult i32 %id, 4
  %bases = select i1 %is.early, <2 x ptr addrspace(2)> %tables,
    <2 x ptr addrspace(2)> getelementptr (i32, ptr addrspace(2) @low, <2 x i64> <i64 1, i64 2>)
  %items = getelementptr i32, <2 x ptr addrspace(2)> %bases, <2 x i32> <i32 1, i32 -1>
  %more.items = getelementptr i32, <2 x ptr addrspace(2)> %items, i32 1
  %side = and i32 %id, 1
  %item = extractelement <2 x ptr addrspace(2)> %more.items, i32 %side
  %item.value = load i32, ptr addrspace(2) %item
  %to5 = extractelement <6 x ptr addrspace(1)> %to, i32 5
  store i32 %item.value, ptr addrspace(1) %to5
  ret void
}

!air.kernel = !{!0}

!0 = !{ptr @pointer_vectors, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.arg_name", !"in"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_grid", !"air.arg_name", !"id"}
