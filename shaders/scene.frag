#version 430 core
// A scene that was rendered on black, with a backdrop where its rays pass through.
#include "backdrop.glsl"
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform sampler2D visibility;
uniform int channels;
in vec2 place;
out vec4 colour;

void main() {
    vec3 seen = texture(image, place).rgb;
    vec3 behind = texture(visibility, place).r * backdrop(place.y);
    colour = vec4((channels == 1 ? seen.rrr : seen) + behind, 1);
}
