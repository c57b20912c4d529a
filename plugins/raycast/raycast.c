#include "raycast.h"

/* Neighbouring rays cross the same trees, so a tile keeps them in cache. */
enum { TILE = 16 };

typedef struct view {
    const raycast_frame *frame;
    const raycast_memory *memory;
} view;

VLP_FUNCTION void cast_band(const view *seen, int band) {
    const raycast_frame frame = *seen->frame;
    const raycast_memory memory = *seen->memory;
    const int top = band * TILE, bottom = vlp_min(top + TILE, frame.height);
    for (int left = 0; left < frame.width; left += TILE)
        for (int y = top; y < bottom; y++)
            for (int x = left; x < vlp_min(left + TILE, frame.width); x++)
                raycast_pixel(&frame, &memory, x, y, frame.channels == 3, memory.depth != NULL);
}

static void cast_band_plain(const void *context, int band, int worker) {
    (void)worker;
    cast_band(context, band);
}

#ifdef __x86_64__
__attribute__((target("avx2,bmi2,popcnt"))) static void cast_band_avx2(const void *context,
                                                                       int band, int worker) {
    (void)worker;
    cast_band(context, band);
}
#endif

bool raycast_cpu(const vlp_team *team, vlp_stage stage, const raycast_frame *frame,
                 const raycast_memory *memory) {
    vlp_loop_body body = cast_band_plain;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        body = cast_band_avx2;
#endif
    const view seen = {frame, memory};
    return vlp_parallel_for(team, stage, (frame->height + TILE - 1) / TILE, body, &seen);
}
