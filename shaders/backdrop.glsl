// What lies behind a 3D view, from 0 at the canvas's top to 1 at its bottom.
vec3 backdrop(float down) {
    return mix(vec3(0.17, 0.2, 0.25), vec3(0.075, 0.08, 0.095), down);
}
