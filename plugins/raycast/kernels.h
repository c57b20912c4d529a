/* The kernels of `render`. */
#pragma once

#include "learned.h"

#include <voxloupe/kernel/atomic.h>
#include <voxloupe/kernel/module.h>
#include <voxloupe/kernel/optics.h>
#include <voxloupe/kernel/photograph.h>
#include <voxloupe/kernel/vector.h>

enum { RAYCAST_NO_BLOCK = -1, RAYCAST_STRIP = 32 };

/* In the order of the parameter's choices. */
enum { RAYCAST_COLOUR, RAYCAST_OCCUPANCY, RAYCAST_LEVEL };

/* A ray that waits for a block to be loaded. */
typedef struct raycast_waiting {
    raycast_sums sums;
    float from;
    int32_t block;
} raycast_waiting;

/* Sums of squared error, and counts of pixels. */
typedef struct raycast_errors {
    float whole, covered, pixels, covered_pixels;
} raycast_errors;

#define RAYCAST_BUFFERS(X)                                                                         \
    X(const vlp_grid, grids)                                                                       \
    X(const vlp_tree, trees)                                                                       \
    X(const raycast_cell, cells)                                                                   \
    X(const vlp_corners, corners) /* of a learned scene */                                         \
    X(const raycast_slopes, slopes)                                                                \
    X(const uint8_t, cube) /* the scene's own background */                                        \
    X(float, image)                                                                                \
    X(float, depth)      /* or NULL */                                                             \
    X(float, visibility) /* or NULL */                                                             \
    X(raycast_waiting, waiting)                                                                    \
    X(uint32_t, awaited) /* for each block, whether a ray waits for it */                          \
    X(const uint8_t, photograph)                                                                   \
    X(raycast_errors, errors)                                                                      \
    X(const uint8_t, clearances) /* as in clearance.h, octant by octant; or NULL */

#define RAYCAST_KERNELS(X)                                                                         \
    X(raycast_grey)                                                                                \
    X(raycast_grey_depth)                                                                          \
    X(raycast_colour)                                                                              \
    X(raycast_colour_depth)                                                                        \
    X(raycast_learned)                                                                             \
    X(raycast_learned_depth)                                                                       \
    X(raycast_general)                                                                             \
    X(raycast_advance)                                                                             \
    X(raycast_advance_general)                                                                     \
    X(raycast_compare)

typedef struct raycast_constants {
    vlp_optics optics;
    int32_t channels, grid_count;
    float background;
    float gain[3]; /* of the scene's red, green and blue */
    int32_t loaded_block;
    vlp_photograph format;
    uint32_t tree_count;
    int32_t mode, boxed, learned, has_guesses;
    float most_guessed; /* the share of a ray's stops that may be in guesses, for it to have a depth
                         */
    int32_t cube_side;  /* 0 where `background` is drawn */
    float least[3], most[3]; /* of the box, from the camera's centre */
} raycast_constants;

typedef struct raycast_memory {
    RAYCAST_BUFFERS(VLP_BUFFER_FIELD)
} raycast_memory;

/* Whether the frame needs the kernels of the general style. */
VLP_FUNCTION bool raycast_is_general(const raycast_constants *frame) {
    return frame->boxed || frame->mode != RAYCAST_COLOUR ||
           ((frame->cube_side || frame->has_guesses) && !frame->learned);
}

/* What a kernel draws. Where these are constants, they cost its inner loop nothing. */
typedef struct raycast_style {
    bool in_colour, with_depth, learned;
    bool general; /* it allows for a box, a mode, and any scene's guesses and background */
} raycast_style;

VLP_FUNCTION raycast_style raycast_style_of(const raycast_constants *frame,
                                            const raycast_memory *memory, bool general) {
    const raycast_style style = {frame->channels == 3, memory->depth != 0,
                                 general && frame->learned, general};
    return style;
}

VLP_FUNCTION raycast_depth raycast_depth_of(const raycast_constants *frame, raycast_style style) {
    return !style.with_depth                     ? RAYCAST_NO_DEPTH
           : style.learned                       ? RAYCAST_MEDIAN
           : style.general && frame->has_guesses ? RAYCAST_FREE_PATH
                                                 : RAYCAST_MEAN;
}

/* Gives the ray's next leaf, and leaps over empty trees by their clearances. A CPU leaps first. On
 * a GPU a leap is a step like any other, so that the rays of a group stay together. */
