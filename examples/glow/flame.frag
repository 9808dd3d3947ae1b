#version 450

layout(location = 0) in float height;
layout(location = 0) out vec4 color;

// The bug that docs/debugging.md finds: a coarse fragment's centre may lie outside the triangle.
float heat(float at) {
    return pow(at, 1.5);
}

void main() {
    float edge = min(fwidth(height), 1.0);
    float glow = heat(height) + edge;
    color = vec4(4.0, 1.0 + 3.0 * glow, glow, 1.0);
}
