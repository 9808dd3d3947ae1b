#version 450
layout(location = 0) in vec2 position;
layout(location = 0) out vec2 place;

void main() {
    place = position;
    gl_Position = vec4(position, 0, 1);
}
