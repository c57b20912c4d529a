/* The tables that give a run its CUDA stream or its OpenCL queue and kernels, a test's choice of
 * variants, the viewer's interim outputs, and items. */
#include "app/host/jobs/calls/calls.h"

#include <voxloupe/variants.h>

#ifdef VLP_WITH_CUDA
#include <voxloupe/cuda.h>

static void *cuda_table(vlp_run_state *state) {
    return g_memdup2(&(vlp_cuda){sizeof(vlp_cuda), state->device->queue}, sizeof(vlp_cuda));
}
#endif

#ifdef VLP_WITH_OPENCL
#include "app/device/opencl.h"

#include <voxloupe/opencl.h>

static void release_kernel(void *kernel) {
    clReleaseKernel(kernel);
}

static cl_kernel opencl_kernel(vlp_run *run, const char *source, const char *name) {
    vlp_run_state *state = vlp_state_of(run);
    g_autofree char *key = g_strdup_printf("%p %s", (const void *)source, name);
    cl_kernel kernel = g_hash_table_lookup(state->kernels, key);
    if (kernel)
        return kernel;
    vlp_run_pause(state);
    kernel =
        vlp_opencl_kernel((vlp_opencl_device *)state->device, source, name, vlp_run_error(state));
    vlp_run_resume(state);
    if (kernel)
        g_hash_table_insert(state->kernels, g_steal_pointer(&key), kernel);
    return kernel;
}

static void *opencl_table(vlp_run_state *state) {
    const vlp_opencl_device *device = (const vlp_opencl_device *)state->device;
    const vlp_opencl table = {sizeof table, device->id, device->context, device->base.queue,
                              opencl_kernel};
    state->kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_kernel);
    return g_memdup2(&table, sizeof table);
}
#endif

static bool allows_variant(vlp_run *run, const char *name) {
    vlp_job *job = vlp_state_of(run)->job;
    return job->allows_variant(job, name);
}

static const void *host_extension(vlp_run *run, const char *name) {
    static const struct {
        const char *name;
        void *(*make)(vlp_run_state *state);
    } tables[VLP_BACKEND_COUNT] = {
        [VLP_CPU] = {NULL, NULL},
#ifdef VLP_WITH_CUDA
        [VLP_CUDA] = {VLP_CUDA_EXTENSION, cuda_table},
#endif
#ifdef VLP_WITH_OPENCL
        [VLP_OPENCL] = {VLP_OPENCL_EXTENSION, opencl_table},
#endif
    };
    vlp_run_state *state = vlp_state_of(run);
    static const vlp_variants variants = {sizeof variants, allows_variant};
    if (state->job->allows_variant && strcmp(name, VLP_VARIANTS_EXTENSION) == 0)
        return &variants;
    if (state->job->takes_previews && strcmp(name, VLP_INTERIM_EXTENSION) == 0)
        return &VLP_HOSTS_INTERIM;
    if (strcmp(name, VLP_ITEMS_EXTENSION) == 0)
        return &VLP_HOSTS_ITEMS;
    if (!tables[run->backend].make || strcmp(name, tables[run->backend].name) != 0)
        return NULL;
    if (!state->extension)
        state->extension = tables[run->backend].make(state);
    return state->extension;
}

void vlp_calls_add_extensions(vlp_host *calls) {
    calls->extension = host_extension;
}
