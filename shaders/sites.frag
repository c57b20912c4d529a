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
    if (axis == 1)
        return ivec3(at.y, slice, at.x);
    return axis == 0 ? ivec3(slice, at.yx) : ivec3(at.yx, slice);
}

// Along the edge of a shape every element is a site with a sliver of a cell, and the steps of a
// slanting edge part them by about the root of their distance. Those get no strong border.
bool are_apart(ivec3 site, ivec3 other, float reach, float stride) {
    vec3 gap = vec3(site - other);
    return dot(gap, gap) > 3 * reach + 5 * stride * stride;
}

// Whether the cells that meet on that side both have the room for a faint one.
bool are_roomy(vec2 at, vec2 texels_a_line, int side, ivec3 own, ivec3 other) {
    return site_at(beside(at, 6 * texels_a_line, side)) == other &&
           site_at(beside(at, -5 * texels_a_line, side)) == own;
}

// With signed distances no site is its own, and a surface shows only where the two sides meet.
bool is_across_a_surface(ivec3 site) {
    ivec2 at = axis == 0 ? site.zy : axis == 1 ? site.zx : site.yx;
    return element_at(at) == site && site_at(at) != site;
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
    colour = vec4(soft_colour(hue + 0.02 * scatter(own).x, 0.68 + 0.04 * scatter(own).y), 1);
    float shade = 0;
    for (int side = 0; side < 2; side++)
        if (are_apart(own, around[side], reach, stride))
            shade = 1;
        else if (around[side] != own && are_roomy(at, texels_a_line, side, own, around[side]))
            shade = max(shade, 0.16);
    // A halo lets a lone site be seen.
    if (reach <= 1.5 * texels_a_line.x || (reach == 1 && is_across_a_surface(own)))
        shade = max(shade, reach == 0 ? 1 : 0.65);
    colour.rgb = mix(colour.rgb, vec3(0.16, 0.17, 0.2), shade);
    colour = highlight(colour * opacity, own, around);
}
