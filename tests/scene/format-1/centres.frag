#version 450
layout(location = 0) out uvec2 centre; // in half pixels

void main() {
    centre = uvec2(gl_FragCoord.xy * 2);
}
