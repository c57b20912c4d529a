/* An image-shaped array on the GPU that draws, with its numbers intact. */
#pragma once

#include "scene/array.h"

enum { VLP_TEXTURE_TYPES = VLP_U8 | VLP_U16 | VLP_I32 | VLP_F32 };

typedef enum vlp_filter {
    VLP_NEAREST,  /* for numbers, which must not be mixed */
    VLP_LINEAR,   /* for frames that are stretched to the canvas; reals keep only 11 bits */
    VLP_MIPMAPPED /* for pictures: smooth when reduced, crisp when enlarged */
} vlp_filter;

typedef struct vlp_texture {
    unsigned name; /* 0 until it is loaded */
    int width, height, channels;
    vlp_type type;
} vlp_texture;

/* The pixels come from `offset` in the GL pixel buffer `buffer` or, if that is 0, from the array's
 * data. */
bool vlp_texture_load(vlp_texture *texture, const vlp_array *array, unsigned buffer, size_t offset,
                      vlp_filter filter, GError **error);
/* What GL takes within a part of a frame, at the 1 GB/s or so of a driver's copying. */
enum { VLP_UPLOAD_BYTES = 12 << 20 };
/* Loads an array of any type so many bytes at a time, which `row` counts from 0. The texture can be
 * drawn once that has reached its height. */
bool vlp_texture_load_rows(vlp_texture *texture, const vlp_array *array, vlp_filter filter,
                           int *row, GError **error);
void vlp_texture_clear(vlp_texture *texture);
/* Puts the program in use, with the texture where shaders/texels.glsl reads it. */
void vlp_texture_bind(const vlp_texture *texture, unsigned program);
/* The stored number that a shader reads as 1. */
float vlp_texture_full_scale(const vlp_texture *texture);
