// Instance 0 is the ground. The others are tilted plates that cut through it and through each other.
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 tint;

void place_corner() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    float i = float(gl_InstanceIndex);
    vec3 spread = fract(i * vec3(0.618, 0.377, 0.829));
    vec3 position = vec3(corner.x * 14.0, 0.0, corner.y * 6.0 + 6.5);
    uv = position.xz * 0.4;
    if (gl_InstanceIndex > 0) {
        vec2 turned = mat2(0.8, 0.6, -0.6, 0.8) * corner * vec2(0.9, 0.6 + 0.5 * spread.y);
        position = vec3(turned.x + spread.x * 5.0 - 2.5, turned.y + 0.4, 2.6 + spread.z + turned.x * (spread.y - 0.5) * 2.0);
        uv = corner * 0.45;
    }
    tint = 1.0 - 0.7 * spread;
    vec2 tilted = mat2(0.88, -0.47, 0.47, 0.88) * (position.yz - vec2(2.0, 0.0));
    gl_Position = vec4(position.x * 1.1, -tilted.x * 1.8, tilted.y * 1.02 - 0.3, tilted.y);
}
