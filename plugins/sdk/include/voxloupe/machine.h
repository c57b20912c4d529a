/* Memory and kernels (voxloupe/kernel/module.h) on a run's backend, whichever that is.
 *
 * The first failure or cancellation stays in `status`, and later calls then do nothing. So check it
 * only before using memory on the CPU, and at the end. */
#ifndef VOXLOUPE_MACHINE_H
#define VOXLOUPE_MACHINE_H

#include <voxloupe/kernel/module.h>
#include <voxloupe/parallel.h>
#include <voxloupe/variants.h>

#ifdef VLP_WITH_CUDA
#include <voxloupe/cuda.h>
#endif
#ifdef VLP_WITH_OPENCL
#include <voxloupe/opencl.h>
#endif

/* For a vlp_operation: one run function on each backend that the plugin is built for. */
#define VLP_EVERY_BACKEND(function)                                                                \
    .run_cpu = (function), .run_cuda = VLP_IF_CUDA(function), .run_opencl = VLP_IF_OPENCL(function)
/* The same for an operation whose kernels OpenCL cannot run. */
#define VLP_CPU_AND_CUDA(function) .run_cpu = (function), .run_cuda = VLP_IF_CUDA(function)

typedef struct vlp_machine {
    vlp_run *run;
    vlp_status status;
} vlp_machine;

static inline bool vlp_machine_works(const vlp_machine *machine) {
    return machine->status == VLP_OK;
}

/* False on the CPU, also where OpenCL drives that. */
static inline bool vlp_runs_on_gpu(vlp_run *run) {
#ifdef VLP_WITH_OPENCL
    if (run->backend == VLP_OPENCL) {
        cl_device_type type = CL_DEVICE_TYPE_CPU;
        clGetDeviceInfo(vlp_opencl_of(run)->device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
        return type & CL_DEVICE_TYPE_GPU;
    }
#endif
    return run->backend == VLP_CUDA;
}

/* The most bytes in one buffer on the run's backend, however much memory is left. */
static inline size_t vlp_largest_buffer(vlp_run *run) {
#ifdef VLP_WITH_OPENCL
    if (run->backend == VLP_OPENCL)
        return vlp_opencl_largest_buffer(vlp_opencl_of(run)->device);
#endif
    (void)run;
    return SIZE_MAX;
}

/* Scratch, as vlp_host.scratch. `where` is the run's backend or VLP_CPU. */
static inline void *vlp_machine_take(vlp_machine *machine, size_t bytes, vlp_backend where) {
    void *data =
        vlp_machine_works(machine) ? machine->run->host->scratch(machine->run, bytes, where) : NULL;
    if (!data && vlp_machine_works(machine))
        machine->status = VLP_FAILED;
    return data;
}

/* A part of an input, as vlp_host.read. */
static inline const vlp_array *vlp_machine_read(vlp_machine *machine, const char *port,
                                                int64_t item, const char *part, vlp_backend where) {
    if (!vlp_machine_works(machine))
        return NULL;
    const vlp_array *array = machine->run->host->read(machine->run, port, item, part, where);
    if (!array)
        machine->status = VLP_FAILED;
    return array;
}

/* Memory for a part of an output, as vlp_host.write. */
static inline void *vlp_machine_write(vlp_machine *machine, const char *port, int64_t item,
                                      const char *part, const vlp_shape *shape, vlp_backend where) {
    void *data = vlp_machine_works(machine)
                     ? machine->run->host->write(machine->run, port, item, part, shape, where)
                     : NULL;
    if (!data && vlp_machine_works(machine))
        machine->status = VLP_FAILED;
    return data;
}

/* Reports the start of a stage. Gives vlp_machine_works. */
static inline bool vlp_machine_progress(vlp_machine *machine, vlp_stage stage) {
    vlp_run *run = machine->run;
    if (vlp_machine_works(machine) && !run->host->progress(run, stage.from, stage.name))
        machine->status = VLP_CANCELLED;
    return vlp_machine_works(machine);
}

/* vlp_parallel_for, on the CPU whatever the run's backend. Gives vlp_machine_works. */
static inline bool vlp_machine_for(vlp_machine *machine, vlp_stage stage, int count,
                                   vlp_loop_body body, const void *context) {
    const vlp_team team = vlp_team_of(machine->run);
    if (vlp_machine_works(machine) && !vlp_parallel_for(&team, stage, count, body, context))
        machine->status = VLP_CANCELLED;
    return vlp_machine_works(machine);
}

static inline void vlp_machine_release(vlp_machine *machine, const void *data) {
    machine->run->host->release(machine->run, data);
}

/* Sets each byte of memory on the run's backend. */
static inline void vlp_machine_fill(vlp_machine *machine, void *data, uint8_t byte, size_t bytes) {
    vlp_run *run = machine->run;
    if (!vlp_machine_works(machine) || !bytes)
        return;
    if (run->backend == VLP_CPU)
        memset(data, byte, bytes);
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA)
        machine->status =
            vlp_cuda_check(run, cudaMemsetAsync(data, byte, bytes, vlp_cuda_stream(run)));
#endif
#ifdef VLP_WITH_OPENCL
    const uint32_t word = byte * 0x01010101U;
    if (run->backend == VLP_OPENCL)
        machine->status = vlp_opencl_check(
            run, clEnqueueFillBuffer(vlp_opencl_of(run)->queue, (cl_mem)data, &word,
                                     bytes % 4 ? 1 : 4, 0, bytes, 0, NULL, NULL));
#endif
}

