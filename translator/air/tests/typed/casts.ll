; Pointers of different types meet in constants, phis, vectors, aggregates, calls and atomics.
@words = internal addrspace(2) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@table = internal addrspace(2) constant [2 x ptr addrspace(2)] [ptr addrspace(2) @words, ptr addrspace(2) getelementptr (i16, ptr addrspace(2) @words, i64 1)]
@callback = internal addrspace(2) constant ptr @first
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(2) @table to ptr)], section "llvm.metadata"

define void @set_up() section "air.static_init" {
  ret void
}

define ptr @first(ptr byval({ float, i32 }) %copy, ptr %other) {
  ret ptr %other
}

define float @mix(i32 %n, <2 x i64> %offsets) {
entry:
  %pair = alloca { float, i32 }
  %slot = alloca ptr
  %floats = alloca [4 x float]
  switch i32 %n, label %other [ i32 0, label %join
                                i32 1, label %join ]
other:
  %got = call ptr @first(ptr byval({ float, i32 }) %floats, ptr %pair)
  br label %join
join:
  %either = phi ptr [ %floats, %entry ], [ %floats, %entry ], [ %got, %other ]
  %value = load float, ptr %either
  %same = icmp eq ptr %either, %pair
  %old = cmpxchg ptr %slot, ptr null, ptr %either monotonic monotonic
  %many = getelementptr { float, i32 }, ptr %pair, <2 x i64> %offsets, i32 1
  %more = insertelement <2 x ptr> %many, ptr %floats, i32 0
  %one = extractelement <2 x ptr> %many, i32 1
  %wrapped = insertvalue { ptr, i32 } undef, ptr %either, 0
  store { ptr, i32 } %wrapped, ptr %one
  ret float %value
unreached:
  %itself = bitcast ptr %itself to ptr
  store i8 0, ptr %itself
  unreachable
}
