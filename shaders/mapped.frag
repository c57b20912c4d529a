#version 430 core
// Numbers through a colour map, with contour lines. The output is premultiplied.
#include "texels.glsl"
#include "ramp.glsl"

uniform bool mask, hatches_unknown, hatches_infinity;
uniform vec3 range; // the numbers at the map's start, middle and end
uniform float opacity;    // of the colours; lines keep their strength
uniform float interval;   // between contours, or 0 for none
uniform float line_width; // in pixels
in vec2 place;
out vec4 colour;

vec3 mapped(float number) {
    float side = number < range.y ? range.y - range.x : range.z - range.y;
    return ramp(mask ? 0.8 : 0.5 + 0.5 * (number - range.y) / side);
}

// The bilinear value within a cell, and its change over one line's width.
vec2 interpolate(vec4 corners, vec2 within, vec2 cells_a_line) {
    vec2 sides = mix(corners.xy, corners.zw, within.y);
    vec2 ends = mix(corners.xz, corners.yw, within.x);
    vec2 gradient = vec2(sides.y - sides.x, ends.y - ends.x);
    return vec2(mix(sides.x, sides.y, within.x), length(gradient * cells_a_line));
}

// How much of this pixel a line covers whose level is `offset` away.
float coverage(float offset, float slope, float width) {
    return slope > 0 ? clamp((width / 2 - abs(offset) / slope) * line_width + 0.5, 0, 1) : 0;
}

// The outline of what is not above zero, blurred. With texels as small as a line is wide, a line
// that kept to its own cell would show every step of a mask's edge.
float soft_outline(vec2 lattice, ivec2 stride) {
    float inside = 0, total = 0;
    for (int index = 0; index < 16; index++) {
        ivec2 node = ivec2(floor(lattice)) - 1 + ivec2(index & 3, index >> 2);
        vec2 offset = node - lattice;
        float weight = exp(-dot(offset, offset));
        inside += weight * float(numbers_at(clamped(node * stride)).r <= 0);
        total += weight;
    }
    return smoothstep(0.02, 0.3, min(inside, total - inside) / total);
}

// The coverage by ordinary contours and by the one at zero, and the nearest one's level.
vec3 contours(vec2 at, vec2 texels_a_line) {
    // A cell is never much smaller than a line, which would then fall between the pixels.
    ivec2 stride = max(ivec2(texels_a_line + 0.5), 1);
    vec2 lattice = (at - 0.5) / stride, within = fract(lattice);
    ivec2 from = clamped(ivec2(floor(lattice)) * stride);
    ivec2 to = clamped((ivec2(floor(lattice)) + 1) * stride);
    vec4 corners = vec4(numbers_at(from).r, numbers_at(ivec2(to.x, from.y)).r,
                        numbers_at(ivec2(from.x, to.y)).r, numbers_at(to).r);
    if (!is_known(dot(corners, vec4(0.25))))
        return vec3(0);
    vec2 field = interpolate(corners, within, texels_a_line / stride);
    float level = round(field.x / interval) * interval;
    // Lines that crowd together, as at a cliff, fade out.
    float room = smoothstep(2, 5, interval / max(field.y, 1e-30));
    float ordinary = level == 0 ? 0 : room * coverage(field.x - level, field.y, 1.1);
    bool near_zero = level == 0 || abs(field.x) <= 4 * field.y;
    if (texels_a_line.x > 0.6)
        return vec3(ordinary, near_zero ? soft_outline(lattice, stride) : 0, level);
    // Where the numbers only reach zero, the line goes round the zeros.
    if (any(equal(corners, vec4(0))) && all(greaterThanEqual(corners, vec4(0))))
        field = interpolate(sign(corners) - 0.5, within, texels_a_line / stride);
    else if (level != 0 && abs(dot(sign(corners), vec4(1))) == 4)
        return vec3(ordinary, 0, level);
    return vec3(ordinary, coverage(field.x, field.y, 2.2), level);
}

void main() {
    vec2 at = place * texture_size(), texels_a_line = fwidth(at) * line_width;
    float number = numbers_at(clamped(ivec2(at))).r;
    bool infinite = hatches_infinity && isinf(number);
    if (!mask && (infinite || hatches_unknown && !is_known(number))) {
        colour = vec4(hatching(infinite ? sign(number) : 1.0, line_width), 1) * opacity;
        return;
    }
    if (mask ? isnan(number) || number == 0 : !is_known(number))
        discard;
    colour = vec4(mapped(number), 1) * opacity;
    if (interval > 0) {
        vec3 lines = contours(at, texels_a_line);
        // The level picks the ink, so that a line has one colour all along.
        bool dark = dot(mapped(lines.y > 0 ? 0 : lines.z), vec3(0.3, 0.59, 0.11)) < 0.3;
        colour = mix(colour, vec4(vec3(dark ? 1 : 0.04), 1), max(0.55 * lines.x, lines.y));
    }
}
