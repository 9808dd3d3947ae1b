#version 450
#extension GL_EXT_fragment_shading_rate : enable
#extension GL_ARB_shader_viewport_layer_array : enable

void main() {
    gl_Position = vec4(gl_VertexIndex % 2, gl_VertexIndex / 2, 0, 1);
#ifdef RATE
    gl_PrimitiveShadingRateEXT = 0;
#endif
#ifdef VIEWPORT
    gl_ViewportIndex = 0;
#endif
}
