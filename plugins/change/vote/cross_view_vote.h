/* Asks the other later views about a pixel that seems to have changed.
 *
 * What was removed or recoloured lies on the scene's surface, and what was added lies in front of
 * it. Either way there is a point on the ray at which the others see a change too. A reflection, a
 * passer-by or a flaw in the scene has none. */
#pragma once

#include "../state/lighting.h"

/* The memory of the stages that work on all later views at once. */
#define VOTE_BUFFERS(X)                                                                            \
    X(const device_view, views)                                                                    \
    X(const neighbour_list, later_neighbours)                                                      \
    X(const neighbour_list, earlier_neighbours) /* among the earlier views */                      \
    X(const device_view, earlier_views)                                                            \
    X(const prediction, earlier_predictions)                                                       \
    X(const uint32_t, earlier_colours)                                                             \
    X(const lighting, lights)                                                                      \
    X(const prediction, predictions)                                                               \
    X(const tone_pair, tones)                                                                      \
    X(const float, source)                                                                         \
    X(float, result)                                                                               \
    X(view_support, supports)                                                                      \
    X(float, expected) /* or NULL */

typedef struct vote_constants {
    int32_t step[2];             /* between the pixels that are smoothed together */
    int32_t view, width, shrink; /* of the outputs that are drawn */
} vote_constants;

typedef struct vote_memory {
    VOTE_BUFFERS(VLP_BUFFER_FIELD)
} vote_memory;

enum { VOTE_STEPS = 80 };

/* Less evidence than this is not worth a vote. */
#define LEAST_EVIDENCE 0.25F
/* The support that leaves a pixel's evidence as it is. More raises it a little. */
#define FULL_SUPPORT 0.7F
/* The share of its probability that a thing loses if the earlier photographs show it. */
#define MOST_EXCUSED 0.7F
/* Up to this probability a pixel is plainly unchanged, whatever space its ray has crossed. */
#define MOST_UNCHANGED 0.3F

/* Over the views that show a point: their number, their evidence of change, how alike their
 * colour is to the pixel's, and their evidence weighted by that. */
typedef struct vote_sums {
    float voters, changed, alike, changed_alike;
} vote_sums;

VLP_FUNCTION vote_sums vote_at_point(const vote_memory *memory, int view, vlp_vec point,
                                     vlp_vec tone) {
    vote_sums votes = {0, 0, 0, 0};
    const VLP_GLOBAL neighbour_list *later_neighbours = &memory->later_neighbours[view];
    for (int index = 0; index < later_neighbours->count; index++) {
        const device_view other = memory->views[later_neighbours->views[index]];
        float at[2];
        if (!view_shows(&other, memory->predictions, 0, point, at))
            continue;
        const uint32_t pixel = view_index_at(&other, 0, at[0], at[1]);
        const float evidence = memory->source[pixel];
        if (vlp_is_unknown(evidence))
            continue;
        const float alike =
            1 / (1 + 4 * tone_contrast(tone, tone_unpack(memory->tones[pixel].seen)));
        votes.voters += 1;
        votes.changed += evidence;
        votes.alike += alike;
        votes.changed_alike += evidence * (1 + alike) / 2;
    }
    return votes;
}

/* Whether an earlier photograph shows a point. A scene leaves the space before a plain wall
 * unobserved, though its photographs show it. */
VLP_FUNCTION bool was_photographed(const vote_memory *memory, int view, vlp_vec point) {
    const VLP_GLOBAL neighbour_list *earlier_neighbours = &memory->earlier_neighbours[view];
    for (int index = 0; index < earlier_neighbours->count; index++) {
        const device_view other = memory->earlier_views[earlier_neighbours->views[index]];
        float at[2];
        if (view_shows(&other, memory->earlier_predictions, EARLIER_LEVEL, point, at))
            return true;
    }
    return false;
}

/* The share of the earlier photographs whose colour at a point is much nearer to a pixel's than the
 * expected one is. */
