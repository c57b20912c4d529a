/* What the public handles stand for. An error is a GError, and an operation a vlp_declaration. */
#pragma once

#include "app/host/registry/registry.h"
#include "app/host/values/value.h"

#include <voxloupe/voxloupe.h>

/* The host's values and buffers only borrow their runtime, so each handle that holds one of them
 * also holds a reference to the context. */
struct voxloupe_context {
    vlp_registry *registry;
    vlp_runtime *runtime;
};

struct voxloupe_value {
    voxloupe_context *context;
    vlp_value *value;
};

/* Takes over `value`. NULL gives NULL. */
static inline voxloupe_value *vlp_api_value(voxloupe_context *context, vlp_value *value) {
    voxloupe_value handle = {value ? voxloupe_context_ref(context) : NULL, value};
    return value ? g_atomic_rc_box_dup(sizeof handle, &handle) : NULL;
}

static inline GError **vlp_api_error(voxloupe_error **error) {
    return (GError **)error;
}

static inline bool vlp_api_backend_check(vlp_backend backend, voxloupe_error **error) {
    return (unsigned)backend < VLP_BACKEND_COUNT ||
           VLP_MISUSE(vlp_api_error(error), "%d is no backend", (int)backend);
}

/* NULL past the end of the list, or if there is no list. */
static inline const void *vlp_api_entry(const GPtrArray *list, size_t index) {
    return list && index < list->len ? list->pdata[index] : NULL;
}

/* It points into the options, which may be NULL or of an earlier size. */
static inline vlp_view_filter vlp_api_filter(const voxloupe_open_options *options) {
    voxloupe_open_options known = {0};
    if (options)
        memcpy(&known, options, MIN(options->size, sizeof known));
    return (vlp_view_filter){.only = known.only,
                             .except = known.except,
                             .masks = known.masks,
                             .depth_scale = known.depth_scale,
                             .disparity_scale = known.disparity_scale,
                             .positions = known.positions,
                             .control = known.control};
}
