#version 430 core
// A line that fades where the scene hides it.
layout(binding = 0) uniform sampler2D depth;
uniform vec4 ink;
in vec3 projected;
out vec4 colour;

void main() {
    float surface = texture(depth, 0.5 + 0.5 * projected.xy / projected.z).r;
    bool hidden = !isnan(surface) && surface < projected.z;
    colour = vec4(ink.rgb, 1) * ink.a * (hidden ? 0.15 : 1);
}
