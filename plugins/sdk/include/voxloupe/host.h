/* What the host does for a running operation.
 *
 * A value is a list of items (one for an image, one a view, one a block), and an item holds
 * arrays, its parts. The part NULL is the array of an image-like item or a view's photograph.
 *
 * The views that a scene input KEY remembers are the VLP_VIEWS input "KEY/views", which is absent
 * if it remembers none.
 *
 * Call these from the thread that runs the operation; `progress` alone may be called from any.
 * The host owns all that they return, and it lasts until the run ends or `release` is called.
 * A call that fails returns NULL and has recorded why: just return VLP_FAILED. */
#ifndef VOXLOUPE_HOST_H
#define VOXLOUPE_HOST_H

#include <voxloupe/data.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

typedef enum vlp_status {
    VLP_OK = 0,
    VLP_FAILED = 1,
    VLP_CANCELLED = 2,
    VLP_BAD_PARAMETERS = 3 /* they contradict one another: a usage error */
} vlp_status;

typedef enum vlp_severity { VLP_WARNING = 1, VLP_ERROR = 2 } vlp_severity;

/* The item of `read`, `has` and `write` that holds the parts of a whole scene, such as its
 * "background". They may have any shape, and vlp_input.parts does not list them. */
enum { VLP_WHOLE_SCENE = -1 };
/* The same for a set of views, whose parts voxloupe/data.h lists. */
enum { VLP_WHOLE_SET = -1 };

/* What a VLP_VIEWS output holds so far, in any frame. */
typedef struct vlp_preview {
    uint32_t size; /* of this struct in the plugin */
    int64_t camera_count, point_count;
    const vlp_camera *cameras; /* each with its `size` set */
    const float *points;       /* x, y and z of each */
    const uint8_t *colours;    /* and its red, green and blue */
} vlp_preview;

typedef struct vlp_host vlp_host;

typedef struct vlp_run {
    uint32_t size; /* of this struct in the host */
    const vlp_host *host;
    vlp_backend backend;
    int32_t threads; /* the most CPU threads to use, at least 1 */
} vlp_run;

typedef struct vlp_input {
    uint32_t size; /* of this struct in the host */
    vlp_kind kind;
    int64_t count;            /* of items */
    const char *name;         /* the file or layer, for messages */
    const char *const *parts; /* the named parts of each item; ends with NULL */
} vlp_input;

struct vlp_host {
    uint32_t size; /* of this struct in the host */

    /* A parameter, already validated. NaN stands for "auto". */
    double (*number)(vlp_run *run, const char *key);
    /* A VLP_REALS parameter and its length, which is 0 for "auto". */
    const double *(*numbers)(vlp_run *run, const char *key, int32_t *count);

    /* NULL, and no error, for an optional input that is absent. */
    const vlp_input *(*input)(vlp_run *run, const char *port);
    const vlp_camera *(*camera)(vlp_run *run, const char *port, int64_t item);
    const vlp_block *(*block)(vlp_run *run, const char *port, int64_t item);
    /* Loads a part if need be and brings it to `where`. Its data is read-only. */
    const vlp_array *(*read)(vlp_run *run, const char *port, int64_t item, const char *part,
                             vlp_backend where);

    /* Whether to make an output: always, unless it is VLP_OPTIONAL. */
    bool (*wanted)(vlp_run *run, const char *port);
    /* Uninitialised memory for a part of an output. Write every element. */
    void *(*write)(vlp_run *run, const char *port, int64_t item, const char *part,
                   const vlp_shape *shape, vlp_backend where);
    /* Gives up one item of all VLP_PER_VIEW outputs, so that the host can save and free it. */
    vlp_status (*hand_over)(vlp_run *run, int64_t item);

    /* Uninitialised pooled memory, aligned to 64 bytes. It counts towards the memory limit. */
    void *(*scratch)(vlp_run *run, size_t bytes, vlp_backend where);
    /* Ends the use of scratch, or of the data of an array that was read, before the run does. */
    void (*release)(vlp_run *run, const void *data);
    /* How many more bytes the limit allows in `where`. */
    size_t (*memory_left)(vlp_run *run, vlp_backend where);

    /* Leaves finished scratch with an input's value, for later runs of this operation. */
    void (*keep)(vlp_run *run, const char *port, const char *key, const void *scratch);
    /* What was kept, brought to `where` and read-only. NULL, and no error, if there is none. */
    const void *(*kept)(vlp_run *run, const char *port, const char *key, vlp_backend where);

    /* Reports a fraction from 0 to 1. False means stop and return VLP_CANCELLED. */
    bool (*progress)(vlp_run *run, double fraction, const char *stage);
    /* The first error of a run is the one that the user sees. */
    void (*report)(vlp_run *run, vlp_severity severity, const char *message);
    void (*metric)(vlp_run *run, const char *key, double value);

    /* A table such as those of voxloupe/cuda.h and voxloupe/opencl.h. NULL, and no error, if the
     * host has none by that name for this run. */
    const void *(*extension)(vlp_run *run, const char *name);

    /* The rig of a VLP_CALIBRATION input that took the image at the input `left`, with that image's
     * size. A file may hold several rigs, and it is an error if none fits. If the rig is raw, the
     * run's outputs are taken to lie on the rectified left image. */
    const vlp_calibration *(*calibration)(vlp_run *run, const char *port, const char *left);

