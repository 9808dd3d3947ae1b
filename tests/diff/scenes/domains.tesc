// 6x6 patches with levels from below 1 to 9. In the first row all of a patch's are equal, and in the second whole.
#version 460
layout(vertices = 1) out;

float level(int which) {
    uint hash = uint(gl_PrimitiveID * 6 + (gl_PrimitiveID < 6 ? 0 : which) + 1) * 2654435761u;
    hash = (hash ^ hash >> 15) * 2246822519u >> 24;
    return gl_PrimitiveID < 6 ? 1.0 + gl_PrimitiveID : gl_PrimitiveID < 12 ? 1.0 + hash % 4 : 0.5 + hash / 32.0 + 0.01;
}

void main() {
    gl_TessLevelOuter = float[](level(0), level(1), level(2), level(3));
    gl_TessLevelInner = float[](level(4), level(5));
}
