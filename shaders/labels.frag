#version 430 core
// Regions that integers name, as boundaries or in colours.
#include "texels.glsl"
#include "regions.glsl"
uniform bool boundaries;
in vec2 place;
out vec4 colour;

ivec3 label_at(ivec2 at) {
    at = clamped(at);
    return ivec3(whole ? texelFetch(integers, at, 0).r : int(round(numbers_at(at).r)), 0, 0);
}

void main() {
    vec2 at = place * texture_size(), texels_a_line = fwidth(at) * line_width;
    if (!is_known(numbers_at(clamped(ivec2(at))).r))
        discard;
    ivec3 own = label_at(ivec2(at)), around[4];
    for (int side = 0; side < 4; side++)
        around[side] = label_at(beside(at, texels_a_line, side));
    // A bright line and its shadow, so that one of them shows on any picture.
    if (!boundaries)
        colour = vec4(soft_colour(scatter(own).x, 0.42 + 0.34 * scatter(own).y), 1);
    else if (around[0] != own || around[1] != own)
        colour = vec4(1, 0.92, 0.25, 1);
    else
        colour = vec4(0, 0, 0, around[2] != own || around[3] != own ? 0.6 : 0);
    colour = highlight(colour * opacity, own, around);
}
