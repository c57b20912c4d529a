#pragma once
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <voxloupe/machine.h>
static inline float knob(const char *name, float value) {
    const char *text = getenv(name);
    return text ? (float)atof(text) : value;
}
static inline void tick(vlp_machine *m, const void *dev, const char *name) {
    if (!getenv("TICK"))
        return;
    int x;
    if (dev)
        vlp_machine_download(m, &x, dev, 0, 4);
    fprintf(stderr, "%-12s cpu %.2f wall %.3f\n", name, (double)clock() / CLOCKS_PER_SEC,
            fmod(omp_get_wtime(), 100));
}
