; The spare lanes beside a single thread load a step of 0 from threadgroup memory, and would never leave the first loop.
target triple = "air64_v27-apple-macosx15.0.0"

@steps = internal addrspace(3) global [2 x i32] undef, align 4

define void @k(ptr addrspace(1) %out) {
entry:
  store <2 x i32> <i32 2, i32 2>, ptr addrspace(3) @steps, align 4
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  %index = and i32 %i, 1
  %from = getelementptr inbounds i32, ptr addrspace(3) @steps, i32 %index
  %step = load i32, ptr addrspace(3) %from, align 4
  %i.next = add i32 %i, %step
  %first.again = icmp ult i32 %i.next, 5
  br i1 %first.again, label %first, label %second
second:
  %x = phi i32 [ %i.next, %first ], [ %x.next, %second ]
  %x.next = mul i32 %x, 3
  %second.again = icmp ult i32 %x.next, 1000
  br i1 %second.again, label %second, label %done
done:
  store i32 %x.next, ptr addrspace(1) %out, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
