#version 460
layout(vertices = 4) out;
layout(location = 0) in vec2 corner[];
layout(location = 0) out vec2 control[];
layout(location = 1) patch out float tint;

float level(int a, int b) { return 1.7 + 2.3 * dot(control[a] + control[b], vec2(1.0, 0.5)); }

void main() {
    control[gl_InvocationID] = corner[gl_InvocationID];
    barrier();
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter = float[](level(0, 2), level(0, 1), level(1, 3), level(2, 3));
        gl_TessLevelInner = float[](level(0, 3), level(0, 3) - 1.0);
        tint = 0.25 * gl_PrimitiveID;
    }
}
