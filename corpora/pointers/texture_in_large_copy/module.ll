; A texture is part of a struct of over a kilobyte, which is copied whole.
target triple = "air64_v27-apple-macosx15.0.0"
declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)
declare void @llvm.memcpy.p0.p0.i64(ptr,ptr,i64,i1)

define internal i32 @look(ptr addrspace(1) %t, ptr addrspace(2) %s) {
  %v = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %t, ptr addrspace(2) %s, <2 x float> <float 0.5, float 0.5>, i1 true, <2 x i32> zeroinitializer, i1 true, float 0.0, float 0.0, i32 0)
  %w = extractvalue { <4 x float>, i8 } %v, 0
  %f = extractelement <4 x float> %w, i32 0
  %r = fptoui float %f to i32
  ret i32 %r
}

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %id, ptr addrspace(1) %t0, ptr addrspace(1) %t1, ptr addrspace(2) %sm) {
entry:
  %xp = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %id
  %x = load i32, ptr addrspace(1) %xp, align 4
  %x64 = zext i32 %x to i64
  %s = alloca {ptr addrspace(1), [300 x i32]}, align 8
  %d = alloca {ptr addrspace(1), [300 x i32]}, align 8
  store ptr addrspace(1) %t1, ptr %s
  %w = getelementptr inbounds {ptr addrspace(1), [300 x i32]}, ptr %s, i64 0, i32 1, i64 %x64
  store i32 5, ptr %w
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %d, ptr align 8 %s, i64 1208, i1 false)
  %w2 = getelementptr inbounds {ptr addrspace(1), [300 x i32]}, ptr %d, i64 0, i32 1, i64 %x64
  %n = load i32, ptr %w2
  %t = load ptr addrspace(1), ptr %d
  %l = call i32 @look(ptr addrspace(1) %t, ptr addrspace(2) %sm)
  %r = add i32 %l, %n
  %outp = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %outp, align 4
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4, !5, !6, !7, !8}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.read_write", !"air.address_space", i32 1}
!3 = !{i32 2, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.read_write", !"air.address_space", i32 1}
!4 = !{i32 3, !"air.buffer", !"air.location_index", i32 3, i32 1, !"air.read_write", !"air.address_space", i32 1}
!5 = !{i32 4, !"air.thread_position_in_grid"}
!6 = !{i32 5, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"t0"}
!7 = !{i32 6, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"t1"}
!8 = !{i32 7, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"sm"}
