#include "start.h"

#include "stages/evidence.h"

#include <common/util/quantiles.h>

/* The root reaches this many times as far as the surfaces and the cameras. All beyond is
 * background. */
static const float ROOT_MARGIN = 3;
/* Space with no matched or guessed surface starts empty unless so many views see it. */
static const float LEAST_VIEWS = 3;
static const float DEPTH_NOISE_PIXELS = 2;
/* A first leaf spans up to this share of a picture's mean side; on a surface, the second. */
static const float COARSE_SHARE = 1.0F / 18, SURFACE_SHARE = 1.0F / 80;

/* Of the distances from a point to the outline's, for which `room` has space. */
static float distance_quantile(field_outline outline, vlp_vec from, double share, float *room) {
    for (size_t index = 0; index < outline.count; index++)
        room[index] = vlp_vec_length(vlp_vec_sub(outline.points[index], from));
    sort_floats(room, outline.count);
    return quantile_of_sorted(room, outline.count, share);
}

static void place_root(radiance_field *work, const view_set *photos, field_outline outline) {
    vlp_machine *machine = work->machine;
    float *room = vlp_machine_take(machine, outline.count * sizeof *room, VLP_CPU);
    float *clearances =
        vlp_machine_take(machine, (size_t)photos->count * sizeof *clearances, VLP_CPU);
    if (!vlp_machine_works(machine))
        return;
    vlp_vec centre = vlp_vec_of(0, 0, 0);
    for (size_t index = 0; index < outline.count; index++)
        centre = vlp_vec_advance(centre, outline.points[index], 1 / (float)outline.count);
    float reach = distance_quantile(outline, centre, 0.99, room);
    for (int view = 0; view < photos->count; view++) {
        const vlp_vec camera = view_centre(&photos->views[view]);
        reach = vlp_maxf(reach, vlp_vec_length(vlp_vec_sub(camera, centre)));
        clearances[view] = distance_quantile(outline, camera, 0.005, room);
    }
    reach *= ROOT_MARGIN;
    const bool is_tile = work->scope->kind == TILE;
    work->constants.least = is_tile ? work->scope->site.root_least
                                    : vlp_vec_advance(centre, vlp_vec_of(1, 1, 1), -reach);
    work->constants.units = is_tile ? work->scope->site.root_units : FIELD_SIDE / (2 * reach);
    work->memory.nearest =
        vlp_machine_copy(machine, clearances, (size_t)photos->count * sizeof *clearances);
    work->nearest = clearances;
    vlp_machine_release(machine, room);
}

static void upload_floors(radiance_field *work, const guesses *guessed) {
    if (!guessed->support_count)
        return;
    work->constants.plane_count = guessed->plane_count;
    work->constants.support_count = guessed->support_count;
    work->memory.planes = vlp_machine_copy(work->machine, guessed->planes, sizeof guessed->planes);
    work->memory.support_points =
        vlp_machine_copy(work->machine, guessed->support_points,
                         (size_t)guessed->support_count * sizeof(support_point));
}

/* Inspects the leaves with this shift, and leaves the others' evidence as it is. */
static void inspect_level(radiance_field *work, vlp_stage stage, int shift,
                          leaf_evidence *evidence) {
    leaf_place *fresh =
        vlp_machine_take(work->machine, (size_t)work->leaf_count * sizeof *fresh, VLP_CPU);
    int32_t count = 0;
    for (int32_t leaf = 0; fresh && leaf < work->leaf_count; leaf++)
        if (work->places[leaf].shift == shift)
            fresh[count++] = work->places[leaf];
    const leaf_evidence *found = field_inspect(work, stage, fresh, count), *next = found;
    for (int32_t leaf = 0; vlp_machine_works(work->machine) && leaf < work->leaf_count; leaf++)
        if (work->places[leaf].shift == shift) {
            evidence[leaf] = *next++;
            work->traits[leaf] = (leaf_traits){evidence[leaf].footprint, evidence[leaf].floor != 0};
        }
    vlp_machine_release(work->machine, found);
    vlp_machine_release(work->machine, fresh);
}

