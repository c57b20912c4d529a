#include "kinds.h"

#include "../state/pixel_result.h"

static const double CLEAR_LEAN = 0.25, LEAST_ALIKE = 0.6;
/* Of the pixels, those whose shapes must be known; and of those, the excess that came or went. */
static const double LEAST_SHAPED = 0.4, CLEAR_SHIFT = 0.25, WHOLE_SHIFT = 0.6;
/* The correlation at which a pattern has stayed. */
static const double SAME_PATTERN = 0.5;

static bool is_alike(const region_features *sums) {
    return sums->alike >= LEAST_ALIKE * sums->pixels;
}

void features_add(region_features *to, const region_features *more) {
    to->pixels += more->pixels;
    to->excess += more->excess;
    to->on_surface += more->on_surface;
    to->in_front += more->in_front;
    to->voters += more->voters;
    to->alike += more->alike;
    to->seen_outline += more->seen_outline;
    to->expected_outline += more->expected_outline;
    to->shaped += more->shaped;
    to->risen += more->risen;
    to->sunk += more->sunk;
    to->rise += more->rise;
    to->seen_steps += more->seen_steps;
    to->expected_steps += more->expected_steps;
    to->shared_steps += more->shared_steps;
    to->deviation += more->deviation;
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
    if (sums->shared_steps > SAME_PATTERN * sqrt(sums->seen_steps * sums->expected_steps) &&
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
