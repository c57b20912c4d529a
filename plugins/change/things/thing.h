/* A change as a thing in space, whether photographs or two scenes showed it. */
#pragma once

#include <voxloupe/kernel/vector.h>
#include <voxloupe/machine.h>
#include <voxloupe/plugin.h>

typedef enum change_kind { ADDED, REMOVED, RECOLOURED } change_kind;

typedef struct oriented_box {
    vlp_vec axes[3]; /* right-handed; the last is the normal of the surface that it stands on */
    float least[3], most[3]; /* along them */
} oriented_box;

typedef struct thing {
    change_kind kind;
    float confidence;
    float spacing;   /* of its points */
    vlp_vec *points; /* on its surface */
    size_t count;
    vlp_vec tone; /* its mean colour, as tone_of gives it */

    /* From thing_measure: */
    vlp_bounds box;
    oriented_box oriented;
    float area, volume, volume_error;
    /* From things_arrange: the id of the other half of a move, or 0. Ids count from 1. */
    int partner;

    /* Where photographs showed it: */
    uint8_t *views; /* 1 for each that does */
    int best_view;
    int32_t crop[4]; /* x0, y0, x1, y1 in that view, at its full size */
} thing;

typedef struct thing_list {
    thing *list; /* scratch on the CPU */
    int count;
    const double *origin; /* in the world; all else is relative to it */
} thing_list;

/* What is known of the space about a thing. */
typedef struct surroundings {
    const vlp_vec *ground; /* points of the surface that it stands on or hides */
    size_t ground_count;
    float deviation; /* of the place of its surface */
    /* Whether a point may be within the thing, or for paint on it. */
    bool (*holds)(const void *context, vlp_vec point);
    const void *context;
} surroundings;

/* The thing has at least one point. */
void thing_measure(thing *item, const surroundings *about);

/* Puts the most confident first, and links each removal with an addition of its size and colour. */
void things_arrange(thing_list found);

/* The columns of the output "objects", with and without those about views. */
extern const vlp_column PHOTOGRAPHED_COLUMNS[];

/* The outputs "objects" and "volume". `view_count` is 0 if there are no photographs. */
void things_write_table(vlp_machine *machine, thing_list found, int view_count);
void things_write_volume(vlp_machine *machine, thing_list found);
