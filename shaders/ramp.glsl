// A colour map, and the stripes that stand for no number.
const int STOPS = 9;
uniform vec3 stops[STOPS];

vec3 ramp(float share) {
    float along = clamp(share, 0.0, 1.0) * (STOPS - 1);
    int stop = min(int(along), STOPS - 2);
    return mix(stops[stop], stops[stop + 1], along - stop);
}

// Grey, which no colour map has in stripes. `lean` is 1 or -1.
vec3 hatching(float lean, float line_width) {
    float along = (gl_FragCoord.x - lean * gl_FragCoord.y) / (12 * line_width);
    return fract(along) < 0.2 ? vec3(0.42, 0.44, 0.48) : vec3(0.24, 0.26, 0.3);
}
