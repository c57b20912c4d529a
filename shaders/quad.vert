#version 430 core
// A rectangle from four vertices and no buffers.
uniform vec4 corners; // left, top, right and bottom, in clip space
out vec2 place;       // from 0 to 1, top first

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(corners.xy, corners.zw, place), 0, 1);
}
