#version 450

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(0.25, 0.5, 1.0 + place.y, 1.0);
}