/* Scratch on the run's backend, full of zeros. */
static inline void *vlp_machine_zeros(vlp_machine *machine, size_t bytes) {
    void *data = vlp_machine_take(machine, bytes, machine->run->backend);
    vlp_machine_fill(machine, data, 0, bytes);
    return data;
}

/* Copies from the CPU to `offset` bytes into memory on the run's backend. */
static inline void vlp_machine_upload(vlp_machine *machine, void *to, size_t offset,
                                      const void *from, size_t bytes) {
    vlp_run *run = machine->run;
    if (!vlp_machine_works(machine) || !bytes)
        return;
    if (run->backend == VLP_CPU)
        memcpy((char *)to + offset, from, bytes);
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA)
        machine->status =
            vlp_cuda_check(run, cudaMemcpyAsync((char *)to + offset, from, bytes,
                                                cudaMemcpyHostToDevice, vlp_cuda_stream(run)));
#endif
#ifdef VLP_WITH_OPENCL
    if (run->backend == VLP_OPENCL)
        machine->status = vlp_opencl_check(run, clEnqueueWriteBuffer(vlp_opencl_of(run)->queue,
                                                                     (cl_mem)to, CL_TRUE, offset,
                                                                     bytes, from, 0, NULL, NULL));
#endif
}

/* The reverse, which waits for the kernels before it. Gives vlp_machine_works. */
static inline bool vlp_machine_download(vlp_machine *machine, void *to, const void *from,
                                        size_t offset, size_t bytes) {
    vlp_run *run = machine->run;
    if (!vlp_machine_works(machine) || !bytes)
        return vlp_machine_works(machine);
    if (run->backend == VLP_CPU)
        memcpy(to, (const char *)from + offset, bytes);
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA)
        machine->status =
            vlp_cuda_check(run, cudaMemcpyAsync(to, (const char *)from + offset, bytes,
                                                cudaMemcpyDeviceToHost, vlp_cuda_stream(run)));
#endif
#ifdef VLP_WITH_OPENCL
    if (run->backend == VLP_OPENCL)
        machine->status =
            vlp_opencl_check(run, clEnqueueReadBuffer(vlp_opencl_of(run)->queue, (cl_mem)from,
                                                      CL_TRUE, offset, bytes, to, 0, NULL, NULL));
#endif
    return vlp_machine_works(machine);
}

