/* The state of a run that compares all views of the later visit together. */
#pragma once

#include "../prediction/visit.h"
#include "lighting.h"
#include "notes.h"

typedef struct change_state {
    vlp_machine *machine;
    visit later, earlier; /* `earlier` holds only the photographs that a later view uses */

    /* For each later view, on the CPU: */
    surface_samples *samples;
    bool *has_no_vote;
    neighbour_list *later_neighbours, *earlier_neighbours;
    float *agreements; /* its correlation with the scene, or NaN if it shows too little of that */
    lighting *lights;  /* MOST_REFERENCES for each later view, on the run's backend */
    /* For each pixel of the later visit, on the run's backend: */
    tone_pair *tones;
    float *probabilities; /* of change: by each view alone, until the vote revises them */
    view_support *supports;
    prediction *later_surface; /* what the input "later" predicts, or NULL without it */
    later_shape *shapes;       /* or NULL, likewise */

    run_notes notes;
} change_state;

/* Whether a later view can be compared in colour. */
static inline bool compares_in_colour(const change_state *work, int view) {
    bool in_colour = work->samples[view].colourful && work->later.colourful[view];
    for (int index = 0; index < work->earlier_neighbours[view].count; index++)
        in_colour &= work->earlier.colourful[work->earlier_neighbours[view].views[index]];
    return in_colour;
}
