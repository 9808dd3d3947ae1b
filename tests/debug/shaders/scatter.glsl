// Triangles of many sizes, at random depths. The instance index is the seed.
layout(location = 0) out vec2 uv;

vec3 random(uint n) {
    uvec3 v = (n + 7919u * uint(gl_InstanceIndex)) * uvec3(0x9e3779b9u, 0x85ebca6bu, 0xc2b2ae35u);
    v = (v ^ v >> 15) * 0x2c1b3c6du;
    return vec3((v ^ v >> 13) & 0xffffu) / 65536.0;
}

void scatter() {
    vec3 triangle = random(uint(1000 + gl_VertexIndex / 3)), corner = random(uint(gl_VertexIndex));
    uv = triangle.xy + (corner.xy - 0.5) * 2.0 * triangle.z * triangle.z;
    gl_Position = vec4(2.0 * uv - 1.0, corner.z, 1.0) * (1.0 + corner.x);
}
