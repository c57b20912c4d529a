/* An array that is written once, where it was made, and then copied to each backend that asks for
 * it. Reference-counted and thread-safe. */
#pragma once

#include "app/host/memory/runtime.h"
#include "scene/array.h"

typedef struct vlp_buffer vlp_buffer;

vlp_buffer *vlp_buffer_new(vlp_runtime *runtime, const vlp_shape *shape, vlp_backend home,
                           GError **error);
/* One on the CPU, in memory that a worker can map if there is any. */
vlp_buffer *vlp_buffer_new_shared(vlp_runtime *runtime, const vlp_shape *shape, GError **error);
/* Uses memory from elsewhere, which counts towards the limit. `release(owner)` is called when the
 * buffer is freed, or at once if this fails. */
vlp_buffer *vlp_buffer_wrap(vlp_runtime *runtime, const vlp_array *array, vlp_backend home,
                            GDestroyNotify release, void *owner, GError **error);
/* Takes over the array's data, which is from g_malloc, also when it fails. */
vlp_buffer *vlp_buffer_adopt(vlp_runtime *runtime, vlp_array *array, GError **error);
vlp_buffer *vlp_buffer_ref(vlp_buffer *buffer);
void vlp_buffer_unref(void *buffer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_buffer, vlp_buffer_unref)

const vlp_shape *vlp_buffer_shape(const vlp_buffer *buffer);
vlp_backend vlp_buffer_home(const vlp_buffer *buffer);
bool vlp_buffer_is_resident(vlp_buffer *buffer, vlp_backend where);
/* Copies the data to `where` unless it is there already. It stays the buffer's. */
bool vlp_buffer_view(vlp_buffer *buffer, vlp_backend where, vlp_array *view, GError **error);

/* A new reference to a buffer in shared memory with the same data, or NULL if there is no room. It
 * is this one, or a copy that is made once. */
vlp_buffer *vlp_buffer_share(vlp_buffer *buffer);
/* What a worker maps it by. NULL unless it is in shared memory. */
const int *vlp_buffer_descriptor(const vlp_buffer *buffer);
/* Lets a fork treat a finished buffer in shared memory as any other: neither process sees what the
 * other writes, and the memory is never reused. */
void vlp_buffer_prepare_fork(vlp_buffer *buffer);
