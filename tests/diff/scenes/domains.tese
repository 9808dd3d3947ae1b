#version 460
layout(quads, equal_spacing, ccw) in;
layout(location = 0) out vec2 coordinate;

void main() {
    coordinate = gl_TessCoord.xy;
    vec2 cell = vec2(gl_PrimitiveID % 6, gl_PrimitiveID / 6);
    gl_Position = vec4((cell + 0.06 + coordinate * 0.9) / 3.0 - 1.0, 0.5, 1);
    gl_PointSize = 1.0;
}
