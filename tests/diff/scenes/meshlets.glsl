// A waving sheet of 4x4 meshlets, each of 5x5 vertices and 32 triangles.
const uint VERTICES = 25, TRIANGLES = 32;

bool is_hidden(uint meshlet) { return meshlet % 5 == 3; }
bool is_culled(uint meshlet, uint triangle) { return (meshlet + triangle) % 11 == 0; }

vec2 place_of(uint meshlet, uint vertex) {
    return vec2(meshlet % 4 * 4 + vertex % 5, meshlet / 4 * 4 + vertex / 5) / 16.0;
}

vec4 position_of(vec2 place) {
    vec2 wave = abs(fract(place.yx * 2.0) - 0.5) * 0.125;
    return vec4(place * 2.25 - 1.125 + wave, 0.25 + place.x * 0.5, 1.0 + place.y * 0.25);
}

uvec3 corners_of(uint triangle) {
    uint first = triangle / 8 * 5 + triangle / 2 % 4;
    return triangle % 2 == 0 ? uvec3(first, first + 1, first + 5) : uvec3(first + 1, first + 6, first + 5);
}

int rate_of(uint meshlet, uint triangle) {
    const int rates[] = {0, 1, 4, 5, 6, 9, 10};
    return rates[(meshlet + triangle / 3) % 7];
}

float tint_of(uint meshlet, uint triangle) { return float((meshlet * 7 + triangle * 3) % 16) / 16.0; }
