#include "render/sampler.h"

#include "render/program.h"

enum { GRID = 64, SAMPLES = GRID * GRID };
enum { EXTREMES_GROUP = 8 }; /* the local size in extremes.comp */

extern const char vlp_sample_comp[], vlp_extremes_comp[];

bool vlp_sampler_init(vlp_sampler *sampler, GError **error) {
    glGenBuffers(1, &sampler->buffer);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, sampler->buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(float[SAMPLES][4]), NULL, GL_STREAM_READ);
    return vlp_program_build(vlp_sample_comp, NULL, &sampler->grid_program, error) &&
           vlp_program_build(vlp_extremes_comp, NULL, &sampler->extremes_program, error);
}

/* As the shaders leave it: integers only where sample.comp read them. */
typedef union texel {
    float reals[4];
    int32_t integers[4];
} texel;

/* Runs the program in use, which leaves `count` texels. */
static void gather(const vlp_sampler *sampler, GLuint across, GLuint down, size_t count,
                   texel *texels) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, sampler->buffer);
    glDispatchCompute(across, down, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)(count * sizeof *texels), texels);
}

static void read_grid(const vlp_sampler *sampler, const vlp_texture *texture, const GLint region[4],
                      GLuint across, GLuint down, texel *texels) {
    vlp_texture_bind(texture, sampler->grid_program);
    glUniform4iv(glGetUniformLocation(sampler->grid_program, "region"), 1, region);
    gather(sampler, across, down, (size_t)across * down, texels);
}

static double number_in(const vlp_texture *texture, const texel *read, int channel) {
    return texture->type == VLP_I32 ? (double)read->integers[channel] : read->reals[channel];
}

void vlp_sampler_pixel(const vlp_sampler *sampler, const vlp_texture *texture, int x, int y,
                       double numbers[4]) {
    texel read = {{0}};
    read_grid(sampler, texture, (GLint[]){x, y, 1, 1}, 1, 1, &read);
    for (int channel = 0; channel < 4; channel++)
        numbers[channel] = number_in(texture, &read, channel);
}

void vlp_sampler_row(const vlp_sampler *sampler, const vlp_texture *texture, int y,
                     float *numbers) {
    texel *texels = g_new0(texel, SAMPLES);
    for (int left = 0; left < texture->width; left += SAMPLES) {
        const int count = MIN(texture->width - left, SAMPLES);
        read_grid(sampler, texture, (GLint[]){left, y, count, 1}, (GLuint)count, 1, texels);
        for (int index = 0; index < count; index++)
            numbers[left + index] = (float)number_in(texture, &texels[index], 0);
    }
    g_free(texels);
}

static int colours_of(const vlp_texture *texture) {
    return texture->channels < 3 ? 1 : 3;
}

vlp_range vlp_sampler_extremes(const vlp_sampler *sampler, const vlp_texture *texture) {
    texel *cells = g_new0(texel, SAMPLES);
    vlp_texture_bind(texture, sampler->extremes_program);
    glUniform1i(glGetUniformLocation(sampler->extremes_program, "colours"), colours_of(texture));
    gather(sampler, GRID / EXTREMES_GROUP, GRID / EXTREMES_GROUP, SAMPLES, cells);
    vlp_range found = VLP_EMPTY_RANGE;
    for (size_t cell = 0; cell < SAMPLES; cell++)
        found = vlp_range_join(found, (vlp_range){cells[cell].reals[0], cells[cell].reals[1]});
    g_free(cells);
    return found;
}

void vlp_sampler_collect(const vlp_sampler *sampler, const vlp_texture *texture, GArray *sample) {
    texel *texels = g_new0(texel, SAMPLES);
    read_grid(sampler, texture, (GLint[]){0, 0, texture->width, texture->height}, GRID, GRID,
              texels);
    for (size_t index = 0; index < SAMPLES; index++) {
        float number = NAN;
        for (int channel = 0; channel < colours_of(texture); channel++)
            number = fmaxf(number, (float)number_in(texture, &texels[index], channel));
        if (isfinite(number))
            g_array_append_val(sample, number);
    }
    g_free(texels);
}