/* Waits for the kernels so far, for the sake of timing them. */
static inline void vlp_machine_wait(vlp_machine *machine) {
    if (!vlp_machine_works(machine))
        return;
#ifdef VLP_WITH_CUDA
    if (machine->run->backend == VLP_CUDA)
        machine->status =
            vlp_cuda_check(machine->run, cudaStreamSynchronize(vlp_cuda_stream(machine->run)));
#endif
#ifdef VLP_WITH_OPENCL
    if (machine->run->backend == VLP_OPENCL)
        machine->status =
            vlp_opencl_check(machine->run, clFinish(vlp_opencl_of(machine->run)->queue));
#endif
}

/* Scratch on the run's backend that holds a copy of memory on the CPU. */
static inline void *vlp_machine_copy(vlp_machine *machine, const void *from, size_t bytes) {
    void *data = vlp_machine_take(machine, bytes, machine->run->backend);
    vlp_machine_upload(machine, data, 0, from, bytes);
    return data;
}

/* Memory on the run's backend as the CPU can read it: itself, or a copy in scratch. */
static inline const void *vlp_machine_fetch(vlp_machine *machine, const void *from, size_t bytes) {
    if (machine->run->backend == VLP_CPU)
        return vlp_machine_works(machine) ? from : NULL;
    void *copy = vlp_machine_take(machine, bytes, VLP_CPU);
    return vlp_machine_download(machine, copy, from, 0, bytes) ? copy : NULL;
}

/* How many of so many lines may be under way at once, each with scratch of its own. */
static inline int32_t vlp_machine_workers(const vlp_machine *machine, int32_t lines) {
    enum { ON_A_GPU = 2048 };
    return vlp_clamp(lines, 1, machine->run->backend == VLP_CPU ? machine->run->threads : ON_A_GPU);
}

typedef struct vlp_cpu_launch {
    vlp_cpu_tile *run;
    const void *constants, *memory;
    vlp_extent extent, tile, tiles;
} vlp_cpu_launch;

static inline void vlp_cpu_launch_tile(const void *context, int index, int worker) {
    (void)worker;
    const vlp_cpu_launch *launch = (const vlp_cpu_launch *)context;
    const vlp_extent tile = launch->tile, tiles = launch->tiles;
    const vlp_extent from = {index % tiles.x * tile.x, index / tiles.x % tiles.y * tile.y,
                             index / tiles.x / tiles.y};
    const vlp_extent to = {from.x + vlp_min(tile.x, launch->extent.x - from.x),
                           from.y + vlp_min(tile.y, launch->extent.y - from.y), from.z + 1};
    launch->run(launch->constants, launch->memory, from, to);
}

static inline void vlp_cpu_launch_line(const void *context, int index, int worker) {
    const vlp_cpu_launch *launch = (const vlp_cpu_launch *)context;
    const vlp_extent from = {index, worker, 0}, to = {index + 1, worker + 1, 1};
    launch->run(launch->constants, launch->memory, from, to);
}

static inline vlp_status vlp_launch_cpu(vlp_run *run, vlp_stage stage, const vlp_kernel *kernel,
                                        const void *constants, const void *memory,
                                        vlp_extent extent) {
    const vlp_extent square = {extent.y > 1 ? 32 : 1024, extent.y > 1 ? 32 : 1, 1};
    const vlp_extent rows = {extent.x, kernel->rows, 1}, tile = kernel->rows ? rows : square;
    const vlp_extent tiles = {(extent.x - 1) / tile.x + 1, (extent.y - 1) / tile.y + 1, extent.z};
    vlp_cpu_launch launch = {kernel->plain, constants, memory, extent, tile, tiles};
    if (vlp_uses_avx2(run))
        launch.run = kernel->tuned_avx2 && vlp_allows_variant(run, kernel->name)
                         ? kernel->tuned_avx2
                         : kernel->avx2;
    vlp_team team = vlp_team_of(run);
    if (kernel->by_lines)
        team.threads = vlp_min(team.threads, extent.y);
    return vlp_parallel_for(&team, stage, kernel->by_lines ? extent.x : tiles.x * tiles.y * tiles.z,
                            kernel->by_lines ? vlp_cpu_launch_line : vlp_cpu_launch_tile, &launch)
               ? VLP_OK
               : VLP_CANCELLED;
}

