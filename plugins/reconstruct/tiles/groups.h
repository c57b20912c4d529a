/* Gathers views into groups that can be matched by themselves, each within the memory. */
#pragma once

#include "../matching/stages/shared.h"
#include <common/views/view_list.h>

typedef struct grouping {
    const view_list *views;
    const partner_list *partners; /* of each of them */
    int shrink;
    size_t most_pixels; /* of a group, at that factor */
    uint8_t *states;    /* one for each view, and all 0 at first */
} grouping;

/* Lists the next group's views by their numbers, and gives their count, which is 0 after the last.
 * The first `finished` of them have their best partners in it, and the others only serve those. */
int grouping_next(const grouping *work, int32_t *members, int *finished);
