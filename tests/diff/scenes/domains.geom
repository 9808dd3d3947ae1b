// Shrinks each triangle and colours it by its centre, which shows the pattern whatever the order of the corners.
#version 460
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec2 corners[];
layout(location = 0) out vec2 shade;

void main() {
    vec4 centre = (gl_in[0].gl_Position + gl_in[1].gl_Position + gl_in[2].gl_Position) / 3.0;
    for (int i = 0; i < 3; i++) {
        gl_Position = mix(centre, gl_in[i].gl_Position, 0.8);
        shade = (corners[0] + corners[1] + corners[2]) / 3.0;
        EmitVertex();
    }
}
