#version 450
// Two triangles that overlap.
layout(location = 0) flat out uint instance;
layout(location = 1) out float shade;
void main() {
    const vec2 corners[] = {{-0.93, -0.87}, {0.71, -0.61}, {-0.52, 0.94}};
    gl_Position = vec4(corners[gl_VertexIndex] * (gl_InstanceIndex == 0 ? 1.0 : -1.0), 0.5, 1.0);
    instance = gl_InstanceIndex;
    shade = 0.1 + 0.4 * gl_VertexIndex;
}
