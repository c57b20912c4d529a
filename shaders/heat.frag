#version 430 core
// A probability as a glow over a picture. The output is premultiplied.
#include "texels.glsl"
const int STOPS = 9, HALO_TAPS = 16;
const float HALO_REACH = 9, HALO_STRENGTH = 0.9;
const mat2 GOLDEN_TURN = mat2(-0.737369, 0.675490, -0.675490, -0.737369);

uniform vec4 stops[STOPS];
uniform float opacity;
uniform float line_width; // in pixels
in vec2 place;
out vec4 colour;

vec4 heat(float probability) {
    float along = clamp(probability, 0.0, 1.0) * (STOPS - 1);
    int stop = min(int(along), STOPS - 2);
    vec4 ink = mix(stops[stop], stops[stop + 1], along - stop);
    return vec4(ink.rgb, 1) * ink.a;
}

// The mean within a few pixels of the screen, so that a small find shows in a large photograph.
float halo(vec2 at, vec2 texels_a_line) {
    ivec2 last = texture_size() - 1;
    vec2 way = vec2(HALO_REACH / HALO_TAPS, 0);
    float sum = 0;
    for (int tap = 0; tap < HALO_TAPS; tap++, way = GOLDEN_TURN * way) {
        ivec2 texel = ivec2(at + way * texels_a_line * (tap + 0.5));
        float near = texelFetch(reals, clamp(texel, ivec2(0), last), 0).r;
        sum += is_known(near) && near > 0.5 ? min(near, 1.0) : 0.0;
    }
    return HALO_STRENGTH * sqrt(sum / HALO_TAPS);
}

// Pale stripes on a veil, which show on light and on dark.
vec4 hatching() {
    bool stripe = fract((gl_FragCoord.x - gl_FragCoord.y) / (10 * line_width)) < 0.15;
    return stripe ? vec4(vec3(0.8), 1) * 0.3 : vec4(vec3(0.25), 1) * 0.25;
}

void main() {
    vec2 at = place * texture_size(), texels_a_line = fwidth(at) * line_width;
    float own = numbers_at(clamped(ivec2(at))).r / (whole ? 1.0 : full_scale);
    float glow = whole ? 0.0 : halo(at, texels_a_line);
    colour = opacity * (is_known(own) ? heat(max(own, glow)) : hatching());
}
