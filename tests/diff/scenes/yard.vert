#version 450
#include "yard.glsl"

void main() {
    place_corner();
}
