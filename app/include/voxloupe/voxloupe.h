/* libvoxloupe: runs Voxloupe's operations from another program. See docs/library.md.
 *
 * Ownership. A function says so where the caller must free its result. Any other pointer that it
 * returns lasts as long as the handle that it came from. Text is UTF-8, and is copied when passed.
 * Values, views and jobs keep their context alive, so handles may be freed in any order. A function
 * that frees does nothing with NULL; elsewhere a pointer may be NULL only where that is stated.
 *
 * Errors. A function that can fail returns NULL or false, and stores in `*error`, which must be
 * NULL before, an error for the caller to free. `error` itself may be NULL.
 *
 * Threads. Each function is marked with one of:
 *   [any]   Any threads may call it at once, also on the same handle.
 *   [job]   Any thread may call it, but only one call so marked may use a job at a time. */
#ifndef VOXLOUPE_VOXLOUPE_H
#define VOXLOUPE_VOXLOUPE_H

#include <voxloupe/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct voxloupe_error voxloupe_error;
typedef struct voxloupe_context voxloupe_context;     /* devices, their memory, and plugins */
typedef struct voxloupe_operation voxloupe_operation; /* what a plugin declares of one */
typedef struct voxloupe_value voxloupe_value;         /* an input or output; it never changes */
typedef struct voxloupe_builder voxloupe_builder;     /* a value that is being put together */
typedef struct voxloupe_job voxloupe_job;             /* one run of an operation */
typedef struct voxloupe_detached voxloupe_detached;   /* an input that a plugin has kept */

/* The library's release, such as "1.0.0". [any] */
const char *voxloupe_version(void);

/* Errors */

typedef enum voxloupe_code {
    VOXLOUPE_FAILED = 1,   /* a file, the data, a device or a plugin is at fault */
    VOXLOUPE_USAGE = 2,    /* the call is: an unknown key, a bad parameter, a missing input */
    VOXLOUPE_CANCELLED = 3 /* by voxloupe_job_cancel or the progress function */
} voxloupe_code;

/* [any] */
voxloupe_code voxloupe_error_code(const voxloupe_error *error);
/* The command line's words, fit to show to a user. [any] */
const char *voxloupe_error_message(const voxloupe_error *error);
/* [any] */
void voxloupe_error_free(voxloupe_error *error);

/* Contexts */

/* Options grow at their end. Set `size` to the struct's; zero is the default of each other field.
 */
typedef struct voxloupe_context_options {
    uint32_t size;
    size_t memory_limit;     /* in bytes, for each device; by default what the device has */
    const char *plugin_path; /* folders between colons; by default $VOXLOUPE_PLUGIN_PATH */
    double hang_after_s;     /* how long their plugins may stay silent; by default 60 */
    bool in_process;         /* loads those into this process, and not into workers */
    const char *python;      /* runs the .py ones; by default $VOXLOUPE_PYTHON, or else python3 */
} voxloupe_context_options;

/* Loads the plugins; devices start when first needed. `options` may be NULL. It never fails: what
 * is skipped becomes a warning. The caller owns one reference. [any] */
voxloupe_context *voxloupe_context_new(const voxloupe_context_options *options);
/* Gives the caller another reference. [any] */
voxloupe_context *voxloupe_context_ref(voxloupe_context *context);
/* Drops a reference. The last one frees the devices' memory and ends the workers. [any] */
void voxloupe_context_unref(voxloupe_context *context);
/* Why a folder, plugin or operation was skipped. NULL past the last. [any] */
const char *voxloupe_context_warning(const voxloupe_context *context, size_t index);
/* The operations in the order of their names. NULL past the last. [any] */
const voxloupe_operation *voxloupe_context_operation(const voxloupe_context *context, size_t index);

/* The cudaStream_t on which this context queues all its work. Make it wait for whatever fills an
 * array that you wrap. [any] */