VLP_FUNCTION bool raycast_next(const raycast_constants *frame, const raycast_memory *memory,
                               vlp_walk *walk, vlp_segment *segment, raycast_style style) {
    const int octant = walk->mirrored[0] | walk->mirrored[1] << 1 | walk->mirrored[2] << 2;
    const size_t first = (size_t)octant * frame->tree_count;
    int cell[3];
#if defined(__CUDACC__) || defined(__OPENCL_VERSION__)
    if (!walk->inside)
        return false;
    const uint32_t tree = vlp_walk_tree(walk, cell);
    const int clearance =
        style.learned && memory->clearances ? memory->clearances[first + tree] : 0;
    vlp_walk_cross(walk, memory->trees[tree], cell, vlp_max(clearance - 1, 0), segment);
    return true;
#else
    (void)style;
    while (memory->clearances && walk->inside) {
        const int clearance = memory->clearances[first + vlp_walk_tree(walk, cell)];
        if (!clearance)
            break;
        int last[3];
        for (int axis = 0; axis < 3; axis++)
            last[axis] =
                (walk->position[axis] | (VLP_TREE_SIDE - 1)) + (clearance - 1) * VLP_TREE_SIDE;
        vlp_walk_leave(walk, last);
    }
    return vlp_walk_next(walk, memory->trees, segment);
#endif
}

VLP_FUNCTION void raycast_add_learned(const raycast_memory *memory, const vlp_ray *ray,
                                      const vlp_walk *walk, const vlp_segment *segment,
                                      raycast_cell cell, float cells_per_unit, raycast_sums *sums,
                                      raycast_style style) {
    const vlp_corners corners = memory->corners[segment->leaf.cell];
    const raycast_slopes slopes = memory->slopes[segment->leaf.cell];
    float place[3];
    vlp_segment_middle(walk, segment, place);
    const float edges = segment->length * cells_per_unit * (float)(1 << segment->leaf.depth) *
                        (1.0F / VLP_TREE_SIDE);
    const float density = vlp_density_of_code(raycast_interpolate(&corners, place, RAYCAST_CODE));
    const float thickness = density * edges;
    const float weight = raycast_absorb(sums, thickness, segment,
                                        style.with_depth ? RAYCAST_MEDIAN : RAYCAST_NO_DEPTH);
    sums->guessed += style.with_depth && cell.alpha < 0 ? weight : 0;
    for (int channel = 0; style.in_colour && channel < 3; channel++)
        sums->colour[channel] +=
            weight * raycast_learned_colour(&corners, slopes, place, ray->direction, channel);
    if (!style.in_colour)
        sums->colour[0] += weight * vlp_float_from_bits(cell.colour);
}

/* Takes a ray through the rest of a block. A general one goes no farther than `to`. */
VLP_FUNCTION void raycast_cross(const raycast_constants *frame, const raycast_memory *memory,
                                const vlp_ray *ray, vlp_walk *walk, float to, raycast_sums *sums,
                                raycast_style style) {
    const float cells_per_unit = memory->grids[walk->grid].cells_per_unit;
    const int mode = style.general ? frame->mode : RAYCAST_COLOUR;
    vlp_segment segment;
    while (sums->visibility > RAYCAST_OPAQUE &&
           raycast_next(frame, memory, walk, &segment, style) &&
           (!style.general || segment.start < to)) {
        raycast_cell cell = memory->cells[segment.leaf.cell];
        const int depth = segment.leaf.depth;
        if (mode == RAYCAST_OCCUPANCY)
            cell.colour = vlp_bits_of(vlp_stopping_chance(
                vlp_abs(cell.alpha) * (1 / cells_per_unit) * (float)(VLP_TREE_SIDE >> depth)));
        else if (mode == RAYCAST_LEVEL)
            cell.colour = vlp_bits_of((float)depth * (1.0F / VLP_TREE_DEPTH));
        if (style.general)
            segment.length = vlp_minf(segment.length, to - segment.start);
        if (!style.learned)
            raycast_add(sums, cell, &segment, style.in_colour, raycast_depth_of(frame, style));
        else if (cell.alpha != 0)
            raycast_add_learned(memory, ray, walk, &segment, cell, cells_per_unit, sums, style);
    }
}

