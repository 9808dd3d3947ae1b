#version 460
layout(binding = 0) uniform sampler2D textures[2];
layout(location = 0) out vec4 color;

void main() {
    vec2 place = gl_FragCoord.xy / 32;
    color = vec4(textureLod(textures[0], place, 0).rg, textureLod(textures[1], place, 0).b, 1);
}
