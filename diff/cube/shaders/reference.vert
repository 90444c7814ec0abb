#version 450
// The reference for the cube's vertex function. `precise` forbids contraction, which the AIR does not ask for.

layout(set = 0, binding = 0, std430) readonly buffer Frame {
    mat4 transform;
    vec4 light;
} frame;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec2 place;
layout(location = 1) out float brightness;

void main() {
    precise vec4 clip = frame.transform[0] * position.x;
    precise float cosine = normal.x * frame.light.x;
    for (int axis = 1; axis < 3; axis++) {
        clip += frame.transform[axis] * position[axis];
        cosine += normal[axis] * frame.light[axis];
    }
    clip += frame.transform[3];
    precise float lit = 0.25 + 0.75 * max(cosine, 0.0);

    gl_Position = clip;
    place = uv;
    brightness = lit;
}