void *voxloupe_context_cuda_stream(voxloupe_context *context, voxloupe_error **error);
/* Waits for all streams of the process, as before freeing a view that they may be using. [any] */
void voxloupe_cuda_wait(void);

/* Operations. All that these return lasts as long as the context. */

/* [any] */
const char *voxloupe_operation_name(const voxloupe_operation *operation);
/* One line. [any] */
const char *voxloupe_operation_summary(const voxloupe_operation *operation);
/* Whether it has code for the backend, which may still be absent from this machine. [any] */
bool voxloupe_operation_supports(const voxloupe_operation *operation, vlp_backend backend);
/* NULL past the last. [any] */
const vlp_port *voxloupe_operation_input(const voxloupe_operation *operation, size_t index);
/* NULL past the last. Do not read its `columns`: a table's parts have their keys. [any] */
const vlp_port *voxloupe_operation_output(const voxloupe_operation *operation, size_t index);
/* NULL past the last. [any] */
const vlp_parameter *voxloupe_operation_parameter(const voxloupe_operation *operation,
                                                  size_t index);

/* Values: lists of items that hold named arrays, their parts, as in voxloupe/host.h. */

/* Each field after `size` is the command line's flag of that name. */
typedef struct voxloupe_open_options {
    uint32_t size;
    const char *only, *except, *masks;
    double depth_scale, disparity_scale;
    const char *positions, *control;
} voxloupe_open_options;

/* Opens a file or folder as whichever of `kinds` (vlp_kind bits, or 0 for all) it is. Photographs
 * and a scene's blocks are read when used, so their files must stay. `options` may be NULL. The
 * caller owns one reference. [any] */
voxloupe_value *voxloupe_value_open(voxloupe_context *context, const char *path, uint32_t kinds,
                                    const voxloupe_open_options *options, voxloupe_error **error);
/* Makes the caller's array a value of an array's kind, with no copy. It lies on VLP_CPU, aligned to
 * its type, or on VLP_CUDA, aligned to 16 bytes and with no work pending but on the context's
 * stream. It counts towards the memory limit, and nobody may write to it until `release(owner)` is
 * called. That happens exactly once: before a failure returns, or on the thread that lets go of the
 * data last. `release` may be NULL. The caller owns one reference. [any] */
voxloupe_value *voxloupe_value_wrap(voxloupe_context *context, vlp_kind kind,
                                    const vlp_array *array, vlp_backend where,
                                    void (*release)(void *owner), void *owner,
                                    voxloupe_error **error);
/* Gives the caller another reference. [any] */
voxloupe_value *voxloupe_value_ref(voxloupe_value *value);
/* Drops a reference. [any] */
void voxloupe_value_unref(voxloupe_value *value);
/* [any] */
vlp_kind voxloupe_value_kind(const voxloupe_value *value);
/* The number of items: 1, or one for each view or block. [any] */
int64_t voxloupe_value_count(const voxloupe_value *value);
/* The names of an item's parts besides its main array, ending with NULL. [any] */
const char *const *voxloupe_value_parts(const voxloupe_value *value);
/* Whether voxloupe_value_view has that part to give. [any] */
bool voxloupe_value_has(const voxloupe_value *value, int64_t item, const char *part);
/* A view's camera, or as the items 0 and 1 those of a calibration's first rig. Else NULL. [any] */
const vlp_camera *voxloupe_value_camera(const voxloupe_value *value, int64_t item);
/* NULL if it is no view. [any] */
const char *voxloupe_value_view_name(const voxloupe_value *value, int64_t item);
/* NULL if it is no block. [any] */
const vlp_block *voxloupe_value_block(const voxloupe_value *value, int64_t item);
/* The views that a scene was made from, or NULL. The caller owns one reference. [any] */
voxloupe_value *voxloupe_value_remembered(const voxloupe_value *value);
/* Fills in where an array's elements lie. Set `size` and zero the rest first. [any] */
void voxloupe_value_placement(const voxloupe_value *value, vlp_placement *placement);
/* A table's rows as a JSON list of objects, for the caller to free(). Else NULL. [any] */
char *voxloupe_value_json(const voxloupe_value *value);
/* What the reader of its file had to say. NULL past the last. [any] */
const char *voxloupe_value_warning(const voxloupe_value *value, size_t index);
/* Writes one item, or a whole scene, set or table, in the format of the path's extension. The file
 * appears whole or not at all. [any] */
