#version 430 core
// Reads an even grid of texels, so that a few values can be seen without fetching the array.
#include "texels.glsl"
layout(local_size_x = 1) in;
layout(std430, binding = 0) writeonly buffer Samples {
    ivec4 samples[]; // integers as they are, and else the bits of floats
};
uniform ivec4 region; // left, top, width and height

void main() {
    uvec2 at = gl_WorkGroupID.xy, count = gl_NumWorkGroups.xy;
    ivec2 texel = region.xy + ivec2((2 * at + 1) * uvec2(region.zw) / (2 * count));
    samples[at.y * count.x + at.x] =
        whole ? texelFetch(integers, texel, 0) : floatBitsToInt(numbers_at(texel));
}
