#ifndef VLP_RENDER_PROGRAM_H
#define VLP_RENDER_PROGRAM_H

#include "scene/error.h"

#include <GL/glew.h>

/* Links a vertex and a fragment shader; with no fragment shader, the first is a compute shader. */
bool vlp_program_build(const char *first, const char *fragment, GLuint *program, GError **error);

#endif
