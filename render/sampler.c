#include "render/sampler.h"

#include "render/program.h"

#include <math.h>

enum { GRID = 64, SAMPLES = GRID * GRID, FEWEST_SAMPLES = 20 };
enum { EXTREMES_GROUP = 8 }; /* the local size in extremes.comp */

extern const char vlp_sample_comp[], vlp_extremes_comp[];

bool vlp_sampler_init(vlp_sampler *sampler, GError **error) {
    glGenBuffers(1, &sampler->buffer);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, sampler->buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(float[SAMPLES][4]), NULL, GL_STREAM_READ);
    return vlp_program_build(vlp_sample_comp, NULL, &sampler->grid_program, error) &&
           vlp_program_build(vlp_extremes_comp, NULL, &sampler->extremes_program, error);
}

/* Runs the program in use, which leaves four numbers in each of `count` places. */
static void gather(const vlp_sampler *sampler, const vlp_texture *texture, GLuint groups_a_side,
                   size_t count, float *numbers) {
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, sampler->buffer);
    glDispatchCompute(groups_a_side, groups_a_side, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)(count * sizeof(float[4])),
                       numbers);
    for (size_t index = 0; texture->type != VLP_F32 && index < 4 * count; index++)
        numbers[index] = roundf(numbers[index] * vlp_texture_full_scale(texture));
}

static void read_grid(const vlp_sampler *sampler, const vlp_texture *texture, const GLint region[4],
                      GLuint side, float *numbers) {
    glUseProgram(sampler->grid_program);
    glUniform4iv(glGetUniformLocation(sampler->grid_program, "region"), 1, region);
    gather(sampler, texture, side, (size_t)side * side, numbers);
}

void vlp_sampler_pixel(const vlp_sampler *sampler, const vlp_texture *texture, int x, int y,
                       float numbers[4]) {
    read_grid(sampler, texture, (GLint[]){x, y, 1, 1}, 1, numbers);
}

vlp_range vlp_sampler_extremes(const vlp_sampler *sampler, const vlp_texture *texture) {
    g_autofree float *cells = g_new0(float, 4 * (size_t)SAMPLES);
    glUseProgram(sampler->extremes_program);
    glUniform1i(glGetUniformLocation(sampler->extremes_program, "colours"),
                texture->channels < 3 ? 1 : 3);
    gather(sampler, texture, GRID / EXTREMES_GROUP, SAMPLES, cells);
    vlp_range found = {INFINITY, -INFINITY};
    for (size_t cell = 0; cell < SAMPLES; cell++)
        found =
            (vlp_range){fminf(found.low, cells[4 * cell]), fmaxf(found.high, cells[4 * cell + 1])};
    return found.low <= found.high ? found : (vlp_range){0, 0};
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static vlp_range without_outliers(float *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_floats);
    const float *last = numbers + count - 1;
    const float low_tenth = numbers[count / 10], high_tenth = *(last - count / 10);
    const float fence = high_tenth > low_tenth ? (high_tenth - low_tenth) / 2 : INFINITY;
    return (vlp_range){fmaxf(numbers[count / 100], low_tenth - fence),
                       fminf(*(last - count / 100), high_tenth + fence)};
}

vlp_range vlp_sampler_range(const vlp_sampler *sampler, const vlp_texture *texture) {
    g_autofree float *numbers = g_new0(float, 4 * (size_t)SAMPLES);
    read_grid(sampler, texture, (GLint[]){0, 0, texture->width, texture->height}, GRID, numbers);
    size_t known = 0;
    for (size_t index = 0; index < SAMPLES; index++) {
        const float *texel = numbers + 4 * index;
        const float number =
            texture->channels < 3 ? *texel : fmaxf(*texel, fmaxf(texel[1], texel[2]));
        if (isfinite(number))
            numbers[known++] = number;
    }
    vlp_range range = known < FEWEST_SAMPLES ? (vlp_range){0, 0} : without_outliers(numbers, known);
    /* In a sparse or nearly flat array, the outliers are what there is to see. */
    if (range.high <= range.low)
        range = vlp_sampler_extremes(sampler, texture);
    if (range.high <= range.low)
        range.high = range.low + fmaxf(1, fabsf(range.low));
    return range;
}
