#version 450
layout(binding = 0) uniform Tint { vec4 tint; };
layout(binding = 1) uniform sampler2D corners;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;

void main() {
    float rings = 0.75 + 0.25 * cos(3 * dot(place, place));
    color = tint * vec4(rings * texture(corners, place / 2 + 0.5).rgb, 1);
}
