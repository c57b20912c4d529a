#version 430 core
// A scene that was rendered on black, with a backdrop where its rays pass through. Where its colours
// hold no light and shade, its depth gives them.
#include "backdrop.glsl"
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform sampler2D visibility;
layout(binding = 2) uniform sampler2D depth;
uniform int channels;
uniform bool lit, clay;
uniform vec2 focal;  // in the depth's pixels
uniform vec4 height; // of a point in the camera's frame, from 0 at the scene's bottom to 1
in vec2 place;
out vec4 colour;

const vec3 TO_LAMP = normalize(vec3(-0.45, -0.65, -0.6));
const vec3 LOW = vec3(0.45, 0.68, 0.88), MIDDLE = vec3(0.86, 0.88, 0.84), HIGH = vec3(1, 0.76, 0.45);
const float FAR_BEHIND = 1e30;
const int RELIEF_REACH = 3;

float depth_at(ivec2 pixel) {
    float z = texelFetch(depth, clamp(pixel, ivec2(0), textureSize(depth, 0) - 1), 0).r;
    return isnan(z) ? FAR_BEHIND : z;
}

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
    return mix(clay ? 0.25 : 0.45, 1.0, direct * direct) * relief(pixel);
}

vec3 clay_colour(ivec2 pixel) {
    float level = clamp(dot(height, vec4(depth_at(pixel) * ray(pixel), 1)), 0.0, 1.0);
    return level < 0.5 ? mix(LOW, MIDDLE, 2 * level) : mix(MIDDLE, HIGH, 2 * level - 1);
}

void main() {
    vec3 seen = texture(image, place).rgb;
    seen = channels == 1 ? seen.rrr : seen;
    float through = texture(visibility, place).r;
    ivec2 pixel = ivec2(place * vec2(textureSize(depth, 0)));
    bool on_surface = (lit || clay) && depth_at(pixel) < FAR_BEHIND;
    if (clay)
        seen = (1 - through) * (on_surface ? clay_colour(pixel) : 0.5 * MIDDLE);
    if (on_surface)
        seen *= brightness(pixel);
    colour = vec4(seen + through * backdrop(place.y), 1);
}
