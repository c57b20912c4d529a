/* Arrays in files. Content picks the reader and the extension picks the writer. Errors name the
 * file. */
#pragma once

#include "scene/io/array/codec/capture.h"
#include "scene/io/array/codec/options.h"
#include "scene/io/staging.h"

bool vlp_array_read(const char *path, vlp_read_options options, vlp_array *array, GError **error);

/* What is known of a file before it is taken for any kind. */
typedef struct vlp_array_header {
    vlp_shape shape; /* as stored */
    vlp_array_metadata metadata;
    bool indexed, low_bits, has_no_data, lossy;
    double disparity_steps; /* in a pixel by convention, if it is a disparity; or 0 */
    vlp_capture capture;
} vlp_array_header;

bool vlp_array_header_read(const char *path, vlp_array_header *header, GError **error);
/* The data file that a detached header names, or NULL. */
char *vlp_array_companion(const char *path);
/* The kind that the file says, or else the one that it most likely is. */
vlp_kind vlp_array_likely_kind(const vlp_array_header *header);

/* Whether the extension is one of these formats'. */
bool vlp_array_path_known(const char *path);
/* Whether the extension is a picture's, even of a format that is not read. Reading one of those
 * fails with the format's name. */
bool vlp_path_is_picture(const char *path);
/* Whether the format can hold this kind at all, for failing before the work is done. */
bool vlp_array_path_check(const char *path, vlp_kind kind, GError **error);
bool vlp_array_path_holds_one_image(const char *path);
/* The metadata must name a kind. A format keeps as much of it as it has room for. */
bool vlp_array_write_with(vlp_staging *staging, const char *path, const vlp_array *array,
                          const vlp_array_metadata *metadata, GError **error);

static inline bool vlp_array_write(vlp_staging *staging, const char *path, const vlp_array *array,
                                   vlp_kind kind, GError **error) {
    return vlp_array_write_with(staging, path, array, &(vlp_array_metadata){.kind = kind}, error);
}
