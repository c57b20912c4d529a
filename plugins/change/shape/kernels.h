/* Compares the shapes of the two visits along the rays of the later views.
 *
 * Either scene may be wrong, so a difference of ranges is only a proposal. It counts if the
 * photographs of one visit agree on the nearer surface, and those of the other do not. */
#pragma once

#include "../state/pixel_result.h"

#define SHAPE_BUFFERS(X)                                                                           \
    X(const device_view, views)                                                                    \
    X(const uint32_t, colours)                                                                     \
    X(const neighbour_list, later_neighbours)                                                      \
    X(const neighbour_list, earlier_neighbours)                                                    \
    X(const device_view, earlier_views)                                                            \
    X(const uint32_t, earlier_colours)                                                             \
    X(const prediction, earlier_predictions)                                                       \
    X(const prediction, predictions)                                                               \
    X(const prediction, later_predictions)                                                         \
    X(later_shape, shapes)                                                                         \
    X(float, verdicts) /* of level 1: from -1 for a flaw of a scene to 1 for a change */           \
    X(tone_pair, tones)                                                                            \
    X(float, evidence)

#define SHAPE_KERNELS(X)                                                                           \
    X(shape_constrain)                                                                             \
    X(shape_scale) X(shape_doubt) X(shape_discount) X(shape_judge) X(shape_revise)

typedef struct shape_constants {
    float noise; /* in pixels: what the scenes' differences amount to where nothing has changed */
} shape_constants;

typedef struct shape_memory {
    SHAPE_BUFFERS(VLP_BUFFER_FIELD)
} shape_memory;

enum { PATCH_SIDE = 7, PATCH_PIXELS = PATCH_SIDE * PATCH_SIDE, WITNESSES = 4 };
/* The variance of lightness that noise alone would give a patch. */
#define PATCH_NOISE 1e-4F
/* The correlation that the best of a few unrelated patches reaches. */
#define CHANCE_MATCH 0.3F
/* Less evidence than this is left as it is. */
#define WORTH_DOUBT 0.3F
/* What photographs of a surface that is rightly placed differ by. */
#define USUAL_DISCORD 0.2F
/* Where they agree, the evidence is worth so much more than where they were not asked. */
#define TRUSTED_ODDS 1.3F
enum { DOUBT_REACH = 4 };
/* Verdicts are pooled over so many elements each way, with so many more that say nothing. */
enum { VERDICT_REACH = 6, FEW_VERDICTS = 3 };

/* The symmetric matrix of how well cameras fix a point, by its rows. */
typedef struct information {
    vlp_vec x, y, z;
} information;

/* A camera fixes a point across its ray, to the width of a pixel. */
VLP_FUNCTION information add_camera(information sum, const device_view *view, vlp_vec point,
                                    float pixel_width) {
    const vlp_vec offset = view_offset(view, point), ray = vlp_vec_unit(offset);
    float at[2];
    if (!view_project(view, offset, at))
        return sum;
    const float sharpness = pixel_width * view->optics.fx / vlp_vec_length(offset),
                weight = sharpness * sharpness;
    const information more = {
        vlp_vec_advance(sum.x, vlp_vec_advance(vlp_vec_of(1, 0, 0), ray, -ray.x), weight),
        vlp_vec_advance(sum.y, vlp_vec_advance(vlp_vec_of(0, 1, 0), ray, -ray.y), weight),
        vlp_vec_advance(sum.z, vlp_vec_advance(vlp_vec_of(0, 0, 1), ray, -ray.z), weight)};
    return more;
}

