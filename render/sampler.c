#include "render/sampler.h"

#include "render/program.h"

#include <math.h>

enum { GRID = 64, SAMPLES = GRID * GRID };

extern const char vlp_sample_comp[];

bool vlp_sampler_init(vlp_sampler *sampler, GError **error) {
    glGenBuffers(1, &sampler->buffer);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, sampler->buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(float[SAMPLES][4]), NULL, GL_STREAM_READ);
    return vlp_program_build(vlp_sample_comp, NULL, &sampler->program, error);
}

static void read_grid(const vlp_sampler *sampler, const vlp_texture *texture, const GLint region[4],
                      GLuint side, float *numbers) {
    const size_t count = 4 * (size_t)side * side;
    glUseProgram(sampler->program);
    glUniform4iv(glGetUniformLocation(sampler->program, "region"), 1, region);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, sampler->buffer);
    glDispatchCompute(side, side, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)(count * sizeof *numbers), numbers);
    for (size_t index = 0; texture->type != VLP_F32 && index < count; index++)
        numbers[index] = roundf(numbers[index] * vlp_texture_full_scale(texture));
}

void vlp_sampler_pixel(const vlp_sampler *sampler, const vlp_texture *texture, int x, int y,
                       float numbers[4]) {
    read_grid(sampler, texture, (GLint[]){x, y, 1, 1}, 1, numbers);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

vlp_range vlp_sampler_range(const vlp_sampler *sampler, const vlp_texture *texture) {
    g_autofree float *numbers = g_new0(float, 4 * (size_t)SAMPLES);
    read_grid(sampler, texture, (GLint[]){0, 0, texture->width, texture->height}, GRID, numbers);
    size_t known = 0;
    for (size_t index = 0; index < SAMPLES; index++)
        if (isfinite(numbers[4 * index]))
            numbers[known++] = numbers[4 * index];
    if (!known)
        return (vlp_range){0, 1};
    qsort(numbers, known, sizeof *numbers, compare_floats);
    const float *last = numbers + known - 1;
    const float low_tenth = numbers[known / 10], high_tenth = *(last - known / 10);
    const float fence = high_tenth > low_tenth ? (high_tenth - low_tenth) / 2 : INFINITY;
    const float low = fmaxf(numbers[known / 100], low_tenth - fence);
    const float high = fminf(*(last - known / 100), high_tenth + fence);
    return (vlp_range){low, high > low ? high : low + fmaxf(1, fabsf(low))};
}
