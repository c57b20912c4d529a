#version 430 core
// The Voronoi cells of each element's nearest site. Indices are in (z, y, x) order.
#include "regions.glsl"
layout(binding = 1) uniform isampler2D planes[3]; // the site's index along each axis
uniform int rank;
uniform int axis; // that the slice is across
uniform int slice;
uniform float longest; // of the grid's extents
in vec2 place;
out vec4 colour;

ivec3 site_at(ivec2 at) {
    at = clamp(at, ivec2(0), textureSize(planes[0], 0) - 1);
    ivec3 site = ivec3(0, 0, texelFetch(planes[0], at, 0).r);
    if (rank > 1)
        site = ivec3(site.yz, texelFetch(planes[1], at, 0).r);
    if (rank > 2)
        site = ivec3(site.yz, texelFetch(planes[2], at, 0).r);
    return site;
}

ivec3 element_at(ivec2 at) {
    return axis == 0 ? ivec3(slice, at.yx) : axis == 1 ? ivec3(at.y, slice, at.x) : ivec3(at.yx, slice);
}

// Along the edge of a shape every element is a site with a sliver of a cell, and the steps of a
// slanting edge part them by about the root of their distance. Those get no border.
bool are_apart(ivec3 site, ivec3 other, float reach, float stride) {
    vec3 gap = vec3(site - other);
    return dot(gap, gap) > 3 * reach + 5 * stride * stride;
}

void main() {
    vec2 at = place * textureSize(planes[0], 0), texels_a_line = fwidth(at) * line_width;
    ivec3 own = site_at(ivec2(at)), around[4];
    if (own.z < 0)
        discard;
    for (int side = 0; side < 4; side++)
        around[side] = site_at(beside(at, texels_a_line, side));
    // The hue follows the site's place, so that a shape's many sites do not look like noise.
    float hue = dot(vec3(own), vec3(1.1, 2.9, 1.8)) / longest;
    float reach = length(vec3(own - element_at(ivec2(at))));
    float stride = max(max(texels_a_line.x, texels_a_line.y), 1);
    colour = vec4(soft_colour(hue + 0.03 * scatter(own).x, 0.64 + 0.07 * scatter(own).y), 1);
    bool roomy = max(texels_a_line.x, texels_a_line.y) < 0.1;
    for (int side = 0; side < 2; side++)
        if (are_apart(own, around[side], reach, stride))
            colour.rgb = vec3(0.12);
        else if (roomy && around[side] != own)
            colour.rgb *= 0.7;
    if (reach == 0)
        colour.rgb *= 0.35;
    colour = highlight(colour * opacity, own, around);
}
