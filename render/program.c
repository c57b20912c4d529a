#include "render/program.h"

#include "render/colour_map.h"

enum { LOG_BYTES = 2048 };

extern const char vlp_texels_glsl[], vlp_regions_glsl[], vlp_ramp_glsl[], vlp_depth_glsl[],
    vlp_backdrop_glsl[], vlp_scene_glsl[];

/* GLSL has no #include of its own. */
static char *resolve_includes(const char *source) {
    GString *text = g_string_new(source);
    g_string_replace(text, "#include \"texels.glsl\"", vlp_texels_glsl, 1);
    g_string_replace(text, "#include \"regions.glsl\"", vlp_regions_glsl, 1);
    g_string_replace(text, "#include \"ramp.glsl\"", vlp_ramp_glsl, 1);
    g_string_replace(text, "#include \"depth.glsl\"", vlp_depth_glsl, 1);
    g_string_replace(text, "#include \"scene.glsl\"", vlp_scene_glsl, 1);
    g_string_replace(text, "#include \"backdrop.glsl\"", vlp_backdrop_glsl, 1);
    return g_string_free(text, FALSE);
}

static bool attach(GLuint program, GLenum stage, const char *source, char log[LOG_BYTES]) {
    const GLuint shader = glCreateShader(stage);
    GLint compiled = GL_FALSE;
    g_autofree char *whole = resolve_includes(source);
    glShaderSource(shader, 1, (const char *[]){whole}, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, LOG_BYTES, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled;
}

bool vlp_program_build(const char *first, const char *fragment, GLuint *program, GError **error) {
    char log[LOG_BYTES] = "";
    GLint linked = GL_FALSE;
    *program = glCreateProgram();
    if (attach(*program, fragment ? GL_VERTEX_SHADER : GL_COMPUTE_SHADER, first, log) &&
        (!fragment || attach(*program, GL_FRAGMENT_SHADER, fragment, log))) {
        glLinkProgram(*program);
        glGetProgramiv(*program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(*program, LOG_BYTES, NULL, log);
    }
    return linked || VLP_REFUSE(error, "OpenGL does not take a shader: %s", log);
}

void vlp_program_set_ramp(GLuint program, int colour_map) {
    float stops[VLP_COLOUR_STOPS][3];
    for (int stop = 0; stop < VLP_COLOUR_STOPS; stop++)
        vlp_colour_unpack(VLP_COLOUR_MAPS[colour_map].stops[stop], 3, stops[stop]);
    glUniform3fv(glGetUniformLocation(program, "stops"), VLP_COLOUR_STOPS, stops[0]);
}
