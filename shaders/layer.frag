#version 430 core
// One array, as a picture or through a colour map. The output is premultiplied.
const int PICTURE = 0, MAPPED = 1, LABELS = 2, MASK = 3; // as vlp_paint_mode
const int STOPS = 9;

layout(binding = 0) uniform sampler2D values;
uniform int mode;
uniform int channels;
uniform float full_scale; // takes a texel back to the stored number
uniform vec2 range;
uniform float opacity;
uniform vec3 stops[STOPS];
in vec2 place;
out vec4 colour;

vec3 mapped(float share) {
    float along = clamp(share, 0, 1) * (STOPS - 1);
    int stop = min(int(along), STOPS - 2);
    return mix(stops[stop], stops[stop + 1], along - stop);
}

vec3 label_colour(float label) {
    uvec3 bits = uvec3(int(round(label)) + 1) * uvec3(0x9E3779B1u, 0x85EBCA6Bu, 0xC2B2AE35u);
    return 0.2 + 0.8 * vec3(bits >> 24) / 255;
}

void main() {
    vec4 texel = texture(values, place);
    vec3 share = (texel.rgb * full_scale - range.x) / (range.y - range.x);
    if (isnan(texel.r) || (mode == MASK && texel.r == 0))
        discard;
    if (mode == PICTURE)
        colour = channels < 3 ? vec4(share.rrr, channels == 2 ? texel.g : 1) : vec4(share, texel.a);
    else if (mode == LABELS)
        colour = vec4(label_colour(texel.r * full_scale), 1);
    else
        colour = vec4(mapped(mode == MASK ? 0.8 : share.r), 1);
    colour = clamp(colour, 0, 1);
    colour = vec4(colour.rgb, 1) * colour.a * opacity;
}
