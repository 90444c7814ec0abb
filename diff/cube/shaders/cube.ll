; The cube's shaders, in AIR. In Metal's shading language, without fast math, they would be:
;
;   struct Uniforms { float4x4 transform; float4 light; };
;   struct Corner { float3 position [[attribute(0)]]; float3 normal [[attribute(1)]]; float2 uv [[attribute(2)]]; };
;   struct Lit { float4 position [[position]]; float2 uv [[user(uv)]]; float shade [[user(shade)]];
;                float3 normal [[user(normal)]]; };
;
;   vertex Lit cube_vertex(Corner in [[stage_in]], constant Uniforms &u [[buffer(0)]]) {
;       float3 lit = in.normal * u.light.xyz;
;       float shade = 0.25 + 0.75 * fmax(lit.x + lit.y + lit.z, 0.0);
;       return {u.transform * float4(in.position, 1), in.uv, shade, in.normal};
;   }
;
;   struct Shaded { float shade [[user(shade)]]; float2 uv [[user(uv)]]; };
;
;   fragment float4 cube_fragment(Shaded in [[stage_in]], texture2d<float> skin [[texture(0)]]) {
;       constexpr sampler smooth(address::repeat, filter::linear, mip_filter::linear);
;       return float4(skin.sample(smooth, in.uv).rgb * in.shade, 1);
;   }
;
; The fragment function leaves out `normal`, so the stages agree on locations only once they are linked.

target triple = "air64_v26-apple-macosx14.0.0"

%Uniforms = type { [4 x <4 x float>], <4 x float> }
%Lit = type <{ <4 x float>, <2 x float>, float, <3 x float> }>

@smooth = internal addrspace(2) constant i64 34901797600512658, align 8

define %Lit @cube_vertex(<3 x float> %position, <3 x float> %normal, <2 x float> %uv, ptr addrspace(2) %u) {
  %column0 = load <4 x float>, ptr addrspace(2) %u, align 16
  %at1 = getelementptr inbounds %Uniforms, ptr addrspace(2) %u, i64 0, i32 0, i64 1
  %column1 = load <4 x float>, ptr addrspace(2) %at1, align 16
  %at2 = getelementptr inbounds %Uniforms, ptr addrspace(2) %u, i64 0, i32 0, i64 2
  %column2 = load <4 x float>, ptr addrspace(2) %at2, align 16
  %at3 = getelementptr inbounds %Uniforms, ptr addrspace(2) %u, i64 0, i32 0, i64 3
  %column3 = load <4 x float>, ptr addrspace(2) %at3, align 16
  %x = shufflevector <3 x float> %position, <3 x float> poison, <4 x i32> zeroinitializer
  %y = shufflevector <3 x float> %position, <3 x float> poison, <4 x i32> <i32 1, i32 1, i32 1, i32 1>
  %z = shufflevector <3 x float> %position, <3 x float> poison, <4 x i32> <i32 2, i32 2, i32 2, i32 2>
  %along_x = fmul <4 x float> %column0, %x
  %along_y = fmul <4 x float> %column1, %y
  %along_z = fmul <4 x float> %column2, %z
  %flat = fadd <4 x float> %along_x, %along_y
  %solid = fadd <4 x float> %flat, %along_z
  %clip = fadd <4 x float> %solid, %column3

  %at_light = getelementptr inbounds %Uniforms, ptr addrspace(2) %u, i64 0, i32 1
  %light4 = load <4 x float>, ptr addrspace(2) %at_light, align 16
  %light = shufflevector <4 x float> %light4, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %lit = fmul <3 x float> %normal, %light
  %lit_x = extractelement <3 x float> %lit, i64 0
  %lit_y = extractelement <3 x float> %lit, i64 1
  %lit_z = extractelement <3 x float> %lit, i64 2
  %lit_xy = fadd float %lit_x, %lit_y
  %cosine = fadd float %lit_xy, %lit_z
  %facing = call float @air.fmax.f32(float %cosine, float 0.0)
  %diffuse = fmul float %facing, 0.75
  %shade = fadd float %diffuse, 0.25

  %out0 = insertvalue %Lit undef, <4 x float> %clip, 0
  %out1 = insertvalue %Lit %out0, <2 x float> %uv, 1
  %out2 = insertvalue %Lit %out1, float %shade, 2
  %out3 = insertvalue %Lit %out2, <3 x float> %normal, 3
  ret %Lit %out3
}

define <4 x float> @cube_fragment(float %shade, <2 x float> %uv, ptr addrspace(1) %skin) {
  %sample = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %skin, ptr addrspace(2) @smooth, <2 x float> %uv, i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 0.0, i32 0)
  %texel = extractvalue { <4 x float>, i8 } %sample, 0
  %shade1 = insertelement <4 x float> poison, float %shade, i64 0
  %shade4 = shufflevector <4 x float> %shade1, <4 x float> poison, <4 x i32> zeroinitializer
  %shaded = fmul <4 x float> %texel, %shade4
  %opaque = insertelement <4 x float> %shaded, float 1.0, i64 3
  ret <4 x float> %opaque
}

declare float @air.fmax.f32(float, float)
declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.vertex = !{!0}
!air.fragment = !{!20}
!air.sampler_states = !{!30}

!0 = !{ptr @cube_vertex, !1, !2}
!1 = !{!3, !4, !5, !6}
!2 = !{!7, !8, !9, !10}
!3 = !{!"air.position", !"air.arg_type_name", !"float4", !"air.arg_name", !"position"}
!4 = !{!"air.vertex_output", !"user(uv)", !"air.arg_type_name", !"float2", !"air.arg_name", !"uv"}
!5 = !{!"air.vertex_output", !"user(shade)", !"air.arg_type_name", !"float", !"air.arg_name", !"shade"}
!6 = !{!"air.vertex_output", !"user(normal)", !"air.arg_type_name", !"float3", !"air.arg_name", !"normal"}
!7 = !{i32 0, !"air.vertex_input", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"float3", !"air.arg_name", !"position"}
!8 = !{i32 1, !"air.vertex_input", !"air.location_index", i32 1, i32 1, !"air.arg_type_name", !"float3", !"air.arg_name", !"normal"}
!9 = !{i32 2, !"air.vertex_input", !"air.location_index", i32 2, i32 1, !"air.arg_type_name", !"float2", !"air.arg_name", !"uv"}
!10 = !{i32 3, !"air.buffer", !"air.buffer_size", i32 80, !"air.location_index", i32 0, i32 1, !"air.read", !"air.address_space", i32 2, !"air.struct_type_info", !11, !"air.arg_type_size", i32 80, !"air.arg_type_align_size", i32 16, !"air.arg_type_name", !"Uniforms", !"air.arg_name", !"u"}
!11 = !{i32 0, i32 64, i32 0, !"float4x4", !"transform", i32 64, i32 16, i32 0, !"float4", !"light"}
!20 = !{ptr @cube_fragment, !21, !22}
!21 = !{!23}
!22 = !{!24, !25, !26}
!23 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"float4"}
!24 = !{i32 0, !"air.fragment_input", !"user(shade)", !"air.center", !"air.perspective", !"air.arg_type_name", !"float", !"air.arg_name", !"shade"}
!25 = !{i32 1, !"air.fragment_input", !"user(uv)", !"air.center", !"air.perspective", !"air.arg_type_name", !"float2", !"air.arg_name", !"uv"}
!26 = !{i32 2, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"skin"}
!30 = !{!"air.sampler_state", ptr addrspace(2) @smooth}
