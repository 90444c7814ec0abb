; The usual ids of a function constant at Metal's last index are too high for MoltenVK. The other has ids beside the spare ones.
target triple = "air64_v26-apple-macosx14.0.0"

@first = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer", align 4
@last = internal addrspace(2) externally_initialized constant i64 undef, section "air.fc_initializer", align 8

define void @last_constant_index(ptr addrspace(1) %out) {
  %first = load i32, ptr addrspace(2) @first, align 4
  %last = load i64, ptr addrspace(2) @last, align 8
  %wide = zext i32 %first to i64
  %sum = add i64 %last, %wide
  store i64 %sum, ptr addrspace(1) %out, align 8
  ret void
}

!air.kernel = !{!0}
!air.function_constants = !{!2, !3}

!0 = !{ptr @last_constant_index, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.arg_name", !"out"}
!2 = !{ptr addrspace(2) @first, !"uint", !"first", i32 0, i1 true}
!3 = !{ptr addrspace(2) @last, !"ulong", !"last", i32 65535, i1 true}
