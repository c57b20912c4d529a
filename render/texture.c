#include "render/texture.h"

#include <GL/glew.h>

typedef struct texel_format {
    GLenum sample;
    GLint stored[4]; /* by channels */
    float full_scale;
} texel_format;

static const texel_format *format_of(vlp_type type) {
    static const texel_format formats[] = {
        {GL_UNSIGNED_BYTE, {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}, UINT8_MAX},
        {GL_UNSIGNED_SHORT, {GL_R16, GL_RG16, GL_RGB16, GL_RGBA16}, UINT16_MAX},
        {GL_FLOAT, {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}, 1},
        {GL_INT, {GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I}, 1}};
    return &formats[vlp_type_bytes(type) / 2 + (type == VLP_I32)];
}

/* A frame is only looked at, and half the bytes are quicker to load and to draw. */
static GLint storage_for(const vlp_shape *shape, vlp_filter filter) {
    static const GLint halves[] = {GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F};
    const bool is_halved = filter == VLP_LINEAR && shape->type == VLP_F32;
    return (is_halved ? halves : format_of(shape->type)->stored)[shape->channels - 1];
}

static void set_filter(vlp_filter filter) {
    static const GLint reducing[] = {GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR};
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, reducing[filter]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    filter == VLP_LINEAR ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (filter == VLP_MIPMAPPED)
        glGenerateMipmap(GL_TEXTURE_2D);
}

static GLenum layout_of(const vlp_shape *shape) {
    static const GLenum layouts[2][4] = {
        {GL_RED, GL_RG, GL_RGB, GL_RGBA},
        {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER}};
    return layouts[shape->type == VLP_I32][shape->channels - 1];
}

static bool check_memory(vlp_texture *texture, GError **error) {
    if (glGetError() != GL_OUT_OF_MEMORY)
        return true;
    vlp_texture_clear(texture);
    return VLP_REFUSE(error, "the display has no memory left for it");
}

bool vlp_texture_load(vlp_texture *texture, const vlp_array *array, unsigned buffer, size_t offset,
                      vlp_filter filter, GError **error) {
    const vlp_shape *shape = &array->shape;
    const bool whole = shape->type == VLP_I32;
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (shape->extent[0] > largest || shape->extent[1] > largest)
        return VLP_REFUSE(error, "this display shows at most %d pixels a side", largest);
    if (!texture->name)
        glGenTextures(1, &texture->name);
    *texture = (vlp_texture){texture->name, (int)shape->extent[1], (int)shape->extent[0],
                             shape->channels, shape->type};
    const texel_format *format = format_of(shape->type);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    /* With a pixel buffer, GL takes the offset in place of a pointer. */
    const void *pixels = buffer ? GSIZE_TO_POINTER(offset) : array->data; // NOLINT(*-int-to-ptr)
    glTexImage2D(GL_TEXTURE_2D, 0, storage_for(shape, filter), texture->width, texture->height, 0,
                 layout_of(shape), format->sample, pixels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    /* GL cannot mix integers. */
    set_filter(whole ? VLP_NEAREST : filter);
    return check_memory(texture, error);
}

bool vlp_texture_load_rows(vlp_texture *texture, const vlp_array *array, vlp_filter filter,
                           int *row, GError **error) {
    vlp_shape stored = array->shape;
    stored.type = stored.type & VLP_TEXTURE_TYPES ? stored.type : VLP_F32;
    if (*row == 0 &&
        !vlp_texture_load(texture, &(vlp_array){NULL, stored}, 0, 0, VLP_NEAREST, error))
        return false;
    const size_t row_bytes = vlp_shape_bytes(&array->shape) / (size_t)texture->height;
    const int count = MIN(texture->height - *row, (int)(VLP_UPLOAD_BYTES / row_bytes) + 1);
    vlp_array band = {(char *)array->data + (size_t)*row * row_bytes, array->shape};
    band.shape.extent[0] = count;
    g_auto(vlp_array) reals = {0};
    if (stored.type != band.shape.type && !vlp_array_to_f32(&band, SIZE_MAX, &reals, error))
        return false;
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, *row, texture->width, count, layout_of(&stored),
                    format_of(stored.type)->sample, reals.data ? reals.data : band.data);
    *row += count;
    if (*row == texture->height && stored.type != VLP_I32)
        set_filter(filter);
    return check_memory(texture, error);
}

void vlp_texture_clear(vlp_texture *texture) {
    glDeleteTextures(1, &texture->name);
    *texture = (vlp_texture){0};
}

void vlp_texture_bind(const vlp_texture *texture, unsigned program) {
    const bool whole = texture->type == VLP_I32;
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "whole"), whole);
    glUniform1f(glGetUniformLocation(program, "full_scale"), vlp_texture_full_scale(texture));
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, whole ? texture->name : 0);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, whole ? 0 : texture->name);
}

float vlp_texture_full_scale(const vlp_texture *texture) {
    return format_of(texture->type)->full_scale;
}
