/* What array_file.c and the files of the single formats share. */
#pragma once

#include "scene/io/array/codec/capture.h"
#include "scene/io/array/codec/options.h"
#include "scene/io/staging.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct vlp_decoding {
    const char *path;
    const uint8_t *bytes;
    size_t size;
    vlp_read_options options;
    vlp_array array;
    vlp_capture capture;
    vlp_array_metadata metadata;
    /* If `palette_size` is not 0, the array has one channel of indices into these RGBA colours. */
    uint8_t palette[256][4];
    int palette_size;
    /* If not 0, the array's integers have only so many bits, and 2^bits - 1 is white. */
    int bits;
    bool has_no_data; /* the file names a value that marks unknown elements */
    double no_data;
    bool lossy;        /* the samples are only near those that were saved */
    bool samples_only; /* the format has no reals, so KITTI's convention stands in for them */
    char **companion;  /* if not NULL, gets the path of a second file that holds the data */
} vlp_decoding;

/* What an encoder is given. */
typedef struct vlp_encoding {
    vlp_array array;
    vlp_array_metadata metadata;
} vlp_encoding;

/* Checks the shape and allocates the array. `least_bytes` is how much of the file must remain for
 * it. False means stop: with an error, or without one if only the shape was asked for. */
bool vlp_decoding_begin(vlp_decoding *decoding, vlp_shape shape, double least_bytes,
                        GError **error);

/* Moves the array into `former`, and puts an uninitialised one of this shape in its place. */
bool vlp_decoding_reshape(vlp_decoding *decoding, vlp_shape shape, vlp_array *former,
                          GError **error);

/* The kind and steps as one line for a file's comment, as in "voxloupe: kind=disparity unit=pixel
 * steps=256". NULL for an image, of which there is nothing to say. */
char *vlp_statement_format(const vlp_array_metadata *metadata);
/* Sets the kind and steps if such a line is anywhere in the text, which need not end in a zero. */
void vlp_statement_parse(const char *text, size_t length, vlp_array_metadata *metadata);
