#version 430 core
#include "backdrop.glsl"
in vec2 place;
out vec4 colour;

void main() {
    colour = vec4(backdrop(place.y), 1);
}
