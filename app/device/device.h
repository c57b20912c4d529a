/* One table of functions for the CPU, CUDA and OpenCL. All calls may come from any thread.
 * A device has a single queue, so memory freed while work is queued can be reused at once. */
#pragma once

#include "scene/error.h"

#include <voxloupe/data.h>

enum { VLP_BACKEND_COUNT = 3 };

typedef struct vlp_device vlp_device;

/* Names a block of a device's memory to another process. */
typedef struct vlp_memory_handle {
    char bytes[64];
} vlp_memory_handle;

struct vlp_device {
    char name[256];
    size_t capacity;             /* bytes */
    const char *capacity_setter; /* as vlp_allowance.setter */
    size_t largest_buffer;       /* bytes, or 0 if only the capacity limits one */
    bool accelerated;            /* a GPU or the like, not this machine's own cores */
    bool shares_gl;              /* an OpenCL context that was made to share with the viewer's GL */
    void *queue;                 /* the cudaStream_t or cl_command_queue */

    void *(*allocate)(vlp_device *device, size_t bytes); /* NULL when out of memory */
    void (*deallocate)(vlp_device *device, void *data);
    void (*close)(vlp_device *device);
    /* These three block until done. The CPU has none of them. */
    bool (*upload)(vlp_device *device, void *to, const void *from, size_t bytes, GError **error);
    bool (*download)(vlp_device *device, void *to, void *from, size_t bytes, GError **error);
    bool (*finish)(vlp_device *device, GError **error);
    /* Only CUDA has these three. A copy blocks until done. A block that is imported stays until the
     * process ends; NULL if the driver cannot share it. */
    bool (*copy)(vlp_device *device, void *to, const void *from, size_t bytes, GError **error);
    bool (*export_memory)(void *data, vlp_memory_handle *handle);
    void *(*import_memory)(const vlp_memory_handle *handle);
    /* Whether the plugin at this path holds code for it. NULL if every plugin does. */
    bool (*runs_plugin)(vlp_device *device, const char *path, GError **error);
};

/* As on the command line: "cpu", "cuda" or "opencl". */
static inline const char *vlp_backend_name(vlp_backend backend) {
    static const char *const names[VLP_BACKEND_COUNT] = {"cpu", "cuda", "opencl"};
    return names[backend];
}

/* Each backend's file fills in the table. */
vlp_device *vlp_cpu_open(void);
vlp_device *vlp_cuda_open(GError **error);
/* `gl_properties` is NULL, or a zero-terminated list of OpenCL context properties that names a GL
 * context to share with if the driver can. */
vlp_device *vlp_opencl_open(const intptr_t *gl_properties, GError **error);