bool voxloupe_value_save(const voxloupe_value *value, int64_t item, const char *path,
                         voxloupe_error **error);
/* A read-only view of an item's part, or with NULL of its main array. It is copied to `where` only
 * if it is not there yet. The caller frees the view, which may outlive the value. [any] */
const vlp_array *voxloupe_value_view(const voxloupe_value *value, int64_t item, const char *part,
                                     vlp_backend where, voxloupe_error **error);
/* Takes the very pointer that voxloupe_value_view returned. [any] */
void voxloupe_view_free(const vlp_array *view);

/* Values from the caller's data. The caller owns one reference to each. */

/* A table, from a JSON list with an object for each row. [any] */
voxloupe_value *voxloupe_value_of_json(voxloupe_context *context, const char *rows,
                                       voxloupe_error **error);
/* A calibration. Its world is the left camera's frame, and a width of 0 fits any picture. [any] */
voxloupe_value *voxloupe_value_of_rig(voxloupe_context *context, const vlp_camera *left,
                                      const vlp_camera *right, voxloupe_error **error);
/* A scene, from VLP_U8 on the CPU with the extents (z, y, x). Zero is free, and any other number is
 * occupied and picks a colour from `palette`, which is 256 times RGB or NULL. `origin` is the least
 * corner's x, y and z. [any] */
voxloupe_value *voxloupe_value_of_voxels(voxloupe_context *context, const vlp_array *voxels,
                                         const uint8_t *palette, const double origin[3],
                                         double edge, voxloupe_error **error);

/* A builder makes an array, points, a mesh, views or a scene from its parts. One thread uses it at
 * a time, and the caller frees it. `name` is for messages. */
voxloupe_builder *voxloupe_builder_new(voxloupe_context *context, vlp_kind kind, const char *name,
                                       voxloupe_error **error);
void voxloupe_builder_free(voxloupe_builder *builder);
/* Appends a view, whose photograph is then wrapped as its main array, and perhaps its "depth". With
 * VLP_UNKNOWN_POSE it is a bare photograph, of which only the size and `fx`, if not 0, count. */
bool voxloupe_builder_add_view(voxloupe_builder *builder, const char *name,
                               const vlp_camera *camera, voxloupe_error **error);
/* Appends a view of another set with its pictures, and with `camera` in place of its own unless
 * that is NULL. */
bool voxloupe_builder_copy_view(voxloupe_builder *builder, const voxloupe_value *set, int64_t item,
                                const vlp_camera *camera, voxloupe_error **error);
/* Appends a block, whose parts are then wrapped; see vlp_host.add_block. */
bool voxloupe_builder_add_block(voxloupe_builder *builder, const vlp_block *block,
                                voxloupe_error **error);
/* Gives an item a part, on the terms of voxloupe_value_wrap. */
bool voxloupe_builder_wrap(voxloupe_builder *builder, int64_t item, const char *part,
                           const vlp_array *array, vlp_backend where, void (*release)(void *owner),
                           void *owner, voxloupe_error **error);
/* States where an array's elements lie. */
bool voxloupe_builder_place(voxloupe_builder *builder, const vlp_placement *placement,
                            voxloupe_error **error);
/* Checks the whole and gives the value. After that the builder can only be freed. */
voxloupe_value *voxloupe_builder_finish(voxloupe_builder *builder, voxloupe_error **error);

/* Jobs. Set one up, run it once, and read its results. */

