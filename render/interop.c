#include "render/interop.h"

#include <GL/glew.h>
#include <glib.h>

#ifdef VLP_WITH_CUDA
#include <cuda_gl_interop.h>
#endif
#ifdef VLP_WITH_OPENCL
#include <CL/cl_gl.h>
#endif

enum { ALIGNMENT = 512 };

/* A pixel buffer, and the handle by which one backend knows it. Sharing is slow to set up, so the
 * buffer only ever grows. */
typedef struct bridge {
    GLuint buffer;
    size_t capacity;
    void *shared;
    void *stream;
    bool broken;
} bridge;

typedef struct bridge_kind {
    bool (*copy)(bridge *link, const vlp_device_span *spans, size_t count);
    void (*unshare)(bridge *link);
} bridge_kind;

struct vlp_interop {
    bridge bridges[VLP_OPENCL + 1];
};

#ifdef VLP_WITH_CUDA
/* It has its own stream, so that the picture need not wait behind a long job. */
static bool share_with_cuda(bridge *link) {
    cudaGraphicsResource_t resource = NULL;
    cudaStream_t stream = NULL;
    if (cudaGraphicsGLRegisterBuffer(&resource, link->buffer,
                                     cudaGraphicsRegisterFlagsWriteDiscard) != cudaSuccess)
        return false;
    link->shared = resource;
    const cudaError_t created = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    link->stream = stream;
    return created == cudaSuccess;
}

static cudaError_t queue_cuda_copy(void *target, const vlp_device_span *span, cudaStream_t stream) {
    const vlp_runs *runs = &span->runs;
    const char *first = (const char *)span->data + runs->offset;
    if (runs->count == 1)
        return cudaMemcpyAsync(target, first, runs->bytes, cudaMemcpyDeviceToDevice, stream);
    return cudaMemcpy2DAsync(target, runs->bytes, first, runs->pitch, runs->bytes, runs->count,
                             cudaMemcpyDeviceToDevice, stream);
}

static bool copy_from_cuda(bridge *link, const vlp_device_span *spans, size_t count) {
    if (!link->shared && !share_with_cuda(link))
        return false;
    cudaGraphicsResource_t resource = link->shared;
    if (cudaGraphicsMapResources(1, &resource, link->stream) != cudaSuccess)
        return false;
    void *target = NULL;
    size_t size = 0;
    bool queued = cudaGraphicsResourceGetMappedPointer(&target, &size, resource) == cudaSuccess;
    for (const vlp_device_span *span = spans; queued && span < spans + count; span++)
        queued = queue_cuda_copy((char *)target + span->landing, span, link->stream) == cudaSuccess;
    return cudaGraphicsUnmapResources(1, &resource, link->stream) == cudaSuccess &&
           cudaStreamSynchronize(link->stream) == cudaSuccess && queued;
}

static void unshare_with_cuda(bridge *link) {
    cudaGraphicsUnregisterResource(link->shared);
    if (link->stream)
        cudaStreamDestroy(g_steal_pointer(&link->stream));
}
#endif

#ifdef VLP_WITH_OPENCL
static bool queue_opencl_copy(cl_mem target, const vlp_device_span *span) {
    const vlp_runs *runs = &span->runs;
    const size_t from[3] = {runs->offset, 0, 0}, to[3] = {span->landing, 0, 0},
                 region[3] = {runs->bytes, runs->count, 1};
    return clEnqueueCopyBufferRect(span->queue, span->data, target, from, to, region, runs->pitch,
                                   0, runs->bytes, 0, 0, NULL, NULL) == CL_SUCCESS;
}

static bool copy_from_opencl(bridge *link, const vlp_device_span *spans, size_t count) {
    cl_command_queue queue = spans->queue;
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(void *), &context, NULL);
    /* Without events between the two, each side must finish before the other starts. */
    glFinish();
    if (!link->shared)
        link->shared = clCreateFromGLBuffer(context, CL_MEM_WRITE_ONLY, link->buffer, NULL);
    cl_mem target = link->shared;
    if (!target || clEnqueueAcquireGLObjects(queue, 1, &target, 0, NULL, NULL) != CL_SUCCESS)
        return false;
    bool queued = true;
    for (size_t index = 0; queued && index < count; index++)
        queued = queue_opencl_copy(target, &spans[index]);
    return clEnqueueReleaseGLObjects(queue, 1, &target, 0, NULL, NULL) == CL_SUCCESS &&
           clFinish(queue) == CL_SUCCESS && queued;
}

static void unshare_with_opencl(bridge *link) {
    clReleaseMemObject(link->shared);
}
#endif

static const bridge_kind KINDS[VLP_OPENCL + 1] = {
    [VLP_CPU] = {NULL, NULL},
#ifdef VLP_WITH_CUDA
    [VLP_CUDA] = {copy_from_cuda, unshare_with_cuda},
#endif
#ifdef VLP_WITH_OPENCL
    [VLP_OPENCL] = {copy_from_opencl, unshare_with_opencl},
#endif
};

vlp_interop *vlp_interop_new(void) {
    return g_new0(vlp_interop, 1);
}

static void dismantle(bridge *link, const bridge_kind *kind) {
    if (link->shared && kind->unshare)
        kind->unshare(link);
    glDeleteBuffers(1, &link->buffer);
    *link = (bridge){0};
}

void vlp_interop_free(vlp_interop *interop) {
    for (size_t backend = 0; backend < G_N_ELEMENTS(KINDS); backend++)
        dismantle(&interop->bridges[backend], &KINDS[backend]);
    g_free(interop);
}

unsigned vlp_interop_fetch(vlp_interop *interop, vlp_device_span *spans, size_t count) {
    bridge *link = &interop->bridges[spans->backend];
    const bridge_kind *kind = &KINDS[spans->backend];
    if (!kind->copy || link->broken || (spans->backend == VLP_OPENCL && !spans->queue))
        return 0;
    size_t bytes = 0;
    for (vlp_device_span *span = spans; span < spans + count; span++) {
        span->landing = bytes;
        bytes += (span->runs.count * span->runs.bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    if (bytes > link->capacity) {
        dismantle(link, kind);
        link->capacity = bytes;
        glGenBuffers(1, &link->buffer);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, link->buffer);
        glBufferData(GL_PIXEL_UNPACK_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_COPY);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }
    link->broken = !kind->copy(link, spans, count);
    return link->broken ? 0 : link->buffer;
}
