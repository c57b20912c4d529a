/* The first visible CUDA device; CUDA_VISIBLE_DEVICES chooses it. */
#include "app/device/device.h"

#include <cuda_runtime_api.h>

static bool check(cudaError_t code, GError **error) {
    return code == cudaSuccess || VLP_REFUSE(error, "CUDA: %s", cudaGetErrorString(code));
}

static void *allocate(G_GNUC_UNUSED vlp_device *device, size_t bytes) {
    void *data = NULL;
    if (cudaMalloc(&data, bytes) == cudaSuccess)
        return data;
    cudaGetLastError();
    return NULL;
}

static void deallocate(G_GNUC_UNUSED vlp_device *device, void *data) {
    cudaFree(data);
}

static bool finish(vlp_device *device, GError **error) {
    return check(cudaStreamSynchronize(device->queue), error);
}

static bool upload(vlp_device *device, void *to, const void *from, size_t bytes, GError **error) {
    return check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, device->queue), error) &&
           finish(device, error);
}

static bool download(vlp_device *device, void *to, void *from, size_t bytes, GError **error) {
    return check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, device->queue), error) &&
           finish(device, error);
}

static void close_device(vlp_device *device) {
    cudaStreamDestroy(device->queue);
    g_free(device);
}

vlp_device *vlp_cuda_open(GError **error) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0) {
        VLP_REFUSE(error, "no NVIDIA driver is installed");
        return NULL;
    }
    struct cudaDeviceProp properties;
    if (!check(cudaGetDeviceProperties(&properties, 0), error))
        return NULL;
    cudaStream_t stream;
    const cudaError_t code = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (code != cudaSuccess) {
        g_set_error(error, VLP_ERROR_DOMAIN, VLP_ERROR_GPU_WITHHELD, "%s does not start: %s",
                    properties.name, cudaGetErrorString(code));
        return NULL;
    }
    vlp_device *device = g_new(vlp_device, 1);
    *device = (vlp_device){.capacity = properties.totalGlobalMem,
                           .accelerated = true,
                           .queue = stream,
                           .allocate = allocate,
                           .deallocate = deallocate,
                           .close = close_device,
                           .upload = upload,
                           .download = download,
                           .finish = finish};
    g_strlcpy(device->name, properties.name, sizeof device->name);
    return device;
}
