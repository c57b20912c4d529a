#include "render/program.h"

enum { LOG_BYTES = 2048 };

static bool attach(GLuint program, GLenum stage, const char *source, char log[LOG_BYTES]) {
    const GLuint shader = glCreateShader(stage);
    GLint compiled = GL_FALSE;
    glShaderSource(shader, 1, &source, NULL);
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
