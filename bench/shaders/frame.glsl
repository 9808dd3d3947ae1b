const int LIGHT_COUNT = 4;

struct Light {
    vec4 position;
    vec4 color;
};

layout(set = 0, binding = 0) uniform Frame {
    mat4 view_projection;
    vec4 eye;
    Light lights[LIGHT_COUNT];
} frame;
