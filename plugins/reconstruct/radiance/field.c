#include "field.h"

#include "kernels.h"

void field_launch(radiance_field *work, vlp_stage stage, const vlp_kernel *kernel, int32_t count) {
    vlp_machine_launch(work->machine, stage, kernel, &work->constants, &work->memory,
                       (vlp_extent){count, 1, 1});
}

leaf_evidence *field_inspect(radiance_field *work, vlp_stage stage, const leaf_place *places,
                             int32_t count) {
    vlp_machine *machine = work->machine;
    const size_t bytes = (size_t)count * sizeof(leaf_evidence);
    radiance_memory memory = work->memory;
    memory.places = vlp_machine_copy(machine, places, (size_t)count * sizeof *places);
    memory.evidence = vlp_machine_take(machine, bytes, machine->run->backend);
    vlp_machine_launch(machine, stage, &radiance_inspect_kernel, &work->constants, &memory,
                       (vlp_extent){count, 1, 1});
    if (memory.planes)
        vlp_machine_launch(machine, stage, &radiance_extend_floors_kernel, &work->constants,
                           &memory, (vlp_extent){count, 1, 1});
    leaf_evidence *evidence = vlp_machine_take(machine, bytes, VLP_CPU);
    vlp_machine_download(machine, evidence, memory.evidence, 0, bytes);
    vlp_machine_release(machine, memory.places);
    vlp_machine_release(machine, memory.evidence);
    return evidence;
}

void field_reshape(radiance_field *work, const uint8_t *fates) {
    vlp_machine *machine = work->machine;
    size_t count = 0;
    for (int32_t leaf = 0; vlp_machine_works(machine) && leaf < work->leaf_count; leaf++)
        count += fates[leaf] == SPLIT_LEAF ? 8 : fates[leaf] == KEEP_LEAF;
    leaf_place *places = vlp_machine_take(machine, count * sizeof *places, VLP_CPU);
    leaf_traits *traits = vlp_machine_take(machine, count * sizeof *traits, VLP_CPU);
    vlp_machine_release(machine, work->sources);
    work->sources = vlp_machine_take(machine, count * sizeof *work->sources, VLP_CPU);
    if (!vlp_machine_works(machine))
        return;
    int32_t made = 0;
    for (int32_t leaf = 0; leaf < work->leaf_count; leaf++) {
        const bool splits = fates[leaf] == SPLIT_LEAF;
        for (int octant = 0; octant < (splits ? 8 : fates[leaf] == KEEP_LEAF); octant++, made++) {
            places[made] = leaf_octant(work->places[leaf], splits, octant);
            traits[made] = work->traits[leaf];
            work->sources[made] = 16 * (uint32_t)leaf + (uint32_t)(splits ? octant : WHOLE_LEAF);
        }
    }
    vlp_machine_release(machine, work->places);
    vlp_machine_release(machine, work->traits);
    work->places = places;
    work->traits = traits;
    work->leaf_count = made;
}

/* The shift of the largest nodes in which a leaf differs from the one before it. */
static int parting_shift(const leaf_place *places, int32_t leaf) {
    uint32_t differing = 0;
    for (int axis = 0; leaf && axis < 3; axis++)
        differing |= (uint32_t)(places[leaf].least[axis] ^ places[leaf - 1].least[axis]);
    return differing ? 31 - vlp_leading_zeros(differing) : FIELD_DEPTH - 1;
}

static void link_nodes(radiance_field *work) {
    size_t count = 8;
    for (int32_t leaf = 0; leaf < work->leaf_count; leaf++)
        count += 8 * (size_t)(parting_shift(work->places, leaf) - work->places[leaf].shift);
    vlp_machine_release(work->machine, work->nodes);
    work->nodes = vlp_machine_take(work->machine, count * sizeof(field_node), VLP_CPU);
    if (!work->nodes)
        return;
    memset(work->nodes, 0, count * sizeof(field_node));
    field_node path[FIELD_DEPTH] = {0};
    work->node_count = 8;
    for (int32_t leaf = 0; leaf < work->leaf_count; leaf++) {
        const leaf_place *place = &work->places[leaf];
        int shift = parting_shift(work->places, leaf);
        for (; shift > place->shift; shift--, work->node_count += 8)
            path[shift - 1] = work->nodes[path[shift] + octant_at(place->least, shift)] =
                work->node_count;
        work->nodes[path[shift] + octant_at(place->least, shift)] = ~leaf;
    }
}

