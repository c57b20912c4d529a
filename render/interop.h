/* Brings memory of CUDA or OpenCL into a GL pixel buffer without passing through the CPU's. */
#ifndef VLP_RENDER_INTEROP_H
#define VLP_RENDER_INTEROP_H

#include <voxloupe/data.h>

typedef struct vlp_interop vlp_interop;

/* Evenly spaced runs of an array's bytes, such as a slice of a volume. */
typedef struct vlp_runs {
    size_t offset, count;
    size_t bytes, pitch; /* of one run, and from its start to the next one's */
} vlp_runs;

/* Bytes on a device whose writing has finished. */
typedef struct vlp_device_span {
    vlp_backend backend;
    void *queue; /* OpenCL's, if its context shares with GL; else NULL */
    void *data;
    vlp_runs runs;
} vlp_device_span;

vlp_interop *vlp_interop_new(void);
void vlp_interop_free(vlp_interop *interop);

/* The pixel buffer, which holds the runs end to end until the next call. 0 where the drivers offer
 * no way, such as when GL runs on another GPU; that is remembered, and the caller copies instead.
 */
unsigned vlp_interop_fetch(vlp_interop *interop, const vlp_device_span *span);

#endif