VLP_FUNCTION float raycast_range(const raycast_constants *frame, raycast_sums sums,
                                 raycast_style style) {
    const float stopped = 1 - sums.visibility;
    if (sums.visibility > 0.5F || sums.guessed > frame->most_guessed * stopped)
        return VLP_UNKNOWN;
    return raycast_depth_of(frame, style) != RAYCAST_MEAN ? sums.distance : sums.distance / stopped;
}

/* A ray that is not `seen` lies outside the lens's image circle, and has no direction. */
VLP_FUNCTION void raycast_finish(const raycast_constants *frame, const raycast_memory *memory,
                                 size_t pixel, const vlp_ray *ray, bool seen, raycast_sums sums,
                                 raycast_style style) {
    const float most[3] = {RAYCAST_RED_MOST, RAYCAST_GREEN_MOST, RAYCAST_BLUE_MOST};
    float behind[3] = {frame->background, frame->background, frame->background};
    if ((style.learned || style.general) && frame->cube_side && seen)
        raycast_background(memory->cube, frame->cube_side, ray->direction, behind);
    const int channels = style.in_colour ? 3 : 1;
    for (int channel = 0; channel < channels; channel++) {
        const bool is_learned = style.learned && style.in_colour;
        const float rest = behind[channel] * sums.visibility;
        const float drawn =
            sums.colour[channel] / (style.in_colour && !is_learned ? most[channel] : 1);
        /* A grey that the user gave is not part of the scene, and keeps its value. */
        const float own = frame->cube_side ? 1 : vlp_maxf(1 - sums.visibility, 1e-6F);
        const float colour = vlp_clampf((drawn + (frame->cube_side ? rest : 0)) / own, 0, 1);
        const float gained = own * (vlp_exposed(colour, frame->gain[channel]) - colour);
        memory->image[(size_t)channels * pixel + (size_t)channel] =
            is_learned ? vlp_clampf(drawn + rest + gained, 0, 1) : drawn + rest + gained;
    }
    if (style.with_depth)
        memory->depth[pixel] = raycast_range(frame, sums, style) * ray->depth_scale;
    if (memory->visibility)
        memory->visibility[pixel] = sums.visibility;
}

VLP_FUNCTION size_t raycast_index(const raycast_constants *frame, int x, int y) {
    return (size_t)y * (size_t)frame->optics.width + (size_t)x;
}

/* Sets `span` to the distances between which a ray is drawn. */
VLP_FUNCTION void raycast_clip(const raycast_constants *frame, const vlp_ray *ray,
                               raycast_style style, float span[2]) {
    span[0] = 0;
    span[1] = 3e38F;
    for (int axis = 0; style.general && frame->boxed && axis < 3; axis++)
        vlp_slab_clip(frame->least[axis], frame->most[axis], 0,
                      vlp_finite_inverse(ray->direction[axis]), span);
}

VLP_FUNCTION void raycast_pixel(const raycast_constants *frame, const raycast_memory *memory, int x,
                                int y, raycast_style style) {
    vlp_ray ray;
    const bool seen = vlp_optics_aim(&frame->optics, (float)x + 0.5F, (float)y + 0.5F, &ray);
    raycast_sums sums = {.visibility = 1};
    vlp_walk walk;
    float span[2];
    raycast_clip(frame, &ray, style, span);
    walk.end = span[0];
    while (seen && sums.visibility > RAYCAST_OPAQUE &&
           vlp_walk_enter(&walk, &ray, walk.end, memory->grids, frame->grid_count) &&
           (!style.general || walk.at < span[1]))
        raycast_cross(frame, memory, &ray, &walk, span[1], &sums, style);
    raycast_finish(frame, memory, raycast_index(frame, x, y), &ray, seen, sums, style);
}

#define RAYCAST_VARIANT(name, in_colour, with_depth, learned)                                      \
    VLP_FUNCTION void name(const raycast_constants *frame, const raycast_memory *memory, int x,    \
                           int y, int z) {                                                         \
        (void)z;                                                                                   \
        const raycast_style style = {in_colour, with_depth, learned, false};                       \
        raycast_pixel(frame, memory, x, y, style);                                                 \
    }
RAYCAST_VARIANT(raycast_grey, false, false, false)
RAYCAST_VARIANT(raycast_grey_depth, false, true, false)
RAYCAST_VARIANT(raycast_colour, true, false, false)
RAYCAST_VARIANT(raycast_colour_depth, true, true, false)
RAYCAST_VARIANT(raycast_learned, true, false, true)
RAYCAST_VARIANT(raycast_learned_depth, true, true, true)

