#include "render/painter.h"

#include "render/colour_map.h"
#include "render/program.h"

#include <math.h>

extern const char vlp_quad_vert[], vlp_picture_frag[], vlp_mapped_frag[], vlp_labels_frag[],
    vlp_sites_frag[], vlp_scene_frag[], vlp_line_vert[], vlp_line_frag[];

bool vlp_painter_init(vlp_painter *painter, GError **error) {
    glGenVertexArrays(1, &painter->vertex_array);
    glGenBuffers(1, &painter->line_buffer);
    return vlp_program_build(vlp_quad_vert, vlp_picture_frag, &painter->picture_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_mapped_frag, &painter->mapped_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_labels_frag, &painter->labels_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_sites_frag, &painter->sites_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_scene_frag, &painter->scene_program, error) &&
           vlp_program_build(vlp_line_vert, vlp_line_frag, &painter->line_program, error);
}

void vlp_painter_begin(vlp_painter *painter, const vlp_window *window, vlp_rect canvas) {
    const float density = vlp_window_density(window);
    const float below = vlp_window_area(window).height - canvas.y - canvas.height;
    painter->canvas = canvas;
    painter->line_width = fmaxf(floorf(density * window->zoom), 1);
    glClearColor(0.075F, 0.08F, 0.095F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport((GLint)lrintf(canvas.x * density), (GLint)lrintf(below * density),
               (GLsizei)lrintf(canvas.width * density), (GLsizei)lrintf(canvas.height * density));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glBindVertexArray(painter->vertex_array);
}

void vlp_painter_quad(const vlp_painter *painter, unsigned program, vlp_rect place) {
    const vlp_rect canvas = painter->canvas;
    const float left = 2 * (place.x - canvas.x) / canvas.width - 1;
    const float top = 1 - 2 * (place.y - canvas.y) / canvas.height;
    glUniform4f(glGetUniformLocation(program, "corners"), left, top,
                left + 2 * place.width / canvas.width, top - 2 * place.height / canvas.height);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void vlp_painter_scene(const vlp_painter *painter, const vlp_texture *image,
                       const vlp_texture *visibility, const vlp_texture *depth,
                       const vlp_scene_light *light) {
    const GLuint program = painter->scene_program;
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "channels"), image->channels);
    glUniform1i(glGetUniformLocation(program, "lit"), light->lit);
    glUniform1i(glGetUniformLocation(program, "clay"), light->clay);
    glUniform2fv(glGetUniformLocation(program, "focal"), 1, light->focal);
    glUniform4fv(glGetUniformLocation(program, "height"), 1, light->height);
    glActiveTexture(GL_TEXTURE2);
    glBindTexture(GL_TEXTURE_2D, depth->name);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, visibility->name);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, image->name);
    vlp_painter_quad(painter, program, painter->canvas);
}

void vlp_painter_lines(const vlp_painter *painter, const vlp_camera *camera,
                       const vlp_texture *depth, const GArray *ends, uint32_t colour) {
    /* Points move into the camera's axes as doubles, since the world's may be far from 0. */
    g_autofree float *points = g_new0(float, 3 * (size_t)ends->len);
    const double *world = (const void *)ends->data;
    float farthest = 0, ink[4];
    for (size_t index = 0; index < 3 * (size_t)ends->len; index++) {
        double along = 0;
        for (size_t axis = 0; axis < 3; axis++)
            along += camera->rotation[index % 3 * 3 + axis] *
                     (world[index / 3 * 3 + axis] - camera->centre[axis]);
        points[index] = (float)along;
        farthest = fmaxf(farthest, points[index]);
    }
    const GLuint program = painter->line_program;
    vlp_colour_unpack(colour, 4, ink);
    glUseProgram(program);
    glUniform2f(glGetUniformLocation(program, "focal"), (float)(camera->fx / camera->cx),
                (float)(camera->fy / camera->cy));
    glUniform1f(glGetUniformLocation(program, "nearest"), 1e-4F * farthest);
    glUniform4fv(glGetUniformLocation(program, "ink"), 1, ink);
    glBindTexture(GL_TEXTURE_2D, depth->name);
    glBindBuffer(GL_ARRAY_BUFFER, painter->line_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(ends->len * sizeof(float[3])), points,
                 GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glEnable(GL_LINE_SMOOTH);
    glDrawArrays(GL_LINES, 0, (GLsizei)ends->len);
    glDisableVertexAttribArray(0);
}
