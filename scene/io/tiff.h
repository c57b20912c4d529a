/* What the TIFF reader and writer share. */
#ifndef VLP_SCENE_IO_TIFF_H
#define VLP_SCENE_IO_TIFF_H

#include "scene/io/codec.h"

#include <tiffio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFClose)

typedef struct vlp_tiff_log {
    char first_error[256];
} vlp_tiff_log;

/* Takes over the descriptor. The library's messages go to `log`, which must outlive the file. */
TIFF *vlp_tiff_open(int descriptor, const char *mode, vlp_tiff_log *log);
uint16_t vlp_tiff_sample_format(vlp_type type);

#endif
