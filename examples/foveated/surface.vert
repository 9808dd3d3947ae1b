#version 450
// Makes each shape from its formula: an instance is one triangle strip of a grid over the surface.
#extension GL_GOOGLE_include_directive : require
#include "court.glsl"

layout(push_constant) uniform Shape {
    int kind;
    int cells_per_strip;
    int strips_per_object;
} shape;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 to_eye;
layout(location = 3) out vec2 uv;
layout(location = 4) flat out vec4 tint;    // alpha: how metallic
layout(location = 5) flat out vec2 finish; // texture layer, roughness

const int FLOOR = 0, COLUMN = 1, ARCH = 2, PEDESTAL = 3, KNOT = 4, BALL = 5;
const float NEAR = 0.5, FAR = 400.0;

vec3 lathe(float turn, float radius, float height) {
    return vec3(radius * sin(2.0 * PI * turn), height, radius * cos(2.0 * PI * turn));
}

float bead(float at, float centre, float width) {
    float d = (at - centre) / width;
    return exp(-d * d * d * d);
}

vec3 column_foot(int object) {
    return vec3(object % 2 == 0 ? -ARCADE_X : ARCADE_X, 0.0, FIRST_COLUMN_Z - COLUMN_SPACING * float(object / 2));
}

vec3 column(vec2 p) {
    float along = p.y - 0.13 * sin(2.0 * PI * p.y); // more of the strips go to the base and the capital
    float shaft = bead(along, 0.5, 0.42);
    float radius = COLUMN_RADIUS * (1.05 - 0.15 * along) + 0.014 * shaft * cos(24.0 * PI * p.x) +
                   0.17 * bead(along, 0.0, 0.035) + 0.08 * bead(along, 0.06, 0.015) + 0.06 * bead(along, 0.91, 0.01) +
                   0.2 * bead(along, 0.985, 0.04);
    return lathe(p.x, radius, COLUMN_HEIGHT * along);
}

vec3 arch(vec2 p) {
    vec3 section = lathe(p.x, 0.25 - 0.035 * cos(8.0 * PI * p.x), 0.0);
    float radius = 0.5 * COLUMN_SPACING + section.z;
    return vec3(section.x, COLUMN_HEIGHT + radius * sin(PI * p.y), radius * cos(PI * p.y) - 0.5 * COLUMN_SPACING);
}

vec3 pedestal(vec2 p) {
    float steps = 4.0 * p.y;
    float radius = 1.7 * (1.0 - 0.2 * (floor(steps) + smoothstep(0.5, 1.0, fract(steps)))) * smoothstep(1.0, 0.9, p.y);
    return lathe(p.x, radius, 0.17 * (floor(steps) + smoothstep(0.0, 0.6, fract(steps))));
}

vec3 trefoil(float t) {
    float radius = KNOT_RADIUS + KNOT_SWING * cos(3.0 * t);
    return vec3(radius * sin(2.0 * t), radius * cos(2.0 * t), KNOT_SWING * sin(3.0 * t));
}

vec3 knot(vec2 p) {
    float t = 2.0 * PI * p.y;
    vec3 centre = trefoil(t);
    vec3 along = normalize(trefoil(t + 0.1) - trefoil(t - 0.1));
    vec3 side = normalize(cross(along, vec3(0.0, 0.0, 1.0)));
    vec3 section = lathe(p.x, KNOT_THICKNESS * (1.0 + 0.06 * cos(10.0 * PI * p.x + 18.0 * t)), 0.0);
    return KNOT_CENTRE + centre + section.x * side + section.z * cross(side, along);
}

vec3 surface(vec2 p, int object) {
    switch (shape.kind) {
    case FLOOR: return vec3(240.0 * (p.x - 0.5), 0.0, 12.0 - 200.0 * p.y);
    case COLUMN: return column_foot(object) + column(p);
    case ARCH: return column_foot(object) + arch(p);
    case PEDESTAL: return pedestal(p);
    case KNOT: return knot(p);
    default:
        float latitude = PI * (0.99 * p.y - 0.495);
        return BALLS[object].xyz + BALLS[object].w * lathe(p.x, cos(latitude), sin(latitude));
    }
}

void set_material(vec2 p, int object) {
    const vec4 BALL_TINTS[BALL_COUNT] =
        vec4[](vec4(0.7, 0.04, 0.03, 0.0), vec4(0.02, 0.36, 0.36, 0.0), vec4(0.95, 0.5, 0.35, 1.0),
               vec4(0.05, 0.12, 0.55, 0.0), vec4(0.9, 0.92, 0.95, 1.0));
    uv = p * vec2(2.0, 3.0) + 0.37 * float(object);
    tint = vec4(0.86, 0.78, 0.68, 0.0);
    finish = vec2(1.0, 0.55);
    if (shape.kind == FLOOR) {
        uv = position.xz / 1.6;
        tint.rgb = vec3(1.0);
        finish = vec2(0.0, 0.35);
    } else if (shape.kind == PEDESTAL) {
        uv = 0.5 * position.xz + position.y;
    } else if (shape.kind == KNOT) {
        uv = p * vec2(1.0, 12.0);
        tint = vec4(1.0, 0.62, 0.2, 0.8);
        finish.y = 0.4;
    } else if (shape.kind == BALL) {
        tint = BALL_TINTS[object];
        finish.y = 0.3;
    }
}

void main() {
    int object = gl_InstanceIndex / shape.strips_per_object;
    int strip = gl_InstanceIndex % shape.strips_per_object;
    vec2 cell = 1.0 / vec2(shape.cells_per_strip, shape.strips_per_object);
    vec2 p = cell * vec2(gl_VertexIndex / 2, strip + 1 - gl_VertexIndex % 2);

    position = surface(p, object);
    vec3 across = surface(p + vec2(0.1 * cell.x, 0.0), object) - position;
    vec3 along = surface(p + vec2(0.0, 0.1 * cell.y), object) - position;
    normal = normalize(cross(across, along) + vec3(0.0, 1e-12, 0.0));
    set_material(p, object);

    mat3 axes = camera_axes();
    to_eye = camera.position + axes[0] * camera.eye_distance * (float(gl_ViewIndex) - 0.5) - position;
    vec3 view = -to_eye * axes;
    gl_Position = vec4(camera.focal_length * vec2(view.x / camera.aspect_ratio, -view.y),
                       (view.z - NEAR) * FAR / (FAR - NEAR), view.z);
}