VLP_FUNCTION float stood_there(const vote_memory *memory, int view, int x, int y, tone_pair pair,
                               vlp_vec point) {
    const VLP_GLOBAL neighbour_list *chosen = &memory->earlier_neighbours[view];
    const vlp_vec seen = tone_unpack(pair.seen);
    const float near_enough = 0.25F * tone_contrast(seen, tone_unpack(pair.expected)) + 1e-6F;
    float alike = 0, count = 0.5F;
    for (int index = 0; index < chosen->count; index++) {
        const device_view other = memory->earlier_views[chosen->views[index]];
        const VLP_GLOBAL lighting *light = &memory->lights[view * MOST_REFERENCES + 1 + index];
        float at[2];
        if (light->unfit ||
            !view_shows(&other, memory->earlier_predictions, EARLIER_LEVEL, point, at))
            continue;
        const uint32_t colour = memory->earlier_colours[view_index_at(&other, 0, at[0], at[1])];
        if (!pixel_is_opaque(colour))
            continue;
        const vlp_vec tone = lighting_apply(light, tone_of(pixel_colour(colour), light->in_colour),
                                            (float)x + 0.5F, (float)y + 0.5F);
        const float apart = tone_contrast(seen, tone) / near_enough;
        alike += 1 / (1 + apart * apart);
        count += 1;
    }
    return alike / count;
}

VLP_FUNCTION view_support vote_along_ray(const vote_memory *memory, int view, vlp_vec from,
                                         vlp_vec direction, vlp_vec tone, view_support alone) {
    const vote_sums on =
        vote_at_point(memory, view, vlp_vec_advance(from, direction, alone.range), tone);
    view_support found = {
        (on.changed + 0.3F * alone.on_surface) / (on.voters + 0.3F), 0,           on.voters,
        (on.alike + 0.1F * alone.alike) / (on.voters + 0.1F),        alone.range, 0};
    for (int step = 1; step <= VOTE_STEPS; step++) {
        /* The steps are shortest near the surface, where most things stand, and it wins a tie. */
        const float part = (float)step / VOTE_STEPS,
                    range = alone.range * (1 - part * (0.1F + 0.75F * part * part));
        const vote_sums before =
            vote_at_point(memory, view, vlp_vec_advance(from, direction, range), tone);
        const float score = (1.1F - 0.1F * part) * before.changed_alike / (before.voters + 0.5F);
        if (score > found.in_front) {
            found.in_front = score;
            found.range = range;
            found.alike_in_front = before.alike / before.voters;
        }
    }
    return found;
}

VLP_FUNCTION void vote_across_views(const vote_constants *frame, const vote_memory *memory, int x,
                                    int y, int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    const uint32_t pixel = view_index(&view, 0, x, y);
    const float evidence = memory->source[pixel];
    const prediction ahead = memory->predictions[pixel];
    const vlp_vec from = view_centre(&view), direction = view_direction(&view, 0, x, y);
    /* Where no other view can tell, only very strong evidence stands. */
    view_support found = {
        FULL_SUPPORT * evidence * evidence * evidence, 0, 0, 0.7F, ahead.range, 0};
    float old = 0;
    if (evidence > LEAST_EVIDENCE) {
        const tone_pair pair = memory->tones[pixel];
        found = vote_along_ray(memory, z, from, direction, tone_unpack(pair.seen), found);
        /* A thing that the scene lacks seems added, but the earlier photographs show it. */
        const vlp_vec place = vlp_vec_advance(from, direction, found.range);
        old = ramp(found.in_front - found.on_surface, -0.15F, 0) *
              ramp(stood_there(memory, z, x, y, pair, place), 0.25F, 0.6F);
    }
    memory->supports[pixel] = found;
    const float support = vlp_minf(vlp_maxf(found.on_surface, found.in_front) / FULL_SUPPORT, 1.2F);
    const float chance = (1 - MOST_EXCUSED * old) * vlp_minf(evidence * support, 1);
    /* A surface itself has unobserved cells, so it is judged by the space just before it. */
    const float range = found.in_front > found.on_surface ? found.range : 0.98F * ahead.range;
    const bool unseen = chance > MOST_UNCHANGED && range < ahead.clear_from &&
                        !was_photographed(memory, z, vlp_vec_advance(from, direction, range));
    memory->result[pixel] = unseen || vlp_is_unknown(evidence) ? VLP_UNKNOWN : chance;
}
