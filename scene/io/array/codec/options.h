/* What is asked of the reader of an array, and how a shape is taken for an image. */
#pragma once

#include "scene/array.h"

/* A disparity or depth comes as float32 in pixels or world units, with NaN for unknown. A mask has
 * one channel, which is zero where the picture says no. Labels are a palette's indices. */
typedef struct vlp_read_options {
    size_t max_bytes; /* 0 for no limit */
    vlp_kind kind;    /* what the file is meant to hold; 0 for just its numbers */
    bool upright;     /* apply the orientation that the camera noted */
    bool shape_only;  /* read the header and leave the data NULL */
    bool volume;      /* keep the axes, where the kind allows more than an image's */
    bool marks; /* a mask marks things on a ground, which may be a palette's first colour even if
                   black is another */
    /* --disparity-scale or --depth-scale, whichever `kind` takes; 0 if not given. A file that says
     * its own unit keeps that. */
    double scale;
    /* If not 0, a picture may come reduced by 2, 4 or 8, but with so long a longer side. */
    int least_side;
    vlp_array_metadata *metadata; /* if not NULL, gets what the file says, and the steps taken */
} vlp_read_options;

typedef enum vlp_layout { VLP_NO_IMAGE, VLP_INTERLEAVED, VLP_PLANAR } vlp_layout;

/* Makes the shape an image's, if dropping outer axes of length 1 and taking a short last axis for
 * channels does that, or else a first axis of 3 or 4 that has no spacing. */
vlp_layout vlp_layout_find(vlp_shape *shape, vlp_array_metadata *metadata);
