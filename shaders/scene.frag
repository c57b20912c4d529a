#version 430 core
// A scene that was rendered on black, with a backdrop where its rays pass through.
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform sampler2D visibility;
uniform int channels;
in vec2 place;
out vec4 colour;

void main() {
    vec3 seen = texture(image, place).rgb;
    vec3 backdrop = mix(vec3(0.17, 0.2, 0.25), vec3(0.075, 0.08, 0.095), place.y);
    colour = vec4((channels == 1 ? seen.rrr : seen) + texture(visibility, place).r * backdrop, 1);
}
