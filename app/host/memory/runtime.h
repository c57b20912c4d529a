/* The devices and workers of a process, each started when first needed. Thread-safe.
 * It must outlive every buffer, value and job made with it. */
#pragma once

#include "app/host/memory/idle_workers.h"
#include "app/host/memory/pool.h"

typedef struct vlp_runtime vlp_runtime;

/* The limit holds for each device by itself; 0 is the device's capacity. `gl_properties` is as in
 * vlp_opencl_open, and must outlive the runtime. */
vlp_runtime *vlp_runtime_new(size_t memory_limit, const intptr_t *gl_properties);
void vlp_runtime_free(vlp_runtime *runtime);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_runtime, vlp_runtime_free)

/* NULL if the backend does not work here. The CPU always does. */
vlp_pool *vlp_runtime_pool(vlp_runtime *runtime, vlp_backend backend, GError **error);
vlp_device *vlp_runtime_device(vlp_runtime *runtime, vlp_backend backend, GError **error);
/* As vlp_runtime_device, but NULL too if the plugin at this path has no code for the device. */
vlp_device *vlp_runtime_device_for(vlp_runtime *runtime, vlp_backend backend, const char *plugin,
                                   GError **error);
/* If the backend's GPU would not start, or a plugin had no code for it, a warning that says why,
 * for the first caller alone. */
char *vlp_runtime_take_warning(vlp_runtime *runtime, vlp_backend backend);
vlp_idle_workers *vlp_runtime_idle_workers(const vlp_runtime *runtime);
/* As it was given. */
size_t vlp_runtime_memory_limit(const vlp_runtime *runtime);
/* How many bytes of CPU memory a reader may allocate; never 0. */
size_t vlp_runtime_read_limit(vlp_runtime *runtime);
