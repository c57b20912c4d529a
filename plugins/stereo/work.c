#include "work.h"

enum { OUTSIDE_AD = 12, OUTSIDE_HAMMING = 22 };

/* Sensors store 10, 12 or 14 bits in 16, and reals run to 1 or keep a file's integers. */
float stereo_image_white(const vlp_array *array) {
    if (array->shape.type == VLP_U8)
        return UINT8_MAX;
    const size_t channels = (size_t)array->shape.channels, colours = channels < 3 ? 1 : 3;
    const size_t count = vlp_shape_count(&array->shape);
    const bool real = array->shape.type == VLP_F32;
    float most = 0;
    for (size_t pixel = 0; pixel < count; pixel += channels)
        for (size_t index = pixel; index < pixel + colours; index++) {
            const float sample = real ? ((const float *)array->data)[index]
                                      : (float)((const uint16_t *)array->data)[index];
            most = isfinite(sample) && sample > most ? sample : most;
        }
    /* Resampling overshoots a little. */
    if (real && most <= 2)
        return 1;
    for (int white = UINT8_MAX; white <= UINT16_MAX; white = 4 * white + 3)
        if (most <= (float)white)
            return (float)white;
    return most;
}

static uint8_t robust_cost(double difference, double scale) {
    return (uint8_t)lround(STEREO_UNIT_COST * (1 - exp(-difference / scale)));
}

static uint16_t penalty(double full, int edges) {
    static const double shares[3] = {1, 0.25, 0.1};
    return (uint16_t)lround(fmin(STEREO_UNIT_COST * full, STEREO_MAX_PENALTY) * shares[edges]);
}

static void fill_tables(stereo_work *work) {
    const stereo_settings *settings = &work->settings;
    for (int index = 0; index < STEREO_TABLE_SIZE; index++) {
        work->ad_cost[index] = robust_cost(index * 2.0 / 3, settings->ad_scale);
        work->census_cost[index] = robust_cost(index, settings->census_scale);
    }
    /* Worse than a true match and better than a chance one, so that where the right camera does not
     * see a surface, the paths carry its disparity on. */
    work->outside_cost = work->ad_cost[OUTSIDE_AD] + work->census_cost[OUTSIDE_HAMMING];
    for (int edges = 0; edges < 3; edges++) {
        work->step_penalty[edges] = penalty(settings->step_penalty, edges);
        work->jump_penalty[edges] = penalty(settings->jump_penalty, edges);
    }
}

static int pad(int count) {
    return (count + STEREO_LEVEL_STEP - 1) / STEREO_LEVEL_STEP * STEREO_LEVEL_STEP;
}

size_t stereo_work_bytes(int width, int height, int levels) {
    enum { CELL_BYTES = 3, PIXEL_BYTES = 57 };
    return (size_t)width * (size_t)height * (CELL_BYTES * (size_t)pad(levels) + PIXEL_BYTES);
}

typedef struct supplier {
    stereo_allocator allocate;
    void *owner;
    bool failed;
} supplier;

static void *take(supplier *memory, size_t count, size_t size) {
    void *data = memory->failed ? NULL : memory->allocate(memory->owner, count * size);
    memory->failed = !data;
    return data;
}

bool stereo_work_prepare(stereo_work *work, const stereo_settings *settings,
                         const stereo_image images[2], stereo_allocator allocate, void *owner) {
    *work = (stereo_work){.settings = *settings,
                          .width = (int)images->array.shape.extent[1],
                          .height = (int)images->array.shape.extent[0],
                          .stride = pad(settings->levels),
                          .images = {images[STEREO_LEFT], images[STEREO_RIGHT]}};
    work->slots = pad(work->width + work->stride + 4);
    fill_tables(work);

    const size_t pixels = (size_t)work->width * (size_t)work->height;
    const size_t slots = (size_t)work->slots * (size_t)work->height;
    const size_t cells = pixels * (size_t)work->stride;
    supplier memory = {allocate, owner, false};
    work->sum = take(&memory, cells, sizeof *work->sum);
    work->cost = take(&memory, cells, sizeof *work->cost);
    for (int index = 0; index < 2; index++) {
        work->colour[index] = take(&memory, pixels, sizeof **work->colour);
        work->grey[index] = take(&memory, pixels, sizeof **work->grey);
        work->census[index] = take(&memory, pixels, sizeof **work->census);
        work->left_edges[index] = take(&memory, pixels, sizeof **work->left_edges);
        work->right_edges[index] = take(&memory, slots, sizeof **work->right_edges);
    }
    work->arms = take(&memory, pixels, sizeof *work->arms);
    work->left_best = take(&memory, pixels, sizeof *work->left_best);
    work->right_best = take(&memory, slots, sizeof *work->right_best);
    work->seen = take(&memory, pixels, sizeof *work->seen);
    work->map = take(&memory, pixels, sizeof *work->map);
    work->next_map = take(&memory, pixels, sizeof *work->next_map);
    work->fine = take(&memory, pixels, sizeof *work->fine);
    return !memory.failed;
}
