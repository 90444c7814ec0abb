#version 450
// The reference for the cube's fragment function.

layout(set = 1, binding = 0) uniform texture2D skin;
layout(set = 1, binding = 1) uniform sampler smoothly;

layout(location = 0) in vec2 place;
layout(location = 1) in float brightness;

layout(location = 0) out vec4 colour;

void main() {
    precise vec3 lit = brightness * texture(sampler2D(skin, smoothly), place).rgb;
    colour = vec4(lit, 1.0);
}