/* Starts with default parameters, all cores and the best backend. The caller frees it. [any] */
voxloupe_job *voxloupe_job_new(voxloupe_context *context, const char *operation,
                               voxloupe_error **error);
/* No other call may be using it, not even voxloupe_job_cancel. [job] */
void voxloupe_job_free(voxloupe_job *job);
/* The job takes a reference of its own to the value, which must be of the same context. [job] */
bool voxloupe_job_set_input(voxloupe_job *job, const char *key, const voxloupe_value *value,
                            voxloupe_error **error);
/* Opens a file as the kind that the input wants, and sets it. What its reader had to say is among
 * the job's warnings. `options` may be NULL. [job] */
bool voxloupe_job_open_input(voxloupe_job *job, const char *key, const char *path,
                             const voxloupe_open_options *options, voxloupe_error **error);
/* Takes the text that the flag --KEY would; a switch takes "on" or "off". [job] */
bool voxloupe_job_set_parameter(voxloupe_job *job, const char *key, const char *text,
                                voxloupe_error **error);
/* Asks for an output that is VLP_OPTIONAL. The others are always made. [job] */
bool voxloupe_job_request_output(voxloupe_job *job, const char *key, voxloupe_error **error);
/* The run then fails if that backend is absent, and never falls back to another. [job] */
bool voxloupe_job_set_backend(voxloupe_job *job, vlp_backend backend, voxloupe_error **error);
/* The most CPU threads to use, or 0 for all cores. [job] */
void voxloupe_job_set_threads(voxloupe_job *job, uint16_t threads);
/* During the run `report` is called on any of the operation's threads, one at a time, with a
 * fraction from 0 to 1 and a `stage` that lasts for the call. False cancels the job. [job] */
void voxloupe_job_set_progress(voxloupe_job *job,
                               bool (*report)(void *user, double fraction, const char *stage),
                               void *user);
/* Returns when all work is done, on a GPU too. Jobs may run at once on different threads. [job] */
bool voxloupe_job_run(voxloupe_job *job, voxloupe_error **error);
/* Makes the run stop soon, whether or not it has begun, and does not wait for that. A signal's
 * handler may call it. [any] */
void voxloupe_job_cancel(voxloupe_job *job);
/* An output of a run that succeeded. The caller owns one reference. [job] */
voxloupe_value *voxloupe_job_output(const voxloupe_job *job, const char *key,
                                    voxloupe_error **error);
/* The backend on which it ran. [job] */
vlp_backend voxloupe_job_backend(const voxloupe_job *job);
/* The time of the run without reading, transfers and the building of kernels. [job] */
double voxloupe_job_compute_ms(const voxloupe_job *job);
/* Stores a metric of the run in `*number` and returns its key. NULL past the last. [job] */
const char *voxloupe_job_metric(const voxloupe_job *job, size_t index, double *number);
/* NULL past the last. A run that failed may have some too. [job] */
const char *voxloupe_job_warning(const voxloupe_job *job, size_t index);

/* Workers. With these a binding runs plugins of its own language, in a process that the host has
 * started for one. Call them on the main thread, unless they are marked. */

/* Sets up the process's signals and output, before any of the plugin's code runs. False if no host
 * started it. The host sends SIGURG when a run is cancelled, for a binding to interrupt it. */
bool voxloupe_worker_prepare(void);
/* Describes the plugin to the host, and runs its operations until told to quit. If it could not be
 * loaded, pass NULL and the `problem`, which is otherwise NULL. */
void voxloupe_worker_serve(const vlp_plugin *plugin, const char *problem, size_t memory_limit);
/* Lets the data of an array that was read outlast its run, for a plugin that still refers to it.
 * The caller frees the result. NULL if the run does not hold that data. */
voxloupe_detached *voxloupe_worker_detach(vlp_run *run, const void *data);
/* [any] */
void voxloupe_detached_free(voxloupe_detached *detached);

#ifdef __cplusplus
}
#endif

#endif
