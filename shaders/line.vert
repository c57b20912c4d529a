#version 430 core
layout(location = 0) in vec4 point; // in clip space

void main() {
    gl_Position = point;
}
