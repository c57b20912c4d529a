/* The outputs that each view has, and the metrics over all of them. */
#ifndef CHANGE_PLUGIN_VERDICT_H
#define CHANGE_PLUGIN_VERDICT_H

#include <voxloupe/machine.h>

typedef struct verdicts {
    vlp_machine *machine;
    uint64_t *counts; /* on the run's backend */
    double pixels;
} verdicts;

/* For a model to fill, on the run's backend. */
typedef struct verdict {
    int view, width, height;
    float *probability;
    float *expected; /* RGB, or NULL if it is not wanted */
} verdict;

verdicts verdicts_begin(vlp_machine *machine);
verdict verdict_open(verdicts *all, int view);
/* Makes the mask, and hands the view over. */
void verdict_close(verdicts *all, vlp_stage stage, verdict one);
/* Gives the share of the known pixels that are marked. */
double verdicts_report(verdicts *all);

#endif
