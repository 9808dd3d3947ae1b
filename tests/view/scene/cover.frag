#version 450

layout(location = 0) flat in int instance;
layout(location = 0) out vec4 color;

// Red, or blue that shows where in its row the fragment was shaded.
void main() {
    color = instance == 1 ? vec4(1, 0, 0, 1) : vec4(0, 0, gl_FragCoord.x * 8 / 255, 1);
}
