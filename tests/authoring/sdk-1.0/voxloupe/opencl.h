/* The extension that a run on VLP_OPENCL has. */
#ifndef VOXLOUPE_OPENCL_H
#define VOXLOUPE_OPENCL_H

#include <voxloupe/host.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#define VLP_OPENCL_EXTENSION "voxloupe.opencl/1"

typedef struct vlp_opencl {
    uint32_t size;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order; queue all work here, and the host waits for it */
    /* A kernel that belongs to this run. Each source is built once a process, and must not change
     * during the run. Asking again gives the same kernel at once. */
    cl_kernel (*kernel)(vlp_run *run, const char *source, const char *name);
} vlp_opencl;

static inline const vlp_opencl *vlp_opencl_of(vlp_run *run) {
    return (const vlp_opencl *)run->host->extension(run, VLP_OPENCL_EXTENSION);
}

static inline vlp_status vlp_opencl_check(vlp_run *run, cl_int code) {
    return code == CL_SUCCESS ? VLP_OK : vlp_fail(run, "OpenCL: error %d", (int)code);
}

#endif
