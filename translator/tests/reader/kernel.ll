; A kernel with every key that a kernel's metadata may have, each on something that it uses.
@on.MTL_FC_INIT_0_b = internal addrspace(2) externally_initialized constant i8 undef, section "air.fc_initializer"
@on = internal addrspace(2) global i8 0
@state = internal addrspace(2) constant [2 x i64] [i64 34901797601017929, i64 0]

define internal void @start() section "air.static_init" {
  %on = load i8, ptr addrspace(2) @on.MTL_FC_INIT_0_b
  store i8 %on, ptr addrspace(2) @on
  ret void
}

define void @k(ptr addrspace(1) %out, ptr addrspace(2) %pair, ptr addrspace(1) %image, ptr addrspace(1) %target, ptr addrspace(2) %table, i32 %id) {
  %word = load i32, ptr addrspace(2) %pair
  %at = getelementptr i8, ptr addrspace(2) %pair, i32 4
  %byte = load i8, ptr addrspace(2) %at
  store i32 %word, ptr addrspace(1) %out
  %narrow = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %wide = zext i8 %byte to i32
  store i32 %wide, ptr addrspace(1) %narrow
  %first = call <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1) %image, ptr addrspace(2) @state, <2 x float> zeroinitializer, i1 false, <2 x i32> zeroinitializer, i1 true, float 0.0, i32 0)
  %resident = load ptr addrspace(1), ptr addrspace(2) %table
  %second = call <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1) %resident, ptr addrspace(2) @state, <2 x float> zeroinitializer, i1 false, <2 x i32> zeroinitializer, i1 true, float 0.0, i32 0)
  %sum = fadd <4 x float> %first, %second
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %target, <2 x i32> zeroinitializer, <4 x float> %sum, i32 0, i32 2)
  ret void
}

declare <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, i32)
declare void @air.write_texture_2d.v4f32(ptr addrspace(1), <2 x i32>, <4 x float>, i32, i32)

!air.kernel = !{!0}
!air.version = !{!20}
!air.language_version = !{!20}
!air.source_file_name = !{!21}
!air.compile_options = !{!22, !23}
!air.function_constants = !{!24}
!air.sampler_states = !{!25}
!llvm.module.flags = !{!26}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4, !5, !6}, !7}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_align_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!2 = !{i32 1, !"air.function_constant", !8, !"air.buffer", !"air.buffer_size", i32 8, !"air.location_index", i32 1, i32 1, !"air.read", !"air.struct_type_info", !9, !"air.arg_type_size", i32 8}
!3 = !{i32 2, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample"}
!4 = !{i32 3, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.write"}
!5 = !{i32 4, !"air.indirect_buffer", !"air.buffer_size", i32 8, !"air.location_index", i32 2, i32 1, !"air.struct_type_info", !10}
!6 = !{i32 5, !"air.thread_position_in_grid", !"air.arg_unused"}
!7 = !{!"air.max_work_group_size", i32 32}
!8 = !{ptr addrspace(2) @on, !"bool", !"on"}
!9 = !{i32 0, i32 4, i32 0, !"uint", !"word", i32 4, i32 1, i32 0, !"uchar", !"byte"}
!10 = !{i32 0, i32 8, i32 0, !"texture2d<float, sample>", !"resident", !"air.indirect_argument", !11}
!11 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample"}
!20 = !{i32 2, i32 7, i32 0}
!21 = !{!"k.metal"}
!22 = !{!"air.compile.denorms_disable"}
!23 = !{!"air.compile.fast_math_enable"}
!24 = !{ptr addrspace(2) @on.MTL_FC_INIT_0_b, !"bool", !"enabled", i32 0, i1 true}
!25 = !{!"air.sampler_state", ptr addrspace(2) @state}
!26 = !{i32 7, !"air.max_textures", i32 128}
