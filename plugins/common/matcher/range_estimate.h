/* Matches a reduced copy of a pair, to find its range of disparities and its faults. */
#pragma once

#include <voxloupe/machine.h>

typedef struct stereo_range_estimate {
    bool clear;        /* whether enough matched for the next three to mean anything */
    int least, most;   /* a range that holds the scene, with a margin */
    bool swapped;      /* nearly all disparities are below the farthest */
    double beyond;     /* the share of the matches outside the range that was asked about */
    double row_offset; /* the typical vertical disparity, in pixels; 0 if small, NaN if unclear */
    bool unrelated;    /* the images have texture, but little of it matches */
} stereo_range_estimate;

typedef struct stereo_range_query {
    int least, most; /* the range that was asked for */
    int farthest;    /* the disparity below which the scene should not lie */
    bool is_whole;   /* both ends were given, so that only faults are sought */
} stereo_range_query;

/* The images lie on the run's backend. Check the machine before using the estimate. */
stereo_range_estimate stereo_estimate_range(vlp_machine *machine, vlp_stage stage,
                                            const vlp_array images[2], stereo_range_query asked);
