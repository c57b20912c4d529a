#include "balance.h"

#include "kernels.h"

enum { ROUNDS = 8, SAMPLES_A_SIDE = 48 };

/* The weights of the priors, as sums of slopes. They keep the gain near 1 for a view that shares
 * little with others, and near its view's for a node that sees little. */
static const float VIEW_PRIOR = 1, NODE_PRIOR = 4;
/* The share that is made of a view's correction, and of a node's beyond that. Full ones would drift
 * along a chain of views, since light that changes with the direction is no matter of exposure. */
static const float VIEW_STRENGTH = 0.95F, NODE_STRENGTH = 0.7F;
static const float MOST_LOG_GAIN = 2.5F;

/* Sets the logarithms of the corrections of a view's nodes, and gives that of the whole view. */
static float correct_view(const exposure_sums *sums, int channel, float nodes[GAIN_NODES]) {
    float slope = VIEW_PRIOR, wanted = 0;
    for (int node = 0; node < GAIN_NODES; node++) {
        slope += (float)sums[node].slope[channel] / SUM_SCALE;
        wanted += (float)sums[node].wanted[channel] / SUM_SCALE;
    }
    const float whole = vlp_clampf(wanted / slope, -MOST_LOG_GAIN, MOST_LOG_GAIN);
    for (int node = 0; node < GAIN_NODES; node++) {
        const float own = ((float)sums[node].wanted[channel] / SUM_SCALE + NODE_PRIOR * whole) /
                          ((float)sums[node].slope[channel] / SUM_SCALE + NODE_PRIOR);
        nodes[node] = VIEW_STRENGTH * whole +
                      NODE_STRENGTH * vlp_clampf(own - whole, -MOST_LOG_GAIN, MOST_LOG_GAIN);
    }
    return VIEW_STRENGTH * whole;
}

/* The logarithms are made to average 0, so that the scene has the mean exposure of its
 * photographs. */
static void correct_views(size_t count, const exposure_sums *sums, view_correction *corrections,
                          view_exposure *exposures) {
    float nodes[3][GAIN_NODES], means[3] = {0, 0, 0};
    for (size_t view = 0; view < count; view++)
        for (int channel = 0; channel < 3; channel++)
            means[channel] +=
                correct_view(sums + view * GAIN_NODES, channel, nodes[channel]) / (float)count;
    for (size_t view = 0; view < count; view++) {
        for (int channel = 0; channel < 3; channel++)
            exposures[view].log_gain[channel] =
                means[channel] - correct_view(sums + view * GAIN_NODES, channel, nodes[channel]);
        for (size_t node = 0; node < GAIN_NODES; node++)
            corrections[view].nodes[node] =
                vlp_vec_of(expf(nodes[0][node] - means[0]), expf(nodes[1][node] - means[1]),
                           expf(nodes[2][node] - means[2]));
    }
}

void balance_exposure(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                      float noise_pixels, view_correction *corrections, view_exposure *exposures) {
    const view_set *photos = maps->photos;
    fusion_constants constants = {
        .view_count = photos->count, .surfel_level = maps->level, .noise_pixels = noise_pixels};
    fusion_memory memory = {
        .views = photos->device_views, .colours = photos->colours, .surfels = maps->surfels};
    const size_t nodes = (size_t)photos->count * GAIN_NODES, bytes = nodes * sizeof(exposure_sums);
    exposure_sums *sums = vlp_machine_take(machine, bytes, VLP_CPU);
    vlp_vec *uploaded = vlp_machine_take(machine, nodes * sizeof(vlp_vec), machine->run->backend);
    memory.exposures = vlp_machine_take(machine, bytes, machine->run->backend);
    memory.corrections = uploaded;
    constants.stride = 1 + vlp_max(photos->width, photos->height) / SAMPLES_A_SIDE;
    const vlp_extent samples = {photos->width / constants.stride + 1,
                                photos->height / constants.stride + 1, photos->count};
    if (sums)
        memset(sums, 0, bytes);
    for (int round = 0; vlp_machine_works(machine); round++) {
        correct_views((size_t)photos->count, sums, corrections, exposures);
        if (round == ROUNDS)
            break;
        vlp_machine_upload(machine, uploaded, 0, corrections, nodes * sizeof(vlp_vec));
        vlp_machine_fill(machine, memory.exposures, 0, bytes);
        vlp_machine_launch(machine, vlp_stage_step(stage, round, ROUNDS + 1),
                           &fusion_sum_exposure_kernel, &constants, &memory, samples);
        vlp_machine_download(machine, sums, memory.exposures, 0, bytes);
    }
    balance_apply(machine, vlp_stage_step(stage, ROUNDS, ROUNDS + 1), photos, corrections);
    vlp_machine_release(machine, memory.exposures);
    vlp_machine_release(machine, uploaded);
    vlp_machine_release(machine, sums);
}

view_correction balance_crop(const view_correction *whole, const view_ref *view) {
    const device_view picture = {
        .optics = {.width = view->camera->width, .height = view->camera->height}};
    const fusion_memory memory = {.corrections = whole->nodes};
    const view_window *window = &view->window;
    view_correction part;
    for (int node = 0; node < GAIN_NODES; node++) {
        const int x = window->left + window->width * (node % GAIN_SIDE) / (GAIN_SIDE - 1),
                  y = window->top + window->height * (node / GAIN_SIDE) / (GAIN_SIDE - 1);
        part.nodes[node] = correction_at(&memory, &picture, 0, (float)x, (float)y);
    }
    return part;
}

void balance_apply(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                   const view_correction *corrections) {
    const fusion_memory memory = {
        .views = photos->device_views,
        .colours = photos->colours,
        .corrections =
            vlp_machine_copy(machine, corrections, (size_t)photos->count * sizeof *corrections)};
    vlp_machine_launch(machine, stage, &fusion_correct_exposure_kernel, &(fusion_constants){0},
                       &memory, view_set_extent(photos, 0));
    vlp_machine_release(machine, memory.corrections);
}
