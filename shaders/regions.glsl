// What labels and sites share: lines and the highlight. Colours are premultiplied.
uniform bool picking;
uniform ivec3 picked; // the region under the pointer
uniform float opacity;
uniform float line_width; // in pixels

// Three shares from 0 to 1 that differ widely between neighbouring regions.
vec3 scatter(ivec3 region) {
    uint bits = uint(region.x + 1) * 0x9E3779B1u ^ uint(region.y) * 0x85EBCA6Bu ^
                uint(region.z) * 0xC2B2AE35u;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    bits = (bits ^ bits >> 13) * 0x297A2D39u;
    return vec3(uvec3(bits >> 24, bits >> 16, bits >> 8) & 255u) / 255;
}

// A soft colour; the hue goes round once from 0 to 1.
vec3 soft_colour(float hue, float lightness) {
    return lightness + 0.2 * cos(6.2831853 * (hue - vec3(0, 1, 2) / 3));
}

vec4 over(vec4 below, vec3 ink, float share) {
    return mix(below, vec4(ink, 1), share);
}

// `own` is this pixel's region, and `around` those one line's width to each side.
vec4 highlight(vec4 below, ivec3 own, ivec3 around[4]) {
    int near = 0;
    for (int side = 0; side < 4; side++)
        near += int(around[side] == picked);
    if (!picking || (own != picked && near == 0))
        return below;
    if (own != picked)
        return over(below, vec3(0), 0.85);
    return over(below, vec3(1), near < 4 ? 1 : 0.35);
}

// The texel to the right, below, to the left and above, in the array's directions.
ivec2 beside(vec2 at, vec2 texels_a_line, int side) {
    const vec2 STEPS[4] = {vec2(1, 0), vec2(0, 1), vec2(-1, 0), vec2(0, -1)};
    return ivec2(floor(at + STEPS[side] * texels_a_line));
}
