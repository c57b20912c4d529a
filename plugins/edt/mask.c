#include "mask.h"

#include <math.h>

enum { TASK_ELEMENTS = 1 << 18 };

typedef struct mask_job {
    const vlp_array *array;
    double threshold;
    size_t count;
    size_t first_channel, end_channel; /* those that decide */
    uint8_t *mask;
} mask_job;

static void convert(const void *context, int task, int worker) {
    (void)worker;
    const mask_job *job = context;
    const vlp_array array = *job->array;
    const size_t channels = (size_t)array.shape.channels;

    const size_t start = (size_t)task * TASK_ELEMENTS;
    const size_t end = start + TASK_ELEMENTS < job->count ? start + TASK_ELEMENTS : job->count;
    for (size_t element = start; element < end; element++) {
        bool zero = true; /* NaN is not zero, as in SciPy */
        for (size_t channel = job->first_channel; channel < job->end_channel; channel++)
            zero &= fabs(vlp_array_get(&array, element * channels + channel)) <= job->threshold;
        job->mask[element] = !zero;
    }
}

static bool has_clear_pixel(const vlp_array *array) {
    const size_t channels = (size_t)array->shape.channels, count = vlp_shape_count(&array->shape);
    for (size_t alpha = channels - 1; alpha < count; alpha += channels)
        if (vlp_array_get(array, alpha) == 0)
            return true;
    return false;
}

bool edt_mask_of(const vlp_array *array, double threshold, const vlp_team *team, vlp_stage stage,
                 uint8_t *mask) {
    const size_t channels = (size_t)array->shape.channels,
                 count = vlp_shape_count(&array->shape) / channels;
    const size_t colours = channels == 2 || channels == 4 ? channels - 1 : channels;
    const bool cut_out = colours < channels && has_clear_pixel(array);
    const mask_job job = {
        array, threshold, count, cut_out ? colours : 0, cut_out ? channels : colours, mask};
    return vlp_parallel_for(team, stage, (int)((count - 1) / TASK_ELEMENTS + 1), convert, &job);
}
