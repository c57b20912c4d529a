#include "render/paint.h"

#include <GL/glew.h>

static void set_integer(GLuint program, const char *name, int64_t number) {
    glUniform1i(glGetUniformLocation(program, name), (GLint)number);
}

static void set_real(GLuint program, const char *name, float number) {
    glUniform1f(glGetUniformLocation(program, name), number);
}

void vlp_page_clear(vlp_page *page) {
    for (int plane = 0; plane < VLP_MAX_PLANES; plane++)
        vlp_texture_clear(&page->planes[plane]);
}

float vlp_paint_middle(const vlp_paint *paint) {
    const vlp_range range = paint->range;
    const bool centred =
        VLP_COLOUR_MAPS[paint->colour_map].diverges && range.low < 0 && range.high > 0;
    return centred ? 0 : range.low / 2 + range.high / 2;
}

static GLuint use_picture(const vlp_painter *painter, const vlp_paint *paint,
                          const vlp_page *page) {
    const GLuint program = painter->picture_program;
    vlp_texture_bind(page->planes, program);
    set_integer(program, "channels", page->planes->channels);
    glUniform2f(glGetUniformLocation(program, "range"), paint->range.low, paint->range.high);
    return program;
}

static GLuint use_mapped(const vlp_painter *painter, const vlp_paint *paint, const vlp_page *page) {
    const GLuint program = painter->mapped_program;
    float stops[VLP_COLOUR_STOPS][3];
    for (int stop = 0; stop < VLP_COLOUR_STOPS; stop++)
        vlp_colour_unpack(VLP_COLOUR_MAPS[paint->colour_map].stops[stop], 3, stops[stop]);
    vlp_texture_bind(page->planes, program);
    set_integer(program, "mask", paint->mode == VLP_AS_MASK);
    set_integer(program, "hatches_infinity", paint->hatches_infinity);
    set_real(program, "interval",
             paint->contours && paint->mode == VLP_AS_MAPPED ? paint->interval : 0);
    glUniform3f(glGetUniformLocation(program, "range"), paint->range.low, vlp_paint_middle(paint),
                paint->range.high);
    glUniform3fv(glGetUniformLocation(program, "stops"), VLP_COLOUR_STOPS, stops[0]);
    return program;
}

static void set_picked(GLuint program, const GLint region[3], bool picking) {
    set_integer(program, "picking", picking);
    glUniform3iv(glGetUniformLocation(program, "picked"), 1, region);
}

static GLuint use_labels(const vlp_painter *painter, const vlp_paint *paint, const vlp_page *page,
                         const int32_t *picked) {
    const GLuint program = painter->labels_program;
    float ink[3];
    vlp_colour_unpack(VLP_INKS[paint->ink].colour, 3, ink);
    vlp_texture_bind(page->planes, program);
    glUniform3fv(glGetUniformLocation(program, "ink"), 1, ink);
    set_integer(program, "boundaries", paint->mode == VLP_AS_BOUNDARIES);
    set_picked(program, (GLint[3]){picked ? *picked : 0}, picked);
    return program;
}

static GLuint use_sites(const vlp_painter *painter, const vlp_page *page, const int32_t *picked) {
    const GLuint program = painter->sites_program;
    GLint site[3] = {0};
    glUseProgram(program);
    for (int plane = 0; plane < page->plane_count; plane++) {
        glActiveTexture(GL_TEXTURE1 + (GLenum)plane);
        glBindTexture(GL_TEXTURE_2D, page->planes[plane].name);
        site[3 - page->plane_count + plane] = picked ? picked[plane] : 0;
    }
    glActiveTexture(GL_TEXTURE0);
    set_integer(program, "rank", page->plane_count);
    set_integer(program, "axis", page->axis);
    set_integer(program, "slice", page->slice);
    set_real(program, "longest", (float)page->longest);
    set_picked(program, site, picked);
    return program;
}

void vlp_paint_page(const vlp_painter *painter, const vlp_paint *paint, const vlp_page *page,
                    vlp_rect place, const int32_t *picked) {
    GLuint program;
    if (paint->mode == VLP_AS_PICTURE)
        program = use_picture(painter, paint, page);
    else if (paint->mode == VLP_AS_BOUNDARIES || paint->mode == VLP_AS_LABELS)
        program = use_labels(painter, paint, page, picked);
    else if (paint->mode == VLP_AS_SITES)
        program = use_sites(painter, page, picked);
    else
        program = use_mapped(painter, paint, page);
    set_real(program, "opacity", paint->opacity);
    set_real(program, "line_width", painter->line_width);
    vlp_painter_quad(painter, program, place);
}