/* The variance along a direction, in squares of `pixel_width`, if each camera errs by a pixel. */
VLP_FUNCTION float variance_along(information sum, const VLP_GLOBAL device_view *views,
                                  const VLP_GLOBAL neighbour_list *chosen, vlp_vec point,
                                  vlp_vec along, float pixel_width) {
    for (int index = 0; index < chosen->count; index++) {
        const device_view other = views[chosen->views[index]];
        sum = add_camera(sum, &other, point, pixel_width);
    }
    const vlp_vec first = vlp_vec_cross(sum.y, sum.z);
    const vlp_vec solved =
        vlp_vec_of(vlp_vec_dot(first, along), vlp_vec_dot(vlp_vec_cross(sum.z, sum.x), along),
                   vlp_vec_dot(vlp_vec_cross(sum.x, sum.y), along));
    return vlp_maxf(vlp_vec_dot(solved, along), 0) / vlp_maxf(vlp_vec_dot(first, sum.x), 1e-12F);
}

/* Sets each deviation to what an error of a pixel in all photographs would give. */
VLP_FUNCTION void shape_constrain(const shape_constants *frame, const shape_memory *memory, int x,
                                  int y, int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    const uint32_t pixel = view_index(&view, 0, x, y);
    later_shape found = {memory->later_predictions[pixel].range, 0};
    if (found.range > 0) {
        const vlp_vec along = view_direction(&view, 0, x, y);
        const vlp_vec point = vlp_vec_advance(view_centre(&view), along, found.range);
        const float width = found.range / view.optics.fx;
        const information vague = {{1e-3F, 0, 0}, {0, 1e-3F, 0}, {0, 0, 1e-3F}};
        const float later = variance_along(add_camera(vague, &view, point, width), memory->views,
                                           &memory->later_neighbours[z], point, along, width);
        const float earlier =
            memory->earlier_neighbours[z].count > 1
                ? variance_along(vague, memory->earlier_views, &memory->earlier_neighbours[z],
                                 point, along, width)
                : later;
        found.deviation = width * vlp_sqrt(1 + later + earlier);
    }
    memory->shapes[pixel] = found;
}

VLP_FUNCTION void shape_scale(const shape_constants *frame, const shape_memory *memory, int x,
                              int y, int z) {
    const device_view view = memory->views[z];
    if (view_holds(&view, 0, x, y))
        memory->shapes[view_index(&view, 0, x, y)].deviation *= frame->noise;
}

/* The lightness that a view sees at a patch's points, with a mean of 0 and a length of up to 1.
 * False if it does not show them. */
VLP_FUNCTION bool sample_patch(const device_view *view, const VLP_GLOBAL uint32_t *colours,
                               const vlp_vec frame[3], float patch[PATCH_PIXELS]) {
    float at[3][2], mean = 0, squares = PATCH_NOISE * PATCH_PIXELS;
    for (int corner = 0; corner < 3; corner++)
        if (!view_project(view, view_offset(view, frame[corner]), at[corner]))
            return false;
    for (int index = 0; index < PATCH_PIXELS; index++) {
        const int column = index % PATCH_SIDE - PATCH_SIDE / 2,
                  row = index / PATCH_SIDE - PATCH_SIDE / 2;
        const vlp_vec rgb = colour_at(
            colours, view,
            at[0][0] + (float)column * (at[1][0] - at[0][0]) + (float)row * (at[2][0] - at[0][0]),
            at[0][1] + (float)column * (at[1][1] - at[0][1]) + (float)row * (at[2][1] - at[0][1]));
        patch[index] = vlp_grey_of(rgb.x, rgb.y, rgb.z);
        mean += patch[index] * (1.0F / PATCH_PIXELS);
    }
    for (int index = 0; index < PATCH_PIXELS; index++) {
        patch[index] = (patch[index] - mean) / (mean + TONE_FLOOR);
        squares += patch[index] * patch[index];
    }
    const float scale = 1 / vlp_sqrt(squares);
    for (int index = 0; index < PATCH_PIXELS; index++)
        patch[index] *= scale;
    return true;
}

