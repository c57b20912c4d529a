/* Compares the shapes of the two visits along the rays of the later views.
 *
 * Either scene may be wrong, so a difference of ranges is only a proposal. It counts if the
 * photographs of one visit agree on the nearer surface, and those of the other do not. */
#pragma once

#include "patches.h"
#include "tolerance.h"

#define SHAPE_KERNELS(X)                                                                           \
    X(shape_constrain)                                                                             \
    X(shape_scale) X(shape_doubt) X(shape_discount) X(shape_judge) X(shape_revise)

/* The correlation that the best of a few unrelated patches reaches. */
#define CHANCE_MATCH 0.3F
/* The photographs are not asked about less evidence than this. */
#define WORTH_DOUBT 0.3F
/* What photographs of a surface that is rightly placed differ by. */
#define USUAL_DISCORD 0.2F
/* Where they agree, the evidence is worth so much more than where they were not asked. */
#define TRUSTED_ODDS 1.3F
/* Doubts are pooled over so many elements each way, with so many more that have none. */
enum { DOUBT_REACH = 3, FEW_DOUBTS = 2 };
/* Verdicts are pooled over so many elements each way, with so many more that say nothing. */
enum { VERDICT_REACH = 6, FEW_VERDICTS = 10 };

VLP_FUNCTION float scale_odds(float chance, float factor) {
    return factor * chance / (1 + (factor - 1) * chance);
}

/* The best correlations at a patch: within each visit, and between them. */
typedef struct testimony {
    float later, earlier, between;
} testimony;

VLP_FUNCTION testimony hear_photographs(const shape_memory *memory, const device_view *view,
                                        int index, const vlp_vec corners[3]) {
    testimony heard = {NO_MATCH, NO_MATCH, NO_MATCH};
    float own[PATCH_PIXELS];
    witnesses called;
    if (!sample_patch(view, memory->colours, corners, own))
        return heard;
    call_witnesses(memory, index, true, corners, &called);
    heard.later = best_match(own, &called, 0);
    call_witnesses(memory, index, false, corners, &called);
    heard.between = best_match(own, &called, 0);
    heard.earlier = best_match(called.patches[0], &called, 1);
    return heard;
}

/* Sets the verdict to how far the two most similar earlier photographs differ on the earlier
 * surface: 0 if they agree or are plain, and 1 if they are unrelated. */
VLP_FUNCTION void shape_doubt(const shape_constants *frame, const shape_memory *memory, int x,
                              int y, int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 1, x, y))
        return;
    const uint32_t pixel = view_index(&view, 0, 2 * x, 2 * y);
    VLP_GLOBAL float *verdict = &memory->verdicts[view_index(&view, 1, x, y)];
    *verdict = VLP_UNKNOWN;
    if (!(memory->evidence[pixel] > WORTH_DOUBT) || memory->predictions[pixel].colour == GUESSED ||
        memory->earlier_neighbours[z].count < 2)
        return;
    vlp_vec corners[3];
    surface_corners(memory, &view, 2 * x, 2 * y, false, corners);
    witnesses called;
    call_witnesses(memory, z, false, corners, &called);
    float least = 1;
    for (int second = 1; second < called.count; second++)
        for (int first = 0; first < second; first++)
            least = vlp_minf(least, patch_discord(called.patches[first], called.patches[second]));
    *verdict = least;
}

/* Where the earlier photographs do not agree with one another, the scene is wrong or the surface
 * shines, and it means little that a later one differs too. */
VLP_FUNCTION void shape_discount(const shape_constants *frame, const shape_memory *memory, int x,
                                 int y, int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    VLP_GLOBAL float *evidence = &memory->evidence[view_index(&view, 0, x, y)];
    if (!(*evidence > WORTH_DOUBT / 2))
        return;
    float sum = 0, count = FEW_DOUBTS;
    for (int row = y / 2 - DOUBT_REACH; row <= y / 2 + DOUBT_REACH; row++)
        for (int column = x / 2 - DOUBT_REACH; column <= x / 2 + DOUBT_REACH; column++) {
            const float discord = view_holds(&view, 1, column, row)
                                      ? memory->verdicts[view_index(&view, 1, column, row)]
                                      : VLP_UNKNOWN;
            sum += vlp_is_unknown(discord) ? 0 : discord;
            count += vlp_is_unknown(discord) ? 0 : 1;
        }
    if (count > FEW_DOUBTS)
        *evidence = scale_odds(*evidence,
                               TRUSTED_ODDS / (1 + 12 * vlp_maxf(sum / count - USUAL_DISCORD, 0)));
}

/* How well earlier photographs show the later surface behind the earlier one: all of them, or one
 * that the earlier surface should have kept from it. */
