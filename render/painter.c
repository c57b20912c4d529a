#include "render/painter.h"

#include "render/program.h"

#include <math.h>

extern const char vlp_quad_vert[], vlp_picture_frag[], vlp_mapped_frag[], vlp_heat_frag[],
    vlp_labels_frag[], vlp_sites_frag[], vlp_difference_frag[];

const vlp_quad VLP_WHOLE_CANVAS = {{-1, 1, 0, 1}, {2, 0, 0, 0}, {0, -2, 0, 0}, {0}};

bool vlp_painter_init(vlp_painter *painter, const vlp_window *window, GError **error) {
    painter->window = window;
    glGenVertexArrays(1, &painter->vertex_array);
    return vlp_program_build(vlp_quad_vert, vlp_picture_frag, &painter->picture_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_mapped_frag, &painter->mapped_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_heat_frag, &painter->heat_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_labels_frag, &painter->labels_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_sites_frag, &painter->sites_program, error) &&
           vlp_program_build(vlp_quad_vert, vlp_difference_frag, &painter->difference_program,
                             error);
}

void vlp_painter_begin(vlp_painter *painter, vlp_rect canvas) {
    const vlp_window *window = painter->window;
    const vlp_pixels pixels = vlp_window_pixels(window, canvas);
    painter->canvas = canvas;
    painter->line_width = fmaxf(floorf(vlp_window_density(window) * window->zoom), 1);
    glClearColor(0.075F, 0.08F, 0.095F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glViewport(pixels.left, pixels.bottom, pixels.width, pixels.height);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glBindVertexArray(painter->vertex_array);
}

void vlp_painter_confine(const vlp_painter *painter, const vlp_rect *area) {
    if (!area) {
        glDisable(GL_SCISSOR_TEST);
        return;
    }
    const vlp_pixels pixels = vlp_window_pixels(painter->window, *area);
    glScissor(pixels.left, pixels.bottom, pixels.width, pixels.height);
    glEnable(GL_SCISSOR_TEST);
}

vlp_quad vlp_painter_place(const vlp_painter *painter, vlp_rect place) {
    const vlp_rect canvas = painter->canvas;
    return (vlp_quad){{2 * (place.x - canvas.x) / canvas.width - 1,
                       1 - 2 * (place.y - canvas.y) / canvas.height, 0, 1},
                      {2 * place.width / canvas.width, 0, 0, 0},
                      {0, -2 * place.height / canvas.height, 0, 0},
                      {0}};
}

void vlp_quad_draw(unsigned program, const vlp_quad *quad) {
    glUniformMatrix3x4fv(glGetUniformLocation(program, "quad"), 1, GL_FALSE, (const float *)quad);
    glUniform4fv(glGetUniformLocation(program, "trim"), 1, quad->trim);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}
