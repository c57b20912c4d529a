#include "output.h"

#include "../setting/background.h"
#include "../setting/exposures.h"
#include "blocks.h"
#include "kernels.h"

#include <voxloupe/appearance.h>
#include <voxloupe/interim.h>
#include <voxloupe/kernel/colour.h>
#include <voxloupe/kernel/tree.h>

/* Learning does not measure how a cell's colour varies. This is about the error of a photograph's
 * pixel. */
enum { USUAL_DEVIATION = 10 };
/* A texel that so many views have seen is trusted. What only one saw is seldom that far away. */
static const float TELLING_VIEWS = 2;

/* Learning moves a surface up to about so many pixels' widths from where it was measured. */
static const float LEARNED_NOISE_PIXELS = 6;

typedef struct block_parts {
    vlp_tree *trees;
    float *alpha;
    uint8_t *appearance;
    uint16_t *observations;
    vlp_corners *corners;
    uint8_t *slopes;
} block_parts;

/* All arrays but `records` and `parts` have an element for each cell of each block. */
typedef struct writer {
    const radiance_field *work;
    field_blocks blocks;
    const leaf_record *records;
    leaf_place *places;
    field_node *nodes;
    const leaf_evidence *evidence;
    block_parts *parts; /* with no trees for a block that is left out */
} writer;

static size_t tree_count(const field_block *block) {
    return (size_t)1 << 3 * (block->place.shift - block->tree_shift);
}

/* Lists the cells in the order of a scene: for each tree its root, and then the others by breadth.
 * A leaf that is larger than a tree stands for all the trees within it. */
static void list_cells(const void *context, int index, int worker) {
    (void)worker;
    const writer *all = context;
    const field_block *block = &all->blocks.list[index];
    const int bits = block->place.shift - block->tree_shift;
    size_t end = block->first_cell;
    for (size_t tree = 0; tree < tree_count(block); tree++) {
        leaf_place place = {.shift = block->tree_shift};
        for (int axis = 0; axis < 3; axis++)
            place.least[axis] =
                block->place.least[axis] +
                (int32_t)((tree >> (2 - axis) * bits & ((1U << bits) - 1)) << place.shift);
        field_node node = block->node;
        for (int shift = block->place.shift - 1; node > 0 && shift >= place.shift; shift--)
            node = all->work->nodes[node + octant_at(place.least, shift)];
        all->places[end] = place;
        all->nodes[end] = node;
        for (size_t cell = end++; cell < end; cell++)
            for (int octant = 0; all->nodes[cell] > 0 && octant < 8; octant++, end++) {
                all->places[end] = leaf_octant(all->places[cell], true, octant);
                all->nodes[end] = all->work->nodes[all->nodes[cell] + octant];
            }
    }
}

/* The tree whose cells start at `nodes`. */
static vlp_tree tree_of(const field_node *nodes, uint32_t first_cell) {
    vlp_tree tree = {.first_cell = first_cell, .upper = nodes[0] > 0 ? VLP_ROOT_SPLIT : 0};
    const field_node *grandchild = nodes + 9;
    for (int child = 0; tree.upper && child < 8; child++) {
        tree.upper |= (uint32_t)(nodes[1 + child] > 0) << child;
        for (int octant = 0; nodes[1 + child] > 0 && octant < 8; octant++)
            tree.lower[child / 4] |= (uint32_t)(*grandchild++ > 0) << (child % 4 * 8 + octant);
    }
    return tree;
}

/* Red, green, blue and the density code, as bytes run. */
static void interpolate(const vlp_corners *corners, const float place[3], float mixed[4]) {
    memset(mixed, 0, 4 * sizeof *mixed);
    for (int corner = 0; corner < 8; corner++)
        for (int channel = 0; channel < 4; channel++)
            mixed[channel] += vlp_corner_weight(place, corner) *
                              (float)(corners->of[corner] >> 8 * channel & 255);
}

