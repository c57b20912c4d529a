#version 430 core
// A scene in its own colours. It is apart from shaded_scene.frag because software GL runs every
// branch of a shader.
#include "backdrop.glsl"
#include "depth.glsl"
#include "scene.glsl"
out vec4 colour;

void main() {
    colour = backed(own_colour());
    gl_FragDepth = own_depth();
}
