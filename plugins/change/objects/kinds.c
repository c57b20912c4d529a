#include "kinds.h"

#include "../state/pixel_result.h"

static const double CLEAR_LEAN = 0.25, LEAST_ALIKE = 0.6;
/* Of the pixels, those whose shapes must be known; and of those, the excess that came or went. */
static const double LEAST_SHAPED = 0.4, CLEAR_SHIFT = 0.25, WHOLE_SHIFT = 0.6;
/* The correlation at which a pattern has stayed. */
static const double SAME_PATTERN = 0.6;
/* The cosine between two changes of colour that are alike. */
static const float SAME_SHIFT = 0.85F;
/* What light and flaws make of the excess at most, and what a clear outline adds to it. */
static const double INNOCENT_EXCESS = 0.4, OUTLINE_WORTH = 0.1;

static bool is_alike(const region_features *sums) {
    return sums->alike >= LEAST_ALIKE * sums->pixels;
}

static void products_add(step_products *to, step_products more) {
    to->seen += more.seen;
    to->expected += more.expected;
    to->shared += more.shared;
}

void features_add(region_features *to, const region_features *more) {
    to->pixels += more->pixels;
    to->excess += more->excess;
    to->on_surface += more->on_surface;
    to->in_front += more->in_front;
    to->voters += more->voters;
    to->alike += more->alike;
    to->alike_anywhere += more->alike_anywhere;
    to->rim += more->rim;
    to->seen_outline += more->seen_outline;
    to->expected_outline += more->expected_outline;
    to->rim_step += more->rim_step;
    to->shaped += more->shaped;
    to->risen += more->risen;
    to->sunk += more->sunk;
    to->deviation += more->deviation;
    products_add(&to->pattern, more->pattern);
    products_add(&to->layout, more->layout);
    to->seen = vlp_vec_add(to->seen, more->seen);
    to->expected = vlp_vec_add(to->expected, more->expected);
}

static bool knows_shape(const region_features *sums) {
    return sums->shaped > LEAST_SHAPED * sums->pixels;
}

bool has_changed_shape(const region_features *sums) {
    return knows_shape(sums) && fabs(sums->risen - sums->sunk) > CLEAR_SHIFT * sums->shaped;
}

bool shows_whole_shape(const region_features *sums) {
    return fabs(sums->risen - sums->sunk) > WHOLE_SHIFT * sums->pixels;
}

change_kind classify_change(const region_features *sums) {
    if (has_changed_shape(sums))
        return sums->risen > sums->sunk ? ADDED : REMOVED;
    if (sums->pattern.shared > SAME_PATTERN * sqrt(sums->pattern.seen * sums->pattern.expected) &&
        is_alike(sums))
        return RECOLOURED;
    const double newness = (sums->seen_outline - sums->expected_outline) /
                           (sums->seen_outline + sums->expected_outline + 1e-9);
    const double lift = (sums->in_front - sums->on_surface) / sums->pixels;
    const double lean = newness + 1.5 * fmax(lift, 0);
    if (fabs(lean) < CLEAR_LEAN && is_alike(sums))
        return RECOLOURED;
    return lean > 0 ? ADDED : REMOVED;
}

/* A stain or a sticker is added too, but lies on the surface. */
change_place place_of_change(const region_features *sums) {
    if (classify_change(sums) != ADDED)
        return ON_EARLIER_SURFACE;
    if (shows_whole_shape(sums))
        return ON_LATER_SURFACE;
    return has_changed_shape(sums) || sums->in_front > sums->on_surface || !is_alike(sums)
               ? WHERE_VIEWS_AGREE
               : ON_EARLIER_SURFACE;
}

bool have_like_shifts(const region_features *a, const region_features *b) {
    return vlp_vec_dot(vlp_vec_unit(tone_difference(a->seen, a->expected)),
                       vlp_vec_unit(tone_difference(b->seen, b->expected))) > SAME_SHIFT;
}

bool are_like_changes(const region_features *a, const region_features *b) {
    if (has_changed_shape(a) && has_changed_shape(b))
        return (a->risen > a->sunk) == (b->risen > b->sunk);
    return have_like_shifts(a, b);
}

static float ratio(double part, double whole) {
    return (float)(part / (whole + 1e-9));
}

double innocent_excess(const region_features *sums) {
    /* Light and gloss leave all outlines where they were, and fade out or change no hue. */
    const step_products *layout = &sums->layout;
    const float light =
        ramp(ratio(2 * layout->shared, layout->seen + layout->expected), 0.38F, 0.52F) *
        ramp(ratio(sums->rim_step, sums->rim), 0.65F, 0.35F);
    /* Where the scene is wrong, the views mark different things, and so disagree in colour. */
    const float flaw = ramp(ratio(sums->alike_anywhere, sums->pixels), 0.65F, 0.45F);
    /* Neither puts an outline on a plain ground, or takes one from it. */
    const float one_sided = ramp(ratio(fabs(sums->seen_outline - sums->expected_outline),
                                       fmax(sums->seen_outline, sums->expected_outline)),
                                 0.7F, 0.9F);
    return INNOCENT_EXCESS * (light + flaw) - OUTLINE_WORTH * one_sided;
}
