#include "groups.h"

/* Further partners add little to a view's depth, and much to its group. */
enum { KEPT_PARTNERS = 5 };
/* A view's states. */
enum { IS_MEMBER = 1, IS_FINISHED = 2 };

static size_t pixels_if_absent(const grouping *work, int view) {
    const vlp_camera *camera = work->views->list[view].camera;
    return work->states[view] & IS_MEMBER
               ? 0
               : (size_t)(camera->width / work->shrink) * (size_t)(camera->height / work->shrink);
}

/* What finishing a view would add to the group. */
static size_t pixels_for(const grouping *work, int view) {
    const partner_list *partners = &work->partners[view];
    size_t pixels = pixels_if_absent(work, view);
    for (int rank = 0; rank < vlp_min(partners->count, KEPT_PARTNERS); rank++)
        pixels += pixels_if_absent(work, partners->view[rank]);
    return pixels;
}

/* The cheapest member that is not finished; or else the first such view; or -1. */
static int choose_next(const grouping *work, const int32_t *members, int count) {
    int best = -1;
    for (int index = 0; index < count; index++)
        if (!(work->states[members[index]] & IS_FINISHED) &&
            (best < 0 || pixels_for(work, members[index]) < pixels_for(work, best)))
            best = members[index];
    for (int view = 0; best < 0 && view < work->views->count; view++)
        best = work->states[view] & IS_FINISHED ? -1 : view;
    return best;
}

/* Gives its place among the members. */
static int join(const grouping *work, int view, int32_t *members, int *count) {
    int place = 0;
    while (place < *count && members[place] != view)
        place++;
    members[place] = view;
    *count += place == *count;
    work->states[view] |= IS_MEMBER;
    return place;
}

int grouping_next(const grouping *work, int32_t *members, int *finished) {
    int count = 0;
    size_t pixels = 0;
    *finished = 0;
    for (int view = choose_next(work, members, 0); view >= 0;
         view = choose_next(work, members, count)) {
        pixels += pixels_for(work, view);
        if (count && pixels > work->most_pixels)
            break;
        const int place = join(work, view, members, &count);
        members[place] = members[*finished];
        members[(*finished)++] = view;
        work->states[view] |= IS_FINISHED;
        for (int rank = 0; rank < vlp_min(work->partners[view].count, KEPT_PARTNERS); rank++)
            join(work, work->partners[view].view[rank], members, &count);
    }
    for (int index = 0; index < count; index++)
        work->states[members[index]] &= (uint8_t)~IS_MEMBER;
    return count;
}
