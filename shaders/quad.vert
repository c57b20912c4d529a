#version 430 core
// A parallelogram from four vertices and no buffers.
uniform mat3x4 quad; // in clip space: its first corner, and its sides across and down
uniform vec4 trim;   // the shares to leave out at the left, top, right and bottom
out vec2 place;      // from 0 to 1, top first

void main() {
    place = mix(trim.xy, 1 - trim.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = quad * vec3(1, place);
}
