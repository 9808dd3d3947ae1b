// The camera and the layout of the court, in metres with y up. Geometry and shadows both follow from these.
#extension GL_EXT_multiview : require

layout(set = 0, binding = 0) uniform Camera {
    vec3 position;
    float aspect_ratio;
    vec3 target;
    float focal_length; // in half picture heights
    float eye_distance;
} camera;

const float PI = 3.14159265;

const float ARCADE_X = 5.0;
const float FIRST_COLUMN_Z = 7.2;
const float COLUMN_SPACING = 3.2;
const float COLUMN_HEIGHT = 3.6;
const float COLUMN_RADIUS = 0.3;

const vec3 KNOT_CENTRE = vec3(0.0, 2.25, 0.0);
const float KNOT_RADIUS = 0.95;
const float KNOT_SWING = 0.4;
const float KNOT_THICKNESS = 0.21;

const int BALL_COUNT = 5;
const vec4 BALLS[BALL_COUNT] = vec4[](vec4(-2.5, 0.55, 1.6, 0.55), vec4(2.7, 0.7, 0.6, 0.7), vec4(1.75, 0.3, 2.5, 0.3),
                                      vec4(-2.9, 0.75, -3.5, 0.75), vec4(-1.2, 0.24, 2.8, 0.24));

// Columns: right, up and forward.
mat3 camera_axes() {
    vec3 forward = normalize(camera.target - camera.position);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    return mat3(right, cross(right, forward), forward);
}