    /* Appends a copy of the block to a VLP_SCENE output and gives its item, or -1. Set its `size`,
     * and give it an id of its own. Then `write` the same parts for every block: "trees"
     * (vlp_block_tree_shape, with first_cell counted within the block), "alpha" and any others, as
     * voxloupe/appearance.h lists them. The scene takes its anchor from the first scene input, and
     * remembers that scene's views and then those of the first VLP_VIEWS input. */
    int64_t (*add_block)(vlp_run *run, const char *port, const vlp_block *block);
    /* Whether `read` has that part to give, with no error if not. A photograph may have gone since
     * a scene remembered it; such a one is read through. Of those, the part "rewritten", which
     * cannot be read, says that its file is no longer the same. */
    bool (*has)(vlp_run *run, const char *port, int64_t item, const char *part);

    /* Leaves `count` numbers for vlp_operation.pool, in place of any earlier ones of this run. They
     * are copied. */
    void (*tally)(vlp_run *run, const double *numbers, int32_t count);

    /* The name of a view as its set lists it, for messages. */
    const char *(*view_name)(vlp_run *run, const char *port, int64_t item);

    /* Fills in what an array input's file, or the operation that made it, says of its place. Set
     * `size` and zero the rest first. */
    void (*placement)(vlp_run *run, const char *port, vlp_placement *placement);
    /* States that of an array output, wanted or not. NRRD and TIFF files keep it. */
    vlp_status (*place)(vlp_run *run, const char *port, const vlp_placement *placement);

    /* A scene keeps the parameters that the user set in place of "auto", and they are the defaults
     * of a run that has it as an optional input. This says whether a value came from there. */
    bool (*inherited)(vlp_run *run, const char *key);

    /* Reads the photographs of these `count` items of a VLP_VIEWS input, as `read` would, but
     * decodes them on all the run's threads. `release` each one's data. If `least_side` is not 0,
     * a photograph may come reduced by 2, 4 or 8, where that is quicker and its longer side keeps
     * so many pixels; see vlp_reduction_of. On a VLP_UNPOSED input, a damaged or missing one is
     * NULL, and the host warns of it by name. On any other it is an error. */
    vlp_status (*read_photographs)(vlp_run *run, const char *port, const int64_t *items,
                                   int32_t count, int32_t least_side, vlp_backend where,
                                   const vlp_array **photographs);

    /* Appends a view to a VLP_VIEWS output and gives its item, or -1. It has the name, photograph
     * and mask of the item `source_item` of the input `source`, and a copy of `camera` up to
     * `lens`. Set the camera's `size`; its width and height are the source's. The set may then be
     * given tie points with `write` at VLP_WHOLE_SET, on VLP_CPU. Their sightings name output
     * items. */
    int64_t (*add_view)(vlp_run *run, const char *port, const vlp_camera *camera,
                        const char *source, int64_t source_item);
    /* States that a VLP_VIEWS output lies in the frame of `input`, a scene or views, and so has its
     * unit and its origin on Earth. The frame of bare photographs is that of their positions and
     * ground control. With NULL, it adds only that the unit is the metre. Without this call,
     * neither is known. */
    vlp_status (*share_frame)(vlp_run *run, const char *port, const char *input);
    /* Shows a copy of what a VLP_VIEWS output holds so far. With NULL it only says whether anybody
     * would look at one now, so ask that first. */
    bool (*preview)(vlp_run *run, const char *port, const vlp_preview *preview);

    /* A VLP_TEXT or VLP_FILE parameter. */
    const char *(*text)(vlp_run *run, const char *key);
};

/* How many of the camera's pixels lie along one of a photograph from `read_photographs`. Both start
 * at the same corner, so the photograph's last row and column may reach beyond the camera's. */
static inline int vlp_reduction_of(const vlp_camera *camera, const vlp_shape *photograph) {
    int reduction = 1;
    while (photograph->extent[1] * reduction < camera->width ||
           photograph->extent[0] * reduction < camera->height)
        reduction *= 2;
    return reduction;
}

/* A parameter, or `automatic` where it is "auto". */
static inline double vlp_number_or(vlp_run *run, const char *key, double automatic) {
    const double number = run->host->number(run, key);
    return isnan(number) ? automatic : number;
}

__attribute__((format(printf, 3, 0))) static inline void
vlp_vreport(vlp_run *run, vlp_severity severity, const char *format, va_list arguments) {
    char message[4096];
    (void)vsnprintf(message, sizeof message, format, arguments);
    run->host->report(run, severity, message);
}

__attribute__((format(printf, 2, 3))) static inline void vlp_warn(vlp_run *run, const char *format,
                                                                  ...) {
    va_list arguments;
    va_start(arguments, format);
    vlp_vreport(run, VLP_WARNING, format, arguments);
    va_end(arguments);
}

/* Reports an error and returns VLP_FAILED. */
__attribute__((format(printf, 2, 3))) static inline vlp_status vlp_fail(vlp_run *run,
                                                                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vlp_vreport(run, VLP_ERROR, format, arguments);
    va_end(arguments);
    return VLP_FAILED;
}

#endif
