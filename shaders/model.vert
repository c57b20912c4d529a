#version 430 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
uniform mat3 rotation;
uniform vec3 centre;
uniform vec2 focal; // in half-widths and half-heights of the picture
uniform float target_distance;
// In the camera's axes. At a pixel's centre, a sliver that misses it would extrapolate wildly.
centroid out vec3 point, facing, paint;

const float NEAREST = 0.02; // of the target's distance

void main() {
    point = rotation * (position - centre) / target_distance;
    facing = rotation * normal;
    paint = colour;
    // The top row comes first, as in other textures. Infinity falls just short of the far plane.
    gl_Position = vec4(point.xy * focal, 0.999999 * point.z - 2 * NEAREST, point.z);
}