VLP_FUNCTION float patch_match(const float a[PATCH_PIXELS], const float b[PATCH_PIXELS]) {
    float sum = 0;
    for (int index = 0; index < PATCH_PIXELS; index++)
        sum += a[index] * b[index];
    return sum;
}

VLP_FUNCTION float patch_discord(const float a[PATCH_PIXELS], const float b[PATCH_PIXELS]) {
    return (patch_match(a, a) + patch_match(b, b)) / 2 - patch_match(a, b);
}

VLP_FUNCTION float scale_odds(float chance, float factor) {
    return factor * chance / (1 + (factor - 1) * chance);
}

VLP_FUNCTION float nearer_range(const shape_memory *memory, uint32_t pixel, bool is_later) {
    return is_later ? memory->later_predictions[pixel].range : memory->predictions[pixel].range;
}

/* A pixel's point on one visit's surface, and those of the next pixels across and down. Each slope
 * is taken on the side where the surface goes on. */
VLP_FUNCTION void surface_frame(const shape_memory *memory, const device_view *view, int x, int y,
                                bool is_later, vlp_vec frame[3]) {
    const float range = nearer_range(memory, view_index(view, 0, x, y), is_later);
    frame[0] = vlp_vec_advance(view_centre(view), view_direction(view, 0, x, y), range);
    for (int axis = 0; axis < 2; axis++) {
        const float reach = (float)(PATCH_SIDE - 1) / 2;
        const float across = axis ? 0 : reach, down = axis ? reach : 0;
        const float forth =
            nearer_range(memory, view_index_at(view, 0, (float)x + across, (float)y + down),
                         is_later) -
            range;
        const float back =
            range - nearer_range(memory, view_index_at(view, 0, (float)x - across, (float)y - down),
                                 is_later);
        const float steepest = 5 * range / view->optics.fx;
        const float slope = (vlp_abs(forth) < vlp_abs(back) ? forth : back) / reach;
        frame[1 + axis] =
            vlp_vec_advance(view_centre(view), view_direction(view, 0, x + 1 - axis, y + axis),
                            range + vlp_clampf(slope, -steepest, steepest));
    }
}

/* The best correlations at a patch: within each visit, and between them. Each is under -1 if
 * there are not two photographs to compare. */
typedef struct testimony {
    float later, earlier, between;
} testimony;