/* Leaves each leaf's corners named, with `owned` and `first_corners` for numbering them. */
static void share_corners(radiance_field *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    radiance_memory *memory = &work->memory;
    const size_t leaves = (size_t)work->leaf_count;
    size_t slots = 16;
    while (slots <= 8 * leaves)
        slots *= 2;
    work->constants.table_mask = (uint32_t)(slots - 1);
    memory->table = vlp_machine_zeros(machine, slots * sizeof *memory->table);
    memory->owned = vlp_machine_take(machine, leaves, machine->run->backend);
    field_launch(work, stage, &radiance_claim_corners_kernel, work->leaf_count);
    field_launch(work, stage, &radiance_find_owners_kernel, work->leaf_count);
    uint8_t *owned = vlp_machine_take(machine, leaves, VLP_CPU);
    uint32_t *firsts = vlp_machine_take(machine, leaves * sizeof *firsts, VLP_CPU);
    work->corner_count = 0;
    if (vlp_machine_download(machine, owned, memory->owned, 0, leaves))
        for (size_t leaf = 0; leaf < leaves; leaf++) {
            firsts[leaf] = (uint32_t)work->corner_count;
            work->corner_count += vlp_popcount(owned[leaf]);
        }
    memory->first_corners = vlp_machine_copy(machine, firsts, leaves * sizeof *firsts);
    vlp_machine_release(machine, firsts);
    vlp_machine_release(machine, owned);
    FIELD_RELEASE(work, table);
}

void field_release_gradients(radiance_field *work) {
    FIELD_RELEASE(work, gradients);
    FIELD_RELEASE(work, slope_gradients);
    FIELD_RELEASE(work, states);
    FIELD_RELEASE(work, usage);
    FIELD_RELEASE(work, nodes);
}

void field_rebuild(radiance_field *work, vlp_stage stage, const leaf_evidence *evidence) {
    vlp_machine *machine = work->machine;
    radiance_memory *memory = &work->memory;
    if (!vlp_machine_works(machine))
        return;
    const vlp_backend backend = machine->run->backend;
    const size_t leaves = (size_t)work->leaf_count;
    field_release_gradients(work);
    FIELD_RELEASE(work, places);
    memory->old_corners = memory->corners;
    memory->old_values = memory->values;
    memory->old_slopes = memory->slopes;
    for (size_t leaf = 0; evidence && leaf < leaves; leaf++)
        work->sources[leaf] = FROM_EVIDENCE;
    memory->evidence =
        evidence ? vlp_machine_copy(machine, evidence, leaves * sizeof *evidence) : NULL;
    memory->sources = vlp_machine_copy(machine, work->sources, leaves * sizeof *work->sources);
    memory->places = vlp_machine_copy(machine, work->places, leaves * sizeof *work->places);
    memory->corners = vlp_machine_take(machine, leaves * sizeof(leaf_corners), backend);
    share_corners(work, stage);
    const size_t corners = (size_t)work->corner_count;
    memory->values = vlp_machine_take(machine, corners * sizeof(corner_value), backend);
    memory->states = vlp_machine_take(machine, corners * sizeof(corner_state), backend);
    memory->slopes = vlp_machine_take(machine, leaves * sizeof(leaf_slopes), backend);
    field_launch(work, stage, &radiance_inherit_kernel, work->leaf_count);
    FIELD_RELEASE(work, old_corners);
    FIELD_RELEASE(work, old_values);
    FIELD_RELEASE(work, old_slopes);
    FIELD_RELEASE(work, evidence);
    FIELD_RELEASE(work, sources);
    FIELD_RELEASE(work, owned);
    FIELD_RELEASE(work, first_corners);
    memory->gradients = vlp_machine_zeros(machine, corners * sizeof(corner_gradient));
    memory->slope_gradients = vlp_machine_zeros(machine, leaves * sizeof(slope_gradient));
    memory->usage = vlp_machine_zeros(machine, leaves * sizeof(leaf_usage));
    link_nodes(work);
    memory->nodes =
        vlp_machine_copy(machine, work->nodes, (size_t)work->node_count * sizeof(field_node));
}
