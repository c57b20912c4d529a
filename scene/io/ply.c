#include "scene/io/ply.h"

#include <math.h>

typedef struct cloud {
    const vlp_array *positions, *colours;
} cloud;

static bool is_point(const vlp_array *positions, size_t index) {
    bool finite = true;
    for (size_t axis = 0; axis < 3; axis++)
        finite &= isfinite(vlp_array_get(positions, 3 * index + axis)) != 0;
    return finite;
}

static bool encode(FILE *file, const void *content, G_GNUC_UNUSED GError **error) {
    const vlp_array *positions = ((const cloud *)content)->positions;
    const vlp_array *colours = ((const cloud *)content)->colours;
    const size_t count = vlp_shape_count(&positions->shape) / 3;
    const size_t bytes = 3 * vlp_type_bytes(positions->shape.type);
    size_t known = 0;
    for (size_t index = 0; index < count; index++)
        known += is_point(positions, index);
    const char *type = positions->shape.type == VLP_F32 ? "float" : "double";
    (void)fprintf(file,
                  "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n"
                  "property %s x\nproperty %s y\nproperty %s z\n%send_header\n",
                  known, type, type, type,
                  colours ? "property uchar red\nproperty uchar green\nproperty uchar blue\n" : "");
    for (size_t index = 0; index < count; index++) {
        if (!is_point(positions, index))
            continue;
        (void)fwrite_unlocked((const char *)positions->data + index * bytes, bytes, 1, file);
        if (colours)
            (void)fwrite_unlocked((const char *)colours->data + index * 3, 3, 1, file);
    }
    return true;
}

bool vlp_ply_write_points(vlp_staging *staging, const char *path, const vlp_array *positions,
                          const vlp_array *colours, GError **error) {
    vlp_shape in_bytes = positions->shape;
    in_bytes.type = VLP_U8;
    if (positions->shape.channels != 3 || !(positions->shape.type & VLP_REAL_TYPES) ||
        (colours && !vlp_shape_equal(&colours->shape, &in_bytes)))
        return VLP_REFUSE(error, "%s: a point is three reals, and its colour three bytes", path);
    return vlp_staging_write(staging, path, encode, &(cloud){positions, colours}, error);
}
