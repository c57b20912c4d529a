/* The public functions of values, and of the views of their parts. */
#include "app/host/api/handles.h"
#include "app/host/values/value_file.h"

/* The widest load of a CUDA kernel. */
enum { CUDA_ALIGNMENT = 16 };

typedef struct held_view {
    vlp_array array; /* first, so that the caller's pointer leads back here */
    vlp_buffer *buffer;
    voxloupe_context *context;
} held_view;

voxloupe_value *voxloupe_value_open(voxloupe_context *context, const char *path, uint32_t kinds,
                                    const voxloupe_open_options *options, voxloupe_error **error) {
    const vlp_view_filter filter = vlp_api_filter(options);
    kinds = kinds ? kinds : vlp_filter_kinds(filter, VLP_ANY_KIND);
    return vlp_api_value(
        context, vlp_value_open(context->runtime, path, kinds, filter, vlp_api_error(error)));
}

static bool can_wrap(vlp_kind kind, const vlp_array *array, vlp_backend where, GError **error) {
    if (!(kind & VLP_ARRAY_KINDS) || !vlp_kind_name(kind))
        return VLP_MISUSE(error, "an array is wrapped as exactly one of the kinds of arrays");
    if (where != VLP_CPU && where != VLP_CUDA)
        return VLP_MISUSE(error, "only arrays on the CPU or in CUDA can be wrapped");
    g_autoptr(GError) flaw = NULL;
    if (!vlp_kind_shape_check(kind, &array->shape, &flaw))
        return VLP_MISUSE(error, "the array: %s", flaw->message);
    const size_t alignment = where == VLP_CPU ? vlp_type_bytes(array->shape.type) : CUDA_ALIGNMENT;
    return (array->data && (uintptr_t)array->data % alignment == 0) ||
           VLP_MISUSE(error, "the array's data is NULL, or not aligned to %zu bytes", alignment);
}

static void release_nothing(G_GNUC_UNUSED void *owner) {}

voxloupe_value *voxloupe_value_wrap(voxloupe_context *context, vlp_kind kind,
                                    const vlp_array *array, vlp_backend where,
                                    void (*release)(void *owner), void *owner,
                                    voxloupe_error **error) {
    release = release ? release : release_nothing;
    if (!can_wrap(kind, array, where, vlp_api_error(error))) {
        release(owner);
        return NULL;
    }
    g_autoptr(vlp_buffer) buffer =
        vlp_buffer_wrap(context->runtime, array, where, release, owner, vlp_api_error(error));
    if (!buffer)
        return NULL;
    vlp_value *value = vlp_value_new(context->runtime, kind, "the array", 1);
    vlp_value_set_part(value, 0, NULL, buffer);
    return vlp_api_value(context, value);
}

voxloupe_value *voxloupe_value_ref(voxloupe_value *value) {
    return g_atomic_rc_box_acquire(value);
}

static void handle_clear(void *memory) {
    voxloupe_value *handle = memory;
    vlp_value_unref(handle->value);
    voxloupe_context_unref(handle->context);
}

void voxloupe_value_unref(voxloupe_value *value) {
    if (value)
        g_atomic_rc_box_release_full(value, handle_clear);
}

vlp_kind voxloupe_value_kind(const voxloupe_value *value) {
    return value->value->kind;
}

int64_t voxloupe_value_count(const voxloupe_value *value) {
    return value->value->count;
}

const char *const *voxloupe_value_parts(const voxloupe_value *value) {
    return vlp_value_part_names(value->value);
}

const char *voxloupe_value_warning(const voxloupe_value *value, size_t index) {
    return vlp_api_entry(vlp_value_warnings(value->value), index);
}

bool voxloupe_value_save(const voxloupe_value *value, int64_t item, const char *path,
                         voxloupe_error **error) {
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    return vlp_value_save(staging, path, value->value, item, vlp_api_error(error)) &&
           vlp_staging_commit(staging, vlp_api_error(error));
}

const vlp_array *voxloupe_value_view(const voxloupe_value *value, int64_t item, const char *part,
                                     vlp_backend where, voxloupe_error **error) {
    if (!vlp_api_backend_check(where, error))
        return NULL;
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value->value, item, part, vlp_api_error(error));
    vlp_array array;
    if (!buffer || !vlp_buffer_view(buffer, where, &array, vlp_api_error(error)))
        return NULL;
    held_view *held = g_new(held_view, 1);
    *held = (held_view){array, g_steal_pointer(&buffer), voxloupe_context_ref(value->context)};
    return &held->array;
}

void voxloupe_view_free(const vlp_array *view) {
    held_view *held = (held_view *)view;
    if (!held)
        return;
    vlp_buffer_unref(held->buffer);
    voxloupe_context_unref(held->context);
    g_free(held);
}
