; options: --profile lavapipe
; Each column leaves the search in another iteration, and then uses the key that it found and the place of that key.
target triple = "air64_v27-apple-macosx15.0.0"

define <4 x float> @search(ptr addrspace(1) %keys, ptr addrspace(1) %values, <4 x float> %position) {
entry:
  %x = extractelement <4 x float> %position, i64 0
  %count = load i32, ptr addrspace(1) %keys, align 4
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ %next, %latch ]
  %key.at = getelementptr float, ptr addrspace(1) %keys, i32 %i
  %key = load float, ptr addrspace(1) %key.at, align 4
  %is.found = fcmp ogt float %key, %x
  br i1 %is.found, label %found, label %latch

latch:
  %next = add i32 %i, 1
  %is.last = icmp eq i32 %i, %count
  br i1 %is.last, label %missing, label %loop

found:
  %value.at = getelementptr float, ptr addrspace(1) %values, i32 %i
  %value = load float, ptr addrspace(1) %value.at, align 4
  %red = insertelement <4 x float> zeroinitializer, float %key, i64 0
  %both = insertelement <4 x float> %red, float %value, i64 1
  ret <4 x float> %both

missing:
  ret <4 x float> zeroinitializer
}

!air.fragment = !{!0}
!0 = !{ptr @search, !{!1}, !{!2, !3, !4}}
!1 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4"}
!2 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 1}
!3 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read", !"air.address_space", i32 1}
!4 = !{i32 2, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4"}
