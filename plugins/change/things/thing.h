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

/* The columns of the output "objects", without and with those about views. */
extern const vlp_column SOLID_COLUMNS[], PHOTOGRAPHED_COLUMNS[];

static inline bool wants_objects(vlp_run *run) {
    return run->host->wanted(run, "objects") || run->host->wanted(run, "volume");
}

/* The outputs "objects" and "volume", where wanted. `view_count` is 0 with no photographs. */
void things_write(vlp_machine *machine, thing_list found, int view_count);
void things_write_volume(vlp_machine *machine, thing_list found);

/* A unit vector at a right angle to another. */
static inline vlp_vec any_perpendicular(vlp_vec unit) {
    return vlp_vec_unit(
        vlp_vec_cross(unit, fabsf(unit.x) < 0.7F ? vlp_vec_of(1, 0, 0) : vlp_vec_of(0, 1, 0)));
}