/* Gives the number of leaves that split. `side` is that of a picture, in pixels. */
static int32_t choose_fates(const radiance_field *work, const leaf_evidence *evidence, int shift,
                            float side, int32_t most_leaves, uint8_t *fates) {
    int32_t splits = 0;
    /* A tile lacks the rays that only cross it, which would keep its empty space clear. */
    const float least_views = work->scope->kind == TILE
                                  ? INFINITY
                                  : fminf(LEAST_VIEWS, (float)work->constants.view_count / 2);
    for (int32_t leaf = 0; leaf < work->leaf_count; leaf++) {
        const bool is_dense = holds_surface(evidence[leaf]) || holds_guess(evidence[leaf]);
        const float most_pixels = vlp_maxf(side * (is_dense ? SURFACE_SHARE : COARSE_SHARE), 3);
        const bool is_large = work->places[leaf].shift == shift && shift > 0 &&
                              (float)(1 << shift) > most_pixels * evidence[leaf].footprint;
        const bool is_doubtful =
            evidence[leaf].near == 0 && !is_dense && (float)evidence[leaf].views < least_views;
        fates[leaf] = evidence[leaf].footprint == 0 ? DROP_LEAF
                      : is_large                    ? SPLIT_LEAF
                      : is_doubtful                 ? DROP_LEAF
                                                    : KEEP_LEAF;
        splits += fates[leaf] == SPLIT_LEAF;
    }
    if (work->leaf_count + 7 * (int64_t)splits <= most_leaves)
        return splits;
    for (int32_t leaf = 0; leaf < work->leaf_count; leaf++)
        fates[leaf] = fates[leaf] == SPLIT_LEAF ? KEEP_LEAF : fates[leaf];
    return 0;
}

/* Splits level by level, and gives the evidence of the leaves that it ends with. */
static leaf_evidence *grow_tree(radiance_field *work, vlp_stage stage, float side,
                                int32_t most_leaves) {
    vlp_machine *machine = work->machine;
    work->leaf_count = 8;
    work->places = vlp_machine_take(machine, 8 * sizeof *work->places, VLP_CPU);
    work->traits = vlp_machine_take(machine, 8 * sizeof *work->traits, VLP_CPU);
    leaf_evidence *evidence = vlp_machine_take(machine, 8 * sizeof *evidence, VLP_CPU);
    for (int octant = 0; vlp_machine_works(machine) && octant < 8; octant++)
        work->places[octant] = leaf_octant((leaf_place){.shift = FIELD_DEPTH}, true, octant);
    for (int32_t shift = FIELD_DEPTH - 1, splits = 1; splits && vlp_machine_works(machine);
         shift--) {
        inspect_level(work, vlp_stage_step(stage, FIELD_DEPTH - 1 - shift, FIELD_DEPTH), shift,
                      evidence);
        uint8_t *fates = vlp_machine_take(machine, (size_t)work->leaf_count, VLP_CPU);
        splits = fates ? choose_fates(work, evidence, shift, side, most_leaves, fates) : 0;
        field_reshape(work, fates);
        leaf_evidence *kept =
            vlp_machine_take(machine, (size_t)work->leaf_count * sizeof *kept, VLP_CPU);
        for (int32_t leaf = 0; kept && leaf < work->leaf_count; leaf++)
            kept[leaf] = evidence[work->sources[leaf] / 16];
        vlp_machine_release(machine, fates);
        vlp_machine_release(machine, evidence);
        evidence = kept;
    }
    return evidence;
}

static void start_background(radiance_field *work) {
    vlp_machine *machine = work->machine;
    learned_triple *grey = vlp_machine_take(machine, BACKGROUND_TEXELS * sizeof *grey, VLP_CPU);
    for (int texel = 0; grey && texel < BACKGROUND_TEXELS; texel++)
        grey[texel] = (learned_triple){{0.5F, 0.5F, 0.5F}, 0};
    work->memory.background = vlp_machine_copy(machine, grey, BACKGROUND_TEXELS * sizeof *grey);
    work->memory.background_sums =
        vlp_machine_zeros(machine, BACKGROUND_TEXELS * sizeof(triple_sums));
    work->memory.background_views =
        vlp_machine_zeros(machine, BACKGROUND_TEXELS * sizeof(uint32_t));
    work->memory.gains =
        vlp_machine_zeros(machine, (size_t)work->constants.view_count * sizeof(learned_triple));
    work->memory.gain_sums =
        vlp_machine_zeros(machine, (size_t)work->constants.view_count * sizeof(triple_sums));
    vlp_machine_release(machine, grey);
}

radiance_field field_start(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                           const guesses *guessed, field_outline outline, int32_t most_leaves,
                           const scope *made) {
    const view_set *photos = maps->photos;
    radiance_field work = {
        .machine = machine,
        .scope = made,
        .constants = {.view_count = photos->count,
                      .surfel_level = maps->level,
                      .mean_pixels = (uint32_t)(photos->pixels / (size_t)photos->count),
                      .depth_noise = DEPTH_NOISE_PIXELS},
        .memory = {
            .views = photos->device_views, .colours = photos->colours, .surfels = maps->surfels}};
    upload_floors(&work, guessed);
    place_root(&work, photos, outline);
    const float side = sqrtf((float)photos->pixels / (float)photos->count);
    const leaf_evidence *evidence = grow_tree(&work, stage, side, most_leaves);
    field_rebuild(&work, vlp_stage_part(stage, 1, 1), evidence);
    vlp_machine_release(machine, evidence);
    FIELD_RELEASE(&work, planes);
    FIELD_RELEASE(&work, support_points);
    start_background(&work);
    return work;
}