/* The corners of a cell that lies within a leaf. */
static vlp_corners corners_within(const vlp_corners *corners, leaf_place leaf, leaf_place cell) {
    vlp_corners inner = {{0}};
    for (int corner = 0; corner < 8; corner++) {
        float place[3], mixed[4];
        for (int axis = 0; axis < 3; axis++)
            place[axis] = (float)(cell.least[axis] - leaf.least[axis] +
                                  ((corner >> axis & 1) << cell.shift)) /
                          (float)(1 << leaf.shift);
        interpolate(corners, place, mixed);
        mixed[3] -= VLP_DENSITY_CODES_AN_E * logf(2) * (float)(leaf.shift - cell.shift);
        for (int channel = 0; channel < 4; channel++)
            inner.of[corner] |= rounded_byte(mixed[channel]) << 8 * channel;
    }
    return inner;
}

/* The uniform cell that stops as many rays, in the colour that it has along `direction`. Gives its
 * optical depth along an edge. */
static float write_means(const leaf_record *record, vlp_vec direction, uint8_t appearance[8]) {
    float opacity = 0, rgb[3] = {0, 0, 0}, yuv[3];
    for (int octant = 0; octant < 8; octant++) {
        float place[3], mixed[4];
        for (int axis = 0; axis < 3; axis++)
            place[axis] = octant >> axis & 1 ? 0.75F : 0.25F;
        interpolate(&record->corners, place, mixed);
        const float share = -expm1f(-vlp_density_of_code(mixed[3])) / 8;
        opacity += share;
        for (int channel = 0; channel < 3; channel++)
            rgb[channel] += share * mixed[channel] / 255;
    }
    for (int channel = 0; channel < 3; channel++) {
        const int8_t *slopes = (const int8_t *)record->slopes + 3 * channel;
        const float turn = vlp_vec_dot(vlp_vec_of(slopes[0], slopes[1], slopes[2]), direction);
        rgb[channel] = vlp_clampf(rgb[channel] / opacity + turn / VLP_SLOPE_STEPS, 0, 1);
    }
    vlp_yuv_of(rgb, yuv);
    for (int channel = 0; channel < 3; channel++) {
        appearance[channel] = (uint8_t)rounded_byte(255 * yuv[channel]);
        appearance[4 + channel] = USUAL_DEVIATION;
    }
    return -log1pf(-fminf(opacity, 0.9999F));
}

/* Only depth maps observe. What learning alone has filled in, such as a plain floor, is a guess. */
static uint16_t observations_of(leaf_evidence evidence, float optical_depth) {
    const float weight = optical_depth > 0.35F ? evidence.near : evidence.clear + evidence.before;
    return weight >= 1 ? (uint16_t)fminf(1 + weight, UINT16_MAX) : 0;
}

static void write_cells(const void *context, int index, int worker) {
    (void)worker;
    const writer *all = context;
    const field_block *block = &all->blocks.list[index];
    const block_parts *parts = &all->parts[index];
    const field_node *nodes = all->nodes + block->first_cell;
    uint32_t first_cell = 0;
    for (size_t tree = 0; parts->trees && tree < tree_count(block); tree++) {
        parts->trees[tree] = tree_of(nodes + first_cell, first_cell);
        first_cell += vlp_tree_cell_count(parts->trees[tree]);
    }
    for (size_t cell = 0; parts->trees && cell < block->cell_count; cell++) {
        const leaf_place place = all->places[block->first_cell + cell];
        const leaf_evidence evidence = all->evidence[block->first_cell + cell];
        leaf_record record = {0};
        float optical_depth = 0;
        memset(parts->appearance + 8 * cell, 0, 8);
        if (nodes[cell] < 0) {
            const leaf_place leaf = all->work->places[~nodes[cell]];
            record = all->records[~nodes[cell]];
            if (leaf.shift != place.shift)
                record.corners = corners_within(&record.corners, leaf, place);
            optical_depth = write_means(&record, evidence.direction, parts->appearance + 8 * cell);
        }
        parts->alpha[cell] = optical_depth * all->work->constants.units / (float)(1 << place.shift);
        parts->observations[cell] = nodes[cell] > 0 ? 0 : observations_of(evidence, optical_depth);
        parts->corners[cell] = record.corners;
        memcpy(parts->slopes + VLP_SLOPE_CHANNELS * cell, record.slopes, VLP_SLOPE_CHANNELS);
    }
}

