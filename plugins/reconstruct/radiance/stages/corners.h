/* After the tree has changed: finds the corners that leaves share, numbers them, and carries their
 * values over. A corner belongs to the first leaf that has it. */
#pragma once

#include "evidence.h"

/* The optical depth along an edge that a leaf starts with: on a surface that depth maps show or
 * guess, in space that they show to be free, and elsewhere. */
#define SURFACE_DEPTH 0.5F
#define FREE_DEPTH 0.0005F
#define UNKNOWN_DEPTH 0.005F

/* A corner is named by its leaf's number times 8, plus its own. */
VLP_FUNCTION void corner_position(const radiance_memory *memory, uint32_t name,
                                  int32_t position[3]) {
    const leaf_place place = memory->places[name >> 3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = place.least[axis] + (int32_t)((name >> axis & 1) << place.shift);
}

/* The table's slot for the corner, which it takes if no other leaf has yet. A slot holds a name
 * plus 1. */
VLP_FUNCTION uint32_t corner_slot(const radiance_constants *constants,
                                  const radiance_memory *memory, uint32_t name) {
    int32_t own[3], other[3];
    corner_position(memory, name, own);
    for (uint32_t slot =
             scramble(scramble(scramble((uint32_t)own[0]) + (uint32_t)own[1]) + (uint32_t)own[2]);
         ; slot++) {
        slot &= constants->table_mask;
        const uint32_t held = vlp_atomic_replace(memory->table + slot, 0, name + 1);
        if (!held)
            return slot;
        corner_position(memory, held - 1, other);
        if (own[0] == other[0] && own[1] == other[1] && own[2] == other[2])
            return slot;
    }
}

/* This and the next two run over the leaves. Until the last, `corners` holds slots and then names.
 */
VLP_FUNCTION void radiance_claim_corners(const radiance_constants *constants,
                                         const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint32_t name = 8 * (uint32_t)x + corner, slot = corner_slot(constants, memory, name);
        vlp_atomic_min(memory->table + slot, name + 1);
        memory->corners[x].of[corner] = slot;
    }
}

VLP_FUNCTION void radiance_find_owners(const radiance_constants *constants,
                                       const radiance_memory *memory, int x, int y, int z) {
    (void)constants, (void)y, (void)z;
    uint32_t owned = 0;
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint32_t name = memory->table[memory->corners[x].of[corner]] - 1;
        memory->corners[x].of[corner] = name;
        owned |= (uint32_t)(name >> 3 == (uint32_t)x) << corner;
    }
    memory->owned[x] = (uint8_t)owned;
}

/* No ray will shape a floor that no picture shows, so it starts with a sharp face. */
VLP_FUNCTION float floor_log_depth(const radiance_constants *constants,
                                   const radiance_memory *memory, uint32_t name,
                                   scene_plane plane) {
    int32_t at[3];
    corner_position(memory, name, at);
    const vlp_vec place =
        vlp_vec_advance(constants->least, vlp_vec_of((float)at[0], (float)at[1], (float)at[2]),
                        1 / constants->units);
    const float edge = (float)(1 << memory->places[name >> 3].shift) / constants->units;
    return vlp_clampf(1 + 4 * height_over(plane, place) / edge, -8, 4);
}

VLP_FUNCTION corner_value first_value(const radiance_constants *constants,
                                      const radiance_memory *memory, uint32_t name,
                                      float log_edge) {
    const leaf_evidence evidence = memory->evidence[name >> 3];
    const float depth = holds_surface(evidence) || holds_guess(evidence) ? SURFACE_DEPTH
                        : evidence.clear >= 2                            ? FREE_DEPTH
                                                                         : UNKNOWN_DEPTH;
    const float log_depth = evidence.floor ? floor_log_depth(constants, memory, name,
                                                             memory->planes[evidence.floor - 1])
                                           : vlp_log(depth);
    const corner_value value = {{evidence.colour.x, evidence.colour.y, evidence.colour.z},
                                log_depth - log_edge};
    return value;
}

VLP_FUNCTION corner_value inherited_value(const radiance_memory *memory, uint32_t source,
                                          uint32_t corner) {
    float place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = source & WHOLE_LEAF
                          ? (float)(corner >> axis & 1)
                          : 0.5F * (float)((corner >> axis & 1) + (source >> axis & 1));
    corner_value sum = {{0, 0, 0}, 0};
    for (int other = 0; other < 8; other++) {
        const float weight = vlp_corner_weight(place, other);
        const corner_value value = memory->old_values[memory->old_corners[source >> 4].of[other]];
        for (int channel = 0; channel < 3; channel++)
            sum.colour[channel] += weight * value.colour[channel];
        sum.log_density += weight * value.log_density;
    }
    return sum;
}

VLP_FUNCTION void radiance_inherit(const radiance_constants *constants,
                                   const radiance_memory *memory, int x, int y, int z) {
    (void)constants, (void)y, (void)z;
    const uint32_t source = memory->sources[x];
    const bool is_first = (source & 15) == FROM_EVIDENCE;
    const corner_state state = {0, 0, (float)memory->places[x].shift * 0.69314718F, 0};
    for (uint32_t corner = 0; corner < 8; corner++) {
        const uint32_t name = memory->corners[x].of[corner], owner = name >> 3;
        const uint32_t number =
            memory->first_corners[owner] +
            (uint32_t)vlp_popcount(memory->owned[owner] & ((1U << (name & 7)) - 1));
        memory->corners[x].of[corner] = number;
        if (owner != (uint32_t)x)
            continue;
        memory->values[number] = is_first ? first_value(constants, memory, name, state.log_edge)
                                          : inherited_value(memory, source, corner);
        memory->states[number] = state;
    }
    for (int slope = 0; slope < VLP_SLOPE_CHANNELS; slope++)
        memory->slopes[x].of[slope] = is_first ? 0 : memory->old_slopes[source >> 4].of[slope];
    memory->slopes[x].square = 0;
}

VLP_FUNCTION uint32_t rounded_byte(float value) {
    return (uint32_t)(vlp_clampf(value, 0, 255) + 0.5F);
}

/* Over the leaves, at the end. */
VLP_FUNCTION void radiance_record(const radiance_constants *constants,
                                  const radiance_memory *memory, int x, int y, int z) {
    (void)constants, (void)y, (void)z;
    const float log_edge = (float)memory->places[x].shift * 0.69314718F;
    for (int corner = 0; corner < 8; corner++) {
        const corner_value value = memory->values[memory->corners[x].of[corner]];
        uint32_t packed = rounded_byte(VLP_DENSITY_CODE_OF_1 +
                                       VLP_DENSITY_CODES_AN_E * (value.log_density + log_edge))
                          << 24;
        for (int channel = 0; channel < 3; channel++)
            packed |= rounded_byte(255 * value.colour[channel]) << 8 * channel;
        memory->records[x].corners.of[corner] = packed;
    }
    for (int slope = 0; slope < VLP_SLOPE_CHANNELS; slope++)
        memory->records[x].slopes[slope] =
            (uint8_t)(rounded_byte(128 + VLP_SLOPE_STEPS * memory->slopes[x].of[slope]) ^ 128);
}
