/* The extension that a run on VLP_CUDA has. */
#ifndef VOXLOUPE_CUDA_H
#define VOXLOUPE_CUDA_H

#include <voxloupe/host.h>

#include <cuda_runtime_api.h>

#define VLP_CUDA_EXTENSION "voxloupe.cuda/1"

typedef struct vlp_cuda {
    uint32_t size;
    /* Queue all work here, in the current device's primary context. The host waits for it. */
    cudaStream_t stream;
} vlp_cuda;

static inline cudaStream_t vlp_cuda_stream(vlp_run *run) {
    return ((const vlp_cuda *)run->host->extension(run, VLP_CUDA_EXTENSION))->stream;
}

static inline vlp_status vlp_cuda_check(vlp_run *run, cudaError_t code) {
    return code == cudaSuccess ? VLP_OK : vlp_fail(run, "CUDA: %s", cudaGetErrorString(code));
}

#endif
