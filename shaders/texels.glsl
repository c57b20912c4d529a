// Reads a layer's texture, whatever its type. The bindings are those of vlp_texture_bind.
layout(binding = 0) uniform sampler2D reals;
layout(binding = 1) uniform isampler2D integers;
uniform bool whole;       // the numbers are in `integers`
uniform float full_scale; // takes a texel of `reals` back to the stored number

ivec2 texture_size() {
    return whole ? textureSize(integers, 0) : textureSize(reals, 0);
}

ivec2 clamped(ivec2 at) {
    return clamp(at, ivec2(0), texture_size() - 1);
}

vec4 numbers_at(ivec2 at) {
    if (whole)
        return vec4(texelFetch(integers, at, 0));
    vec4 texel = texelFetch(reals, at, 0);
    return full_scale == 1 ? texel : round(texel * full_scale);
}

bool is_known(float number) {
    return !isnan(number) && !isinf(number);
}