VLP_FUNCTION void raycast_general(const raycast_constants *frame, const raycast_memory *memory,
                                  int x, int y, int z) {
    (void)z;
    raycast_pixel(frame, memory, x, y, raycast_style_of(frame, memory, true));
}

/* Takes the rays that wait for the loaded block through it, and on to their next block or their
 * end. With RAYCAST_NO_BLOCK it starts them all. */
VLP_FUNCTION void raycast_resume(const raycast_constants *frame, const raycast_memory *memory,
                                 int x, int y, raycast_style style) {
    const size_t pixel = raycast_index(frame, x, y);
    raycast_waiting state = {{.visibility = 1}, 0, RAYCAST_NO_BLOCK};
    if (frame->loaded_block != RAYCAST_NO_BLOCK) {
        if (memory->waiting[pixel].block != frame->loaded_block)
            return;
        state = memory->waiting[pixel];
    }
    vlp_ray ray;
    const bool seen = vlp_optics_aim(&frame->optics, (float)x + 0.5F, (float)y + 0.5F, &ray);
    vlp_walk walk;
    float span[2];
    raycast_clip(frame, &ray, style, span);
    state.from = vlp_maxf(state.from, span[0]);
    while (seen && state.sums.visibility > RAYCAST_OPAQUE &&
           vlp_walk_enter(&walk, &ray, state.from, memory->grids, frame->grid_count) &&
           walk.at < span[1]) {
        if (walk.grid != frame->loaded_block) {
            state.block = walk.grid;
            memory->waiting[pixel] = state;
            vlp_atomic_or(&memory->awaited[walk.grid], 1);
            return;
        }
        raycast_cross(frame, memory, &ray, &walk, span[1], &state.sums, style);
        state.from = walk.end;
    }
    memory->waiting[pixel].block = RAYCAST_NO_BLOCK;
    raycast_finish(frame, memory, pixel, &ray, seen, state.sums, style);
}

VLP_FUNCTION void raycast_advance(const raycast_constants *frame, const raycast_memory *memory,
                                  int x, int y, int z) {
    (void)z;
    raycast_resume(frame, memory, x, y, raycast_style_of(frame, memory, false));
}

VLP_FUNCTION void raycast_advance_general(const raycast_constants *frame,
                                          const raycast_memory *memory, int x, int y, int z) {
    (void)z;
    raycast_resume(frame, memory, x, y, raycast_style_of(frame, memory, true));
}

/* Between image and photograph at a pixel: in colour if both have it, and else in grey. */
VLP_FUNCTION float raycast_squared_error(const raycast_constants *frame,
                                         const raycast_memory *memory, size_t pixel) {
    float error[3];
    for (int channel = 0; channel < 3; channel++)
        error[channel] = memory->image[frame->channels == 3 ? 3 * pixel + (size_t)channel : pixel] -
                         vlp_photograph_colour(frame->format, memory->photograph, pixel, channel);
    if (frame->channels == 3 && frame->format.channels >= 3)
        return (error[0] * error[0] + error[1] * error[1] + error[2] * error[2]) / 3;
    const float grey = vlp_grey_of(error[0], error[1], error[2]);
    return grey * grey;
}

/* Compares one column of a strip of RAYCAST_STRIP rows with the photograph, where that is known. */
VLP_FUNCTION void raycast_compare(const raycast_constants *frame, const raycast_memory *memory,
                                  int x, int strip, int z) {
    (void)z;
    raycast_errors sums = {0, 0, 0, 0};
    const int top = strip * RAYCAST_STRIP;
    for (int y = top; y < vlp_min(top + RAYCAST_STRIP, frame->optics.height); y++) {
        const size_t pixel = raycast_index(frame, x, y);
        const float error = raycast_squared_error(frame, memory, pixel);
        if (!(error < 1e30F) || !vlp_photograph_known(frame->format, memory->photograph, pixel))
            continue;
        sums.whole += error;
        sums.pixels += 1;
        if (memory->visibility[pixel] < 0.5F) {
            sums.covered += error;
            sums.covered_pixels += 1;
        }
    }
    memory->errors[raycast_index(frame, x, strip)] = sums;
}

RAYCAST_KERNELS(VLP_KERNEL_DECLARE)
