#version 450
#extension GL_EXT_fragment_shading_rate : require
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

void main() {
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_PrimitiveShadingRateEXT = i == 0 ? gl_ShadingRateFlag4HorizontalPixelsEXT | gl_ShadingRateFlag2VerticalPixelsEXT : 0;
        EmitVertex();
    }
}