VLP_FUNCTION testimony hear_photographs(const shape_memory *memory, int view,
                                        const vlp_vec frame[3]) {
    testimony heard = {-2, -2, -2};
    float own[PATCH_PIXELS], first[PATCH_PIXELS], patch[PATCH_PIXELS], at[2];
    device_view other = memory->views[view];
    if (!sample_patch(&other, memory->colours, frame, own))
        return heard;
    const VLP_GLOBAL neighbour_list *chosen = &memory->later_neighbours[view];
    for (int index = 0, asked = 1; index < chosen->count && asked < WITNESSES; index++) {
        other = memory->views[chosen->views[index]];
        if (!view_shows(&other, memory->later_predictions, 0, frame[0], at) ||
            !sample_patch(&other, memory->colours, frame, patch))
            continue;
        heard.later = vlp_maxf(heard.later, patch_match(own, patch));
        asked++;
    }
    chosen = &memory->earlier_neighbours[view];
    for (int index = 0, asked = 0; index < chosen->count && asked < WITNESSES; index++) {
        other = memory->earlier_views[chosen->views[index]];
        if (!view_shows(&other, memory->earlier_predictions, EARLIER_LEVEL, frame[0], at) ||
            !sample_patch(&other, memory->earlier_colours, frame, asked ? patch : first))
            continue;
        heard.between = vlp_maxf(heard.between, patch_match(own, asked ? patch : first));
        if (asked++)
            heard.earlier = vlp_maxf(heard.earlier, patch_match(first, patch));
    }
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
    if (!(memory->evidence[pixel] > WORTH_DOUBT) || memory->predictions[pixel].colour == GUESSED)
        return;
    vlp_vec corners[3];
    surface_frame(memory, &view, 2 * x, 2 * y, false, corners);
    float patches[WITNESSES][PATCH_PIXELS], at[2], least = 1;
    const VLP_GLOBAL neighbour_list *chosen = &memory->earlier_neighbours[z];
    int asked = 0;
    for (int index = 0; index < chosen->count && asked < WITNESSES; index++) {
        const device_view other = memory->earlier_views[chosen->views[index]];
        if (!view_shows(&other, memory->earlier_predictions, EARLIER_LEVEL, corners[0], at) ||
            !sample_patch(&other, memory->earlier_colours, corners, patches[asked]))
            continue;
        for (int former = 0; former < asked; former++)
            least = vlp_minf(least, patch_discord(patches[former], patches[asked]));
        asked++;
    }
    *verdict = chosen->count > 1 ? least : VLP_UNKNOWN;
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
    if (!(*evidence > WORTH_DOUBT))
        return;
    float sum = 0, count = 1;
    for (int row = y / 2 - DOUBT_REACH; row <= y / 2 + DOUBT_REACH; row += 2)
        for (int column = x / 2 - DOUBT_REACH; column <= x / 2 + DOUBT_REACH; column += 2) {
            const float discord = view_holds(&view, 1, column, row)
                                      ? memory->verdicts[view_index(&view, 1, column, row)]
                                      : VLP_UNKNOWN;
            sum += vlp_is_unknown(discord) ? 0 : discord;
            count += vlp_is_unknown(discord) ? 0 : 1;
        }
    if (count > 1)
        *evidence = scale_odds(*evidence,
                               TRUSTED_ODDS / (1 + 12 * vlp_maxf(sum / count - USUAL_DISCORD, 0)));
}

/* How well earlier photographs show the later surface behind the earlier one: all of them, or one
 * that the earlier surface should have kept from it. */
VLP_FUNCTION float seen_through(const shape_memory *memory, int view, const vlp_vec frame[3]) {
    float own[PATCH_PIXELS], patch[PATCH_PIXELS], at[2], worst = 1, through = 0;
    device_view other = memory->views[view];
    if (!sample_patch(&other, memory->colours, frame, own))
        return 0;
    const VLP_GLOBAL neighbour_list *chosen = &memory->earlier_neighbours[view];
    int asked = 0;
    for (int index = 0; index < chosen->count && asked < WITNESSES; index++) {
        other = memory->earlier_views[chosen->views[index]];
        if (!sample_patch(&other, memory->earlier_colours, frame, patch))
            continue;
        const float match = patch_match(own, patch);
        worst = vlp_minf(worst, match);
        if (!view_shows(&other, memory->earlier_predictions, EARLIER_LEVEL, frame[0], at))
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
    surface_frame(memory, &view, 2 * x, 2 * y, rise > 0, patch);
    const testimony heard = hear_photographs(memory, z, patch);
    const float present = rise > 0 ? heard.later : heard.earlier,
                absent = rise > 0 ? heard.earlier : heard.later;
    float same = heard.between;
    if (rise < 0) {
        surface_frame(memory, &view, 2 * x, 2 * y, true, patch);
        same = vlp_maxf(same, seen_through(memory, z, patch));
    }
    if (absent >= -1)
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
    const float range = nearer_range(memory, pixel, rise > 0);
    float sum = 0, count = FEW_VERDICTS;
    for (int row = y / 2 - VERDICT_REACH; row <= y / 2 + VERDICT_REACH; row += 2)
        for (int column = x / 2 - VERDICT_REACH; column <= x / 2 + VERDICT_REACH; column += 2) {
            if (!view_holds(&view, 1, column, row))
                continue;
            const float other = rise_at(memory, &view, 2 * column, 2 * row);
            const float apart =
                nearer_range(memory, view_index(&view, 0, 2 * column, 2 * row), rise > 0) - range;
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
