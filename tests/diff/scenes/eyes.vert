#version 460
#extension GL_ARB_shader_viewport_layer_array : require

void main() {
    gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
    gl_Layer = gl_InstanceIndex;
}
