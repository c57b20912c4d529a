/* The photographs of one visit, and what the scene expects them to show. */
#pragma once

#include "prediction.h"
#include "scene.h"

typedef struct visit {
    view_set photos;
    bool *colourful;         /* for each photograph, on the CPU */
    prediction *predictions; /* on the run's backend */
} visit;

/* Fills `predictions`, for pictures whose sides are 2^level times shorter. */
void visit_cast(vlp_machine *machine, vlp_stage stage, const packed_scene *scene, int level,
                visit *seen);

/* Guesses the ranges in the holes of a visit that was cast at level 0. `others` are another
 * scene's predictions for it, or NULL. */
void visit_fill_holes(vlp_machine *machine, vlp_stage stage, visit *seen, const prediction *others);

enum { SAMPLE_SIDE = 12, SAMPLE_POINTS = SAMPLE_SIDE * SAMPLE_SIDE };

/* The surface at a coarse grid of a view's pixels. */
typedef struct surface_samples {
    vlp_vec points[SAMPLE_POINTS];
    int count;
    bool colourful; /* the scene has colour there */
} surface_samples;

/* One for each view, as scratch on the CPU. */
surface_samples *visit_sample_surface(vlp_machine *machine, const visit *seen);

typedef struct neighbour_search {
    const device_view *views;
    const bool *excluded;          /* for each of `views`, or NULL */
    int count, most;               /* of `views`, and to be chosen */
    float least_angle, most_angle; /* from the view, in radians as seen from the surface */
} neighbour_search;

/* Greedily chooses views that together see all of a view's samples, each from a similar place. */
neighbour_list choose_neighbours(const device_view *view, const surface_samples *surface,
                                 const neighbour_search *wanted);
