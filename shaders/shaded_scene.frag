#version 430 core
// A scene that is lit by its depth, and perhaps tinted.
#include "backdrop.glsl"
#include "depth.glsl"
#include "ramp.glsl"
#include "scene.glsl"
const int COLOUR = 0, SHADED = 1, DEPTH = 2; // as vlp_look; in the rest, the image is a share
uniform int look;
uniform vec2 depths; // at the ends of the colour map
uniform vec2 focal;  // in the depth's pixels
uniform vec4 height; // of a point in the camera's frame, from 0 at the scene's bottom to 1
out vec4 colour;

const vec3 TO_LAMP = normalize(vec3(-0.45, -0.65, -0.6));
const vec3 LOW = vec3(0.45, 0.68, 0.88), MIDDLE = vec3(0.86, 0.88, 0.84), HIGH = vec3(1, 0.76, 0.45);
const int RELIEF_REACH = 3;

vec3 ray(ivec2 pixel) {
    return vec3((vec2(pixel) + 0.5 - 0.5 * vec2(textureSize(depth, 0))) / focal, 1);
}

// Towards the neighbour that is on the same surface, in units of the pixel's own depth.
vec3 tangent(ivec2 pixel, ivec2 way) {
    float own = depth_at(pixel);
    float after = min(depth_at(pixel + way) / own, 2.0), before = min(depth_at(pixel - way) / own, 2.0);
    if (min(after, before) == 2.0)
        return vec3(way, 0);
    return abs(after - 1) < abs(before - 1) ? after * ray(pixel + way) - ray(pixel)
                                            : ray(pixel) - before * ray(pixel - way);
}

// Darkens creases and what lies behind an edge. On a plane, opposite neighbours cancel.
float relief(ivec2 pixel) {
    const ivec2 WAYS[4] = {ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(1, -1)};
    float own = depth_at(pixel), hollow = 0;
    for (int way = 0; way < 4; way++) {
        ivec2 offset = RELIEF_REACH * WAYS[way];
        float bend = own / depth_at(pixel + offset) + own / depth_at(pixel - offset) - 2;
        hollow += clamp(bend * focal.x / RELIEF_REACH, 0.0, 4.0);
    }
    return 1 / (1 + 0.05 * hollow);
}

float brightness(ivec2 pixel) {
    vec3 normal = normalize(cross(tangent(pixel, ivec2(0, 1)), tangent(pixel, ivec2(1, 0))));
    float direct = 0.5 + 0.5 * dot(normal, TO_LAMP);
    return mix(look == SHADED ? 0.25 : look == COLOUR ? 0.45 : 0.7, 1.0, direct * direct) * relief(pixel);
}

vec3 clay_colour(ivec2 pixel) {
    float level = clamp(dot(height, vec4(depth_at(pixel) * ray(pixel), 1)), 0.0, 1.0);
    return level < 0.5 ? mix(LOW, MIDDLE, 2 * level) : mix(MIDDLE, HIGH, 2 * level - 1);
}

vec3 tint(ivec2 pixel, float share) {
    if (look == SHADED)
        return clay_colour(pixel);
    return ramp(look == DEPTH ? (depth_at(pixel) - depths.x) / (depths.y - depths.x) : share);
}

void main() {
    colour = own_colour();
    ivec2 pixel = own_pixel();
    bool on_surface = depth_at(pixel) < FAR_BEHIND;
    if (look != COLOUR)
        colour.rgb = colour.a * (on_surface ? tint(pixel, colour.r / max(colour.a, 1e-6)) : 0.5 * MIDDLE);
    if (on_surface)
        colour.rgb *= brightness(pixel);
    colour = backed(colour);
    gl_FragDepth = own_depth();
}
