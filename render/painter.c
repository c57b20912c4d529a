#include "render/painter.h"

#include "render/program.h"

#include <math.h>

extern const char vlp_quad_vert[], vlp_layer_frag[], vlp_scene_frag[], vlp_line_vert[],
    vlp_line_frag[];

bool vlp_painter_init(vlp_painter *painter, GError **error) {
    glGenVertexArrays(1, &painter->vertex_array);
    glGenBuffers(1, &painter->line_buffer);
    return vlp_program_build(vlp_quad_vert, vlp_layer_frag, &painter->layer_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_scene_frag, &painter->scene_program, error) &&
           vlp_program_build(vlp_line_vert, vlp_line_frag, &painter->line_program, error);
}

void vlp_painter_begin(vlp_painter *painter, const vlp_window *window, vlp_rect canvas) {
    const float density = vlp_window_density(window);
    const float below = vlp_window_area(window).height - canvas.y - canvas.height;
    painter->canvas = canvas;
    glClearColor(0.075F, 0.08F, 0.095F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport((GLint)lrintf(canvas.x * density), (GLint)lrintf(below * density),
               (GLsizei)lrintf(canvas.width * density), (GLsizei)lrintf(canvas.height * density));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glBindVertexArray(painter->vertex_array);
}

static void draw_quad(const vlp_painter *painter, GLuint program, vlp_rect place) {
    const vlp_rect canvas = painter->canvas;
    const float left = 2 * (place.x - canvas.x) / canvas.width - 1;
    const float top = 1 - 2 * (place.y - canvas.y) / canvas.height;
    glUniform4f(glGetUniformLocation(program, "corners"), left, top,
                left + 2 * place.width / canvas.width, top - 2 * place.height / canvas.height);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* The highest of `count` bytes comes first. */
static void unpack_colour(uint32_t colour, int count, float *channels) {
    for (int index = 0; index < count; index++)
        channels[index] = (float)(colour >> 8 * (count - 1 - index) & 255) / 255;
}

void vlp_painter_layer(const vlp_painter *painter, const vlp_texture *texture, vlp_rect place,
                       const vlp_paint *paint) {
    const GLuint program = painter->layer_program;
    float stops[VLP_COLOUR_STOPS][3];
    for (int stop = 0; stop < VLP_COLOUR_STOPS; stop++)
        unpack_colour(VLP_COLOUR_MAPS[paint->colour_map].stops[stop], 3, stops[stop]);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "mode"), (GLint)paint->mode);
    glUniform1i(glGetUniformLocation(program, "channels"), texture->channels);
    glUniform1f(glGetUniformLocation(program, "full_scale"), vlp_texture_full_scale(texture));
    glUniform2f(glGetUniformLocation(program, "range"), paint->range.low, paint->range.high);
    glUniform1f(glGetUniformLocation(program, "opacity"), paint->opacity);
    glUniform3fv(glGetUniformLocation(program, "stops"), VLP_COLOUR_STOPS, stops[0]);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    draw_quad(painter, program, place);
}

void vlp_painter_scene(const vlp_painter *painter, const vlp_texture *image,
                       const vlp_texture *visibility) {
    glUseProgram(painter->scene_program);
    glUniform1i(glGetUniformLocation(painter->scene_program, "channels"), image->channels);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, visibility->name);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, image->name);
    draw_quad(painter, painter->scene_program, painter->canvas);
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
    unpack_colour(colour, 4, ink);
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
