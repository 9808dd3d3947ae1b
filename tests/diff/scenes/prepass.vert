#version 450
// A slope, whose depths no two drivers have alike. A second triangle lies just behind the first.
invariant gl_Position;

void main() {
    int corner = gl_VertexIndex % 3;
    vec2 at = vec2(corner & 1, corner >> 1) * 4.3 - 1.07;
    gl_Position = vec4(at, 0.31 + 0.0713 * at.x + 0.0437 * at.y + 2e-6 * float(gl_VertexIndex / 3), 1.0);
}
