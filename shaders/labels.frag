#version 430 core
// Regions that integers name, as boundaries or in colours.
#include "texels.glsl"
#include "regions.glsl"
uniform bool boundaries;
uniform vec3 ink;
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
    bool on_line = around[0] != own || around[1] != own;
    bool in_shadow = around[2] != own || around[3] != own;
    vec3 fill = soft_colour(scatter(own).x, 0.45 + 0.33 * scatter(own).y);
    if (boundaries) // with a shadow, so that the line or that shows on any picture
        colour = on_line ? vec4(ink, 1) : vec4(0, 0, 0, in_shadow ? 0.6 : 0);
    else // with a seam, since neighbours may draw like colours
        colour = vec4(on_line ? 0.6 * fill : fill, 1);
    colour = highlight(colour * opacity, own, around);
}
