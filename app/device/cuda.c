/* The first visible CUDA device; CUDA_VISIBLE_DEVICES chooses it. */
#include "app/device/device.h"

#include "app/device/fat_binary.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

/* A function of the driver, which is not linked since it may be absent. */
#define DRIVERS(library, name) ((__typeof__(&(name)))dlsym(library, #name))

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

static bool copy(vlp_device *device, void *to, const void *from, size_t bytes, GError **error) {
    return check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, device->queue),
                 error) &&
           finish(device, error);
}

_Static_assert(sizeof(vlp_memory_handle) == sizeof(cudaIpcMemHandle_t), "it stands for CUDA's");

static bool export_memory(void *data, vlp_memory_handle *handle) {
    if (cudaIpcGetMemHandle((cudaIpcMemHandle_t *)handle, data) == cudaSuccess)
        return true;
    cudaGetLastError();
    return false;
}

static void *import_memory(const vlp_memory_handle *handle) {
    cudaIpcMemHandle_t own;
    memcpy(&own, handle, sizeof own);
    void *data = NULL;
    if (cudaIpcOpenMemHandle(&data, own, cudaIpcMemLazyEnablePeerAccess) == cudaSuccess)
        return data;
    cudaGetLastError();
    return NULL;
}

/* Only the driver knows which machine code suits the GPU, and which PTX it can compile. */
static CUresult try_to_load(GBytes *code) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return CUDA_ERROR_NOT_FOUND;
    /* This gives the calling thread the device's context. */
    cudaFree(NULL);
    CUmodule module;
    const CUresult result =
        DRIVERS(driver, cuModuleLoadData)(&module, g_bytes_get_data(code, NULL));
    if (result == CUDA_SUCCESS)
        DRIVERS(driver, cuModuleUnload)(module);
    dlclose(driver);
    return result;
}

/* Asked before a run, since a plugin that does not check its launches would give what its outputs
 * happened to hold. Any other trouble is left for the run to meet. */
static bool runs_plugin(vlp_device *device, const char *path, GError **error) {
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) file = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
    g_autoptr(GBytes) code = file ? vlp_fat_binary_find(file) : NULL;
    const CUresult result = code ? try_to_load(code) : CUDA_SUCCESS;
    const bool has_ptx = result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION ||
                         result == CUDA_ERROR_JIT_COMPILER_NOT_FOUND ||
                         result == CUDA_ERROR_JIT_COMPILATION_DISABLED;
    if (!has_ptx && result != CUDA_ERROR_NO_BINARY_FOR_GPU)
        return true;
    int major = 0, minor = 0;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0);
    const char *lack = has_ptx ? "only PTX that this driver does not compile" : "no code";
    if (major < 7)
        return VLP_REFUSE(error,
                          "%s has %s for %s (sm_%d%d); Voxloupe's own kernels need sm_70, so use "
                          "--backend opencl or cpu",
                          path, lack, device->name, major, minor);
    return VLP_REFUSE(error, "%s has %s for %s; %sbuild it with -DCMAKE_CUDA_ARCHITECTURES=%d%d",
                      path, lack, device->name, has_ptx ? "update the driver, or " : "", major,
                      minor);
}

static void close_device(vlp_device *device) {
    cudaStreamDestroy(device->queue);
    g_free(device);
}

vlp_device *vlp_cuda_open(GError **error) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return VLP_REFUSE_NULL(error, "no NVIDIA driver is installed");
    struct cudaDeviceProp properties;
    const cudaError_t found = cudaGetDeviceProperties(&properties, 0);
    if (found == cudaErrorInsufficientDriver) {
        g_set_error(error, VLP_ERROR_DOMAIN, VLP_ERROR_GPU_WITHHELD,
                    "the driver serves CUDA %d, and this build needs %d; update the driver, or "
                    "build with the older toolkit",
                    driver / 1000, CUDART_VERSION / 1000);
        return NULL;
    }
    if (!check(found, error))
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
                           .finish = finish,
                           .copy = copy,
                           .export_memory = export_memory,
                           .import_memory = import_memory,
                           .runs_plugin = runs_plugin};
    g_strlcpy(device->name, properties.name, sizeof device->name);
    return device;
}
