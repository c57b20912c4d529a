/* Bundle adjustment by Levenberg and Marquardt. The result does not depend on the threads. */
#pragma once

#include "../base/workshop.h"
#include "bundle.h"

typedef struct adjust_effort {
    int most_steps;
    double least_gain; /* it stops once a step lowers the cost by less than this share */
} adjust_effort;

/* Moves the bundle's values in place, and gives the cost that is left. */
double bundle_adjust(workshop *shop, bundle *problem, adjust_effort effort);
