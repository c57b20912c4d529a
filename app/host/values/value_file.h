/* Values from and to files. Errors name the file. */
#pragma once

#include "app/host/values/value.h"
#include "scene/io/staging.h"

enum {
    VLP_ANY_KIND =
        VLP_ARRAY_KINDS | VLP_GEOMETRY_KINDS | VLP_VIEWS | VLP_SCENE | VLP_CALIBRATION | VLP_TABLE
};

/* The kinds to open an input's file as. A volume's short last axis must not become channels. */
static inline uint32_t vlp_port_file_kinds(const vlp_port *input) {
    return input->kinds & ~(input->flags & VLP_VOLUME ? VLP_IMAGE : 0);
}

/* Where any file is welcome, the flag that gives a scale also says what an array holds. */
static inline uint32_t vlp_filter_kinds(vlp_view_filter filter, uint32_t kinds) {
    const uint32_t scaled =
        (filter.disparity_scale > 0 ? VLP_DISPARITY : 0) | (filter.depth_scale > 0 ? VLP_DEPTH : 0);
    return scaled ? (kinds & ~VLP_ARRAY_KINDS) | scaled : kinds;
}

/* Opens a file or folder as whichever of `kinds` it is. */
vlp_value *vlp_value_open(vlp_runtime *runtime, const char *path, uint32_t kinds,
                          vlp_view_filter filter, GError **error);
/* Reads exactly these files, which end with NULL, as one calibration. */
vlp_value *vlp_value_open_calibration(vlp_runtime *runtime, const char *const *paths,
                                      GError **error);
/* What its reader had to say, as text; NULL if nothing could be said. */
const GPtrArray *vlp_value_warnings(const vlp_value *value);

/* Whether a value of this kind can be saved under this name. */
bool vlp_value_path_check(const char *path, vlp_kind kind, GError **error);
/* The other files that saving under this name may write, ending with NULL. */
GStrv vlp_value_path_companions(const char *path);
/* Whether a mesh in this format is expected to have a texture. */
bool vlp_value_path_wants_texture(const char *path);
/* Saves one item of an array, points or a mesh, or a whole scene, set or table. */
bool vlp_value_save(vlp_staging *staging, const char *path, vlp_value *value, int64_t item,
                    GError **error);
