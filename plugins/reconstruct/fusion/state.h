/* What the steps of fusion share on the CPU. */
#pragma once

#include "fused_scene.h"

typedef struct depth_source {
    float cell_pixels, noise_pixels, fill_rate, most_fill; /* as in fusion_constants */
} depth_source;

typedef struct fusion_state {
    vlp_machine *machine;
    const view_set *photos;
    fused_scene *scene;
    const depth_source *source;
    scope *scope;
    fusion_constants constants;
    fusion_memory memory;
    surface_samples guessed, extended; /* as in layout_request */
    int tile_side;                     /* of the guesses, in pixels */
    bool has_shells;
    size_t cell_count;
} fusion_state;

static inline void *take(const fusion_state *work, size_t bytes) {
    return vlp_machine_take(work->machine, bytes, work->machine->run->backend);
}

static inline void for_each(const fusion_state *work, vlp_stage stage, const vlp_kernel *kernel,
                            size_t count) {
    vlp_machine_launch(work->machine, stage, kernel, &work->constants, &work->memory,
                       (vlp_extent){(int32_t)count, 1, 1});
}

static inline void for_each_ray(const fusion_state *work, vlp_stage stage, const vlp_kernel *kernel,
                                int views) {
    const int stride = work->constants.stride;
    const vlp_extent extent = {(work->photos->width - 1) / stride + 1,
                               (work->photos->height - 1) / stride + 1, views};
    vlp_machine_launch(work->machine, stage, kernel, &work->constants, &work->memory, extent);
}