VLP_FUNCTION float seen_through(const shape_memory *memory, int view, const vlp_vec corners[3]) {
    float own[PATCH_PIXELS], patch[PATCH_PIXELS], at[2], worst = 1, through = 0;
    device_view other = memory->views[view];
    if (!sample_patch(&other, memory->colours, corners, own))
        return 0;
    const VLP_GLOBAL neighbour_list *chosen = &memory->earlier_neighbours[view];
    int asked = 0;
    for (int index = 0; index < chosen->count && asked < WITNESSES; index++) {
        other = memory->earlier_views[chosen->views[index]];
        if (!sample_patch(&other, memory->earlier_colours, corners, patch))
            continue;
        const float match = patch_match(own, patch);
        worst = vlp_minf(worst, match);
        if (!view_shows(&other, memory->earlier_predictions, EARLIER_LEVEL, corners[0], at))
            through = vlp_maxf(through, match);
        asked++;
    }
    return asked > 1 ? vlp_maxf(worst, through) : through;
}

/* A later surface before the sky, or before a hole in the earlier scene, is a proposal too. */
VLP_FUNCTION float rise_at(const shape_memory *memory, const device_view *view, int x, int y) {
    const uint32_t pixel = view_index(view, 0, x, y);
    const float rise = shape_rise(memory->predictions[pixel], memory->shapes[pixel]);
    return vlp_is_unknown(rise) && memory->shapes[pixel].range > 0 ? 2 * SIGNIFICANT_RISE : rise;
}

/* Asks the photographs about every second pixel at which the scenes differ. */
VLP_FUNCTION void shape_judge(const shape_constants *frame, const shape_memory *memory, int x,
                              int y, int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 1, x, y))
        return;
    VLP_GLOBAL float *verdict = &memory->verdicts[view_index(&view, 1, x, y)];
    const float rise = rise_at(memory, &view, 2 * x, 2 * y);
    *verdict = 0;
    if (!(vlp_abs(rise) > SIGNIFICANT_RISE))
        return;
    vlp_vec patch[3];
    surface_corners(memory, &view, 2 * x, 2 * y, rise > 0, patch);
    const testimony heard = hear_photographs(memory, &view, z, patch);
    const float present = rise > 0 ? heard.later : heard.earlier,
                absent = rise > 0 ? heard.earlier : heard.later;
    float same = heard.between;
    if (rise < 0) {
        surface_corners(memory, &view, 2 * x, 2 * y, true, patch);
        same = vlp_maxf(same, seen_through(memory, z, patch));
    }
    if (absent > NO_MATCH)
        *verdict =
            vlp_clampf(0.2F + 2 * (present - vlp_maxf(vlp_maxf(absent, same), CHANCE_MATCH)), 0, 1);
    /* Colours were compared on a borrowed range, which is of no use unless it is right. */
    const bool is_borrowed =
        memory->predictions[view_index(&view, 0, 2 * x, 2 * y)].colour == GUESSED;
    *verdict -= vlp_clampf(vlp_maxf(same - 0.5F, is_borrowed ? 0.6F - present : 0) / 0.35F, 0, 1);
}

/* A patch at an outline proves little, so each pixel takes the verdicts of the surface about it. */
VLP_FUNCTION void shape_revise(const shape_constants *frame, const shape_memory *memory, int x,
                               int y, int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    const uint32_t pixel = view_index(&view, 0, x, y);
    const float rise = rise_at(memory, &view, x, y), evidence = memory->evidence[pixel];
    if (!(vlp_abs(rise) > SIGNIFICANT_RISE) || vlp_is_unknown(evidence))
        return;
    const float range = range_in(memory, pixel, rise > 0);
    float sum = 0, count = FEW_VERDICTS;
    for (int row = y / 2 - VERDICT_REACH; row <= y / 2 + VERDICT_REACH; row++)
        for (int column = x / 2 - VERDICT_REACH; column <= x / 2 + VERDICT_REACH; column++) {
            if (!view_holds(&view, 1, column, row))
                continue;
            const float other = rise_at(memory, &view, 2 * column, 2 * row);
            const float apart =
                range_in(memory, view_index(&view, 0, 2 * column, 2 * row), rise > 0) - range;
            if ((rise > 0 ? other : -other) > SIGNIFICANT_RISE &&
                vlp_abs(apart) < 4 * VERDICT_REACH * range / view.optics.fx) {
                sum += memory->verdicts[view_index(&view, 1, column, row)];
                count += 1;
            }
        }
    const float verdict = vlp_clampf(1.5F * sum / count, -1, 1);
    if (verdict > (evidence > 0.7F ? 0.1F : 0.4F))
        memory->tones[pixel].seen |= NEW_SHAPE;
    const float clearness = vlp_minf(vlp_abs(rise) / SIGNIFICANT_RISE - 0.5F, 1);
    memory->evidence[pixel] =
        evidence + verdict * (verdict < 0 ? evidence : clearness * (1 - evidence));
}

SHAPE_KERNELS(VLP_KERNEL_DECLARE)