#ifdef VLP_WITH_OPENCL
static inline vlp_status vlp_launch_opencl(vlp_run *run, const vlp_kernel *kernel,
                                           const void *constants, const void *memory,
                                           vlp_extent extent) {
    const vlp_opencl *opencl = vlp_opencl_of(run);
    cl_kernel entry = opencl->kernel(run, kernel->opencl_source, kernel->opencl_name);
    if (!entry)
        return VLP_FAILED;
    cl_int code = clSetKernelArg(entry, 0, kernel->constant_bytes, constants);
    if (code == CL_SUCCESS)
        code = clSetKernelArg(entry, 1, sizeof extent, &extent);
    for (size_t index = 0; code == CL_SUCCESS && memory && index < kernel->buffer_count; index++)
        code = clSetKernelArg(entry, (cl_uint)index + 2, sizeof(void *),
                              (const char *)memory + index * sizeof(void *));
    const vlp_extent workers = {extent.y, 1, 1}, items = kernel->by_lines ? workers : extent;
    const size_t width = (size_t)kernel->group_width, height = (size_t)kernel->group_height;
    size_t group[3] = {items.y > 1 ? width : width * height, items.y > 1 ? height : 1, 1};
    vlp_opencl_fit_group(opencl->device, entry, group);
    const size_t all[3] = {(((size_t)items.x - 1) / group[0] + 1) * group[0],
                           (((size_t)items.y - 1) / group[1] + 1) * group[1], (size_t)extent.z};
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(opencl->queue, entry, 3, NULL, all, group, 0, NULL, NULL);
    return vlp_opencl_check(run, code);
}
#endif

/* Calls a kernel for each element of `extent`, in any order. Unused buffers may be NULL.
 * extent.z is at most 65535. A kernel over lines has the extent {lines, workers, 1}. A module with
 * the option WORK takes its struct as the constants, and no memory. */
static inline void vlp_machine_launch(vlp_machine *machine, vlp_stage stage,
                                      const vlp_kernel *kernel, const void *constants,
                                      const void *memory, vlp_extent extent) {
    vlp_run *run = machine->run;
    if (!vlp_machine_progress(machine, stage) || extent.x < 1 || extent.y < 1 || extent.z < 1)
        return;
    if (run->backend == VLP_CPU)
        machine->status = vlp_launch_cpu(run, stage, kernel, constants, memory, extent);
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA) {
        const bool tuned = kernel->tuned_cuda && vlp_allows_variant(run, kernel->name);
        (tuned ? kernel->tuned_cuda : kernel->cuda)(constants, memory, extent,
                                                    vlp_cuda_stream(run));
        machine->status = vlp_cuda_check(run, cudaGetLastError());
    }
#endif
#ifdef VLP_WITH_OPENCL
    if (run->backend == VLP_OPENCL)
        machine->status = vlp_launch_opencl(run, kernel, constants, memory, extent);
#endif
}

typedef void vlp_routine_function(vlp_machine *machine, vlp_stage stage, void *work);

/* Several launches whose place a tuned variant takes as a whole, because it fuses them or orders
 * them otherwise. A variant may be NULL. */
typedef struct vlp_routine {
    const char *name;
    vlp_routine_function *portable, *tuned_avx2, *tuned_cuda;
    bool is_cpu_code; /* `portable` runs only on the CPU, so CUDA always takes its variant */
} vlp_routine;

static inline void vlp_machine_run(vlp_machine *machine, vlp_stage stage,
                                   const vlp_routine *routine, void *work) {
    vlp_run *run = machine->run;
    if (!vlp_machine_progress(machine, stage))
        return;
    vlp_routine_function *tuned = run->backend == VLP_CUDA ? routine->tuned_cuda
                                  : run->backend == VLP_CPU && vlp_uses_avx2(run)
                                      ? routine->tuned_avx2
                                      : NULL;
    const bool is_needed = routine->is_cpu_code && run->backend != VLP_CPU;
    (tuned && (is_needed || vlp_allows_variant(run, routine->name)) ? tuned : routine->portable)(
        machine, stage, work);
}

#endif
