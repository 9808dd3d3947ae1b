#version 450
/* Two squares that meet along x = 100.5, a column of samples. */
void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    vec2 at = (corner + vec2(gl_InstanceIndex, 0.0)) * vec2(100.5, 32.0);
    if (gl_InstanceIndex == 1 && corner.x == 0.0)
        at.x += GAP;
    gl_Position = vec4(at / vec2(256.0, 32.0) - 1.0, 0.5, 1.0);
}
