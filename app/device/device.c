#include "app/device/device.h"

const char *vlp_backend_name(vlp_backend backend) {
    static const char *const names[VLP_BACKEND_COUNT] = {"cpu", "cuda", "opencl"};
    return names[backend];
}

vlp_device *vlp_device_open(vlp_backend backend, G_GNUC_UNUSED const intptr_t *gl_properties,
                            GError **error) {
    if (backend == VLP_CPU)
        return vlp_cpu_open();
#ifdef VLP_WITH_CUDA
    if (backend == VLP_CUDA)
        return vlp_cuda_open(error);
#endif
#ifdef VLP_WITH_OPENCL
    if (backend == VLP_OPENCL)
        return vlp_opencl_open(gl_properties, error);
#endif
    VLP_REFUSE(error, "this build does not include it");
    return NULL;
}
