#version 460
#extension GL_EXT_fragment_shading_rate : require
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec3 corners[];
layout(location = 0) out vec3 shade;

void main() {
    const int rates[] = {1, 5, 9, 10};
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_PrimitiveShadingRateEXT = rates[gl_PrimitiveIDIn];
        shade = corners[i];
        EmitVertex();
    }
}
