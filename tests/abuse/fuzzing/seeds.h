/* The seeds that are not text, which are made here. Each function adds GBytes, and may write in the
 * working folder. */
#pragma once

#include "tests/abuse/fuzzing/target.h"

#include <voxloupe/data.h>

/* Each ends with a zeroed entry. */
extern const fuzz_target PICTURE_TARGETS[], VOLUME_TARGETS[], CALIBRATION_TARGETS[], VIEW_TARGETS[];

void add_ply_seeds(GPtrArray *seeds);
void add_glb_seeds(GPtrArray *seeds);
void add_octomap_and_binvox_seeds(GPtrArray *seeds);
void add_vox_seeds(GPtrArray *seeds);
void add_vlp_seeds(GPtrArray *seeds);
void add_boxm2_seeds(GPtrArray *seeds);
void add_result_seeds(GPtrArray *seeds);

extern const uint8_t SEED_SAMPLES[4096];

GBytes *seed_read(const char *path);
/* SEED_SAMPLES in this shape, as the writer that the path picks saves them. */
GBytes *seed_written(const char *path, vlp_shape shape);
GString *with_samples(GString *head, size_t bytes);
/* Each letter of `layout` takes an argument: t is text, s text after its 32-bit length, b a byte,
 * h and i integers of 16 and 32 bits, q one of 64 bits from an int, f a float and d a double. */
GString *put(GString *bytes, const char *layout, ...);
GString *put_list(GString *bytes, const char *layout, va_list arguments);
/* Takes over the bytes. */
void add_seed(GPtrArray *seeds, GString *bytes);

/* What takes the place of a JPEG file's first two bytes. */
GString *jpeg_start_with_orientation(int orientation);
/* A MagicaVoxel chunk whose content is laid out as by put, and the file of such chunks. */
void put_vox_chunk(GString *chunks, const char *name, const char *layout, ...);
GString *vox_file_of(const GString *chunks);
