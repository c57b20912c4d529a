#version 430 core
layout(location = 0) in vec3 point; // in the camera's axes
uniform vec2 focal;                 // in half-widths and half-heights of the canvas
uniform float nearest;
out vec3 projected;

void main() {
    projected = vec3(point.xy * focal, point.z);
    gl_Position = vec4(projected.x, -projected.y, point.z - 2 * nearest, point.z);
}