static void *open_part(vlp_machine *machine, int64_t item, const char *part, size_t cells) {
    const vlp_shape shape = vlp_part_shape(part, (int64_t)cells);
    return vlp_machine_write(machine, "scene", item, part, &shape, VLP_CPU);
}

static block_parts open_block(const radiance_field *work, const field_block *block, int32_t id,
                              const double origin[3]) {
    vlp_machine *machine = work->machine;
    const int32_t side = 1 << (block->place.shift - block->tree_shift);
    const double least[3] = {work->constants.least.x, work->constants.least.y,
                             work->constants.least.z};
    vlp_block geometry = {sizeof geometry,
                          {id, 0, 0},
                          {side, side, side},
                          vlp_min(block->tree_shift, VLP_TREE_DEPTH),
                          .tree_edge = (1 << block->tree_shift) / (double)work->constants.units};
    for (int axis = 0; axis < 3; axis++)
        geometry.origin[axis] =
            origin[axis] + least[axis] + block->place.least[axis] / (double)work->constants.units;
    const int64_t item = machine->run->host->add_block(machine->run, "scene", &geometry);
    if (item < 0)
        machine->status = VLP_FAILED;
    const vlp_shape shape = vlp_block_tree_shape(&geometry);
    return (block_parts){vlp_machine_write(machine, "scene", item, "trees", &shape, VLP_CPU),
                         open_part(machine, item, "alpha", block->cell_count),
                         open_part(machine, item, "boxm2_gauss_rgb", block->cell_count),
                         open_part(machine, item, "boxm2_num_obs_single", block->cell_count),
                         open_part(machine, item, "radiance_corners", block->cell_count),
                         open_part(machine, item, "radiance_slopes", block->cell_count)};
}

static void release_fetched(vlp_machine *machine, const void *data) {
    if (machine->run->backend != VLP_CPU)
        vlp_machine_release(machine, data);
}

static void write_background(const radiance_field *work) {
    vlp_machine *machine = work->machine;
    const learned_triple *values =
        vlp_machine_fetch(machine, work->memory.background, BACKGROUND_TEXELS * sizeof *values);
    const uint32_t *views = vlp_machine_fetch(machine, work->memory.background_views,
                                              BACKGROUND_TEXELS * sizeof *views);
    background_texel *texels =
        vlp_machine_take(machine, BACKGROUND_TEXELS * sizeof *texels, VLP_CPU);
    for (int texel = 0; texels && texel < BACKGROUND_TEXELS; texel++) {
        const float share = (float)vlp_popcount(views[texel]) / TELLING_VIEWS;
        texels[texel] =
            (background_texel){vlp_vec_load(values[texel].of), vlp_minf(share * share, 1)};
    }
    background_write(machine, BACKGROUND_SIDE, texels);
    vlp_machine_release(machine, texels);
    release_fetched(machine, views);
    release_fetched(machine, values);
}

static void add_gains(const radiance_field *work, view_exposure *exposures) {
    const size_t count = (size_t)work->constants.view_count;
    const learned_triple *gains =
        vlp_machine_fetch(work->machine, work->memory.gains, count * sizeof *gains);
    for (size_t view = 0; gains && view < count; view++) {
        for (int channel = 0; channel < 3; channel++)
            exposures[view].log_gain[channel] += gains[view].of[channel];
        exposures[view].range = work->nearest[view];
    }
}

