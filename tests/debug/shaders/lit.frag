#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 color;
struct Light {
    vec2 at;
    float power;
};
float falloff(Light light, inout int count) {
    count++;
    vec2 way = light.at - place;
    return light.power / dot(way, way);
}
void main() {
    Light lights[2] = Light[](Light(vec2(0.5, 3.5), 26), Light(vec2(8.5, 0.5), 50));
    float sum = 0;
    int count = 0;
    for (int i = 0; i < int(gl_FragCoord.x) - 3; i++) {
        float part = falloff(lights[i], count);
        sum += part;
    }
    float slope = dFdx(place.x * place.x);
    if (sum > 100) {
        discard;
    } else if (sum > 2) {
        float sum = 7;
        slope += sum;
    }
    float unused = sqrt(-place.y);
    color = vec4(sum, slope, count, subgroupAdd(place.y));
}
