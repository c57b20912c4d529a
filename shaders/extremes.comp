#version 430 core
// The least and greatest finite number in each cell of an even grid, alpha aside.
#include "texels.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) writeonly buffer Extremes {
    vec4 extremes[]; // the first is above the second where a cell has none
};
uniform int colours;

void main() {
    uvec2 at = gl_GlobalInvocationID.xy, count = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy;
    uvec2 size = uvec2(texture_size());
    uvec2 from = at * size / count, to = (at + 1) * size / count;
    float least = uintBitsToFloat(0x7F7FFFFFu), most = -least;
    for (uint y = from.y; y < to.y; y++)
        for (uint x = from.x; x < to.x; x++) {
            vec3 texel = numbers_at(ivec2(x, y)).rgb;
            float number = colours == 1 ? texel.r : max(texel.r, max(texel.g, texel.b));
            if (is_known(number)) {
                least = min(least, number);
                most = max(most, number);
            }
        }
    extremes[at.y * count.x + at.x] = vec4(least, most, 0, 0);
}