static const leaf_record *make_records(radiance_field *work, vlp_stage stage) {
    const size_t bytes = (size_t)work->leaf_count * sizeof(leaf_record);
    work->memory.records = vlp_machine_take(work->machine, bytes, work->machine->run->backend);
    field_launch(work, vlp_stage_step(stage, 0, 4), &radiance_record_kernel, work->leaf_count);
    return vlp_machine_fetch(work->machine, work->memory.records, bytes);
}

/* Gives the number of cells. */
static size_t write_blocks(radiance_field *work, vlp_stage stage, const view_set *photos,
                           const leaf_record *records) {
    vlp_machine *machine = work->machine;
    if (!vlp_machine_works(machine))
        return 0;
    writer all = {.work = work, .records = records};
    all.blocks = field_divide(work);
    all.places = vlp_machine_take(machine, all.blocks.cell_count * sizeof *all.places, VLP_CPU);
    all.nodes = vlp_machine_take(machine, all.blocks.cell_count * sizeof *all.nodes, VLP_CPU);
    all.parts = vlp_machine_take(machine, (size_t)all.blocks.count * sizeof *all.parts, VLP_CPU);
    vlp_machine_for(machine, vlp_stage_step(stage, 1, 4), all.blocks.count, list_cells, &all);
    work->constants.depth_noise = LEARNED_NOISE_PIXELS;
    all.evidence = field_inspect(work, vlp_stage_step(stage, 2, 4), all.places,
                                 (int32_t)all.blocks.cell_count);
    size_t cells = 0;
    for (int32_t index = 0; vlp_machine_works(machine) && index < all.blocks.count; index++) {
        const field_block *block = &all.blocks.list[index];
        const bool is_unknown =
            !block->node && !observations_of(all.evidence[block->first_cell], 0);
        /* A scene has at least one block. */
        const bool is_left_out = is_unknown && (cells || index + 1 < all.blocks.count);
        all.parts[index] =
            is_left_out ? (block_parts){0} : open_block(work, block, index, photos->origin);
        cells += is_left_out ? 0 : block->cell_count;
    }
    vlp_machine_for(machine, vlp_stage_step(stage, 3, 4), all.blocks.count, write_cells, &all);
    const void *const scratch[] = {all.blocks.list, all.places, all.nodes, all.parts, all.evidence};
    for (size_t index = 0; index < sizeof scratch / sizeof *scratch; index++)
        vlp_machine_release(machine, scratch[index]);
    return cells;
}

void field_show(const radiance_field *work, vlp_stage stage, const view_set *photos) {
    vlp_run *run = work->machine->run;
    if (!vlp_machine_works(work->machine) || !vlp_interim_begin(run, "scene"))
        return;
    /* With a machine of its own, whose failure does not end the learning. */
    vlp_machine machine = {run, VLP_OK};
    radiance_field copy = *work;
    copy.machine = &machine;
    const leaf_record *records = make_records(&copy, stage);
    write_blocks(&copy, stage, photos, records);
    write_background(&copy);
    release_fetched(&machine, records);
    FIELD_RELEASE(&copy, records);
    vlp_interim_end(run);
}

scene_size field_write(radiance_field *work, vlp_stage stage, const view_set *photos,
                       view_exposure *exposures) {
    vlp_machine *machine = work->machine;
    field_release_gradients(work);
    const leaf_record *records = make_records(work, stage);
    FIELD_RELEASE(work, corners);
    FIELD_RELEASE(work, values);
    FIELD_RELEASE(work, slopes);
    const size_t cells = write_blocks(work, stage, photos, records);
    if (!vlp_machine_works(machine))
        return (scene_size){0};
    if (work->scope->kind != TILE)
        write_background(work);
    add_gains(work, exposures);
    int finest = FIELD_DEPTH;
    for (int32_t leaf = 0; leaf < work->leaf_count; leaf++)
        finest = vlp_min(finest, work->places[leaf].shift);
    return (scene_size){(double)cells, (1 << finest) / (double)work->constants.units};
}
