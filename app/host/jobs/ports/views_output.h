/* Sets of views that an operation makes. Errors name neither it nor the port. */
#pragma once

#include "app/host/jobs/state/job_state.h"

bool vlp_views_output_add(vlp_value *output, const vlp_camera *camera, vlp_value *set, int64_t item,
                          GError **error);
bool vlp_views_output_check_part(int64_t item, const char *part, const vlp_shape *shape,
                                 GError **error);
bool vlp_views_output_finish(vlp_value *output, GError **error);
/* A set of cameras with no photographs, and their tie points. */
vlp_value *vlp_views_output_preview(vlp_runtime *runtime, const char *name,
                                    const vlp_preview *preview, GError **error);
/* The fields of a plugin's camera that pose it. `camera` may be NULL, which gives a size of 0. */
vlp_camera vlp_posed_camera_copy(const vlp_camera *camera);
/* Of such a copy. */
bool vlp_posed_camera_check(const vlp_camera *camera, GError **error);

static inline bool vlp_preview_is_sound(const vlp_preview *preview) {
    return preview->size > offsetof(vlp_preview, colours) && preview->camera_count >= 0 &&
           preview->point_count >= 0 && (preview->cameras || !preview->camera_count) &&
           ((preview->points && preview->colours) || !preview->point_count);
}

/* The plugin's cameras may be of another size than the host's. */
static inline const vlp_camera *vlp_preview_camera(const vlp_preview *preview, int64_t index) {
    return (const vlp_camera *)((const char *)preview->cameras + index * preview->cameras->size);
}
