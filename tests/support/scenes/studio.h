/* Photographs of a patterned ball on a round floor, before a plain backdrop, with exact truth. */
#pragma once

#include "tests/support/workspace.h"

enum { STUDIO_WIDTH = 104, STUDIO_HEIGHT = 80, STUDIO_PIXELS = STUDIO_WIDTH * STUDIO_HEIGHT };

/* What a pixel spans at the ball. */
#define STUDIO_FOOTPRINT 0.04
#define STUDIO_BACKDROP 0.1

typedef enum studio_lens { PINHOLE_LENS, BARREL_LENS, FISHEYE_LENS } studio_lens;

/* All zeros give the usual photographs. */
typedef struct studio {
    studio_lens lens;
    double origin[3];      /* of the floor, in the world */
    double exposure_swing; /* every other view is brighter or darker by this share */
    double flicker;        /* the share of the pattern that each view sees differently */
    double mote;           /* the radius of a second ball, at STUDIO_MOTE */
    double slip;           /* pixels by which the pictures lie to the left of their poses */
    double shake;          /* pixels by which the picture at place 2 lies below its pose */
    double pole;           /* the radius of an upright pole, which passes through STUDIO_MOTE */
    double depth_error;    /* the share by which depth images are too large */
    uint8_t hidden;        /* transparent pixels hide noise of up to this grey */
    bool cut_out;          /* the backdrop is transparent */
    bool passer_by;        /* so is a stripe across the ball, at every sixth place from 2 on */
    bool blank;     /* the pictures are of one grey, as those of frames that have only depth */
    bool toy;       /* a blue ball lies at STUDIO_TOY */
    bool repainted; /* the large ball is violet */
    bool dusk;      /* the light is dim and warm, and a shadow crosses the floor */
    bool walled;    /* the floor fills a corner, whose walls are plain between two borders */
    bool on_white;  /* the floor goes on, in burnt-out white */
    bool plain, grey, with_depth;
} studio;

#define STUDIO_TOY_RADIUS 0.28

extern const double STUDIO_MOTE[3], STUDIO_TOY[3];

typedef struct studio_hit {
    double depth; /* NaN for the backdrop */
    double point[3], normal[3];
    bool on_toy, on_wall;
} studio_hit;

/* Places lie round the ball, 7 degrees apart. It writes FOLDER/transforms.json, and PLACE.png for
 * every `step`th place from `first` to `last`. */
void studio_write(const studio *set, const char *folder, int first, int last, int step);
bool studio_is_transparent(const studio *set, int place, int x, int y);
studio_hit studio_see(const studio *set, int place, double x, double y);
/* From a point of the world to the nearest surface. */
double studio_distance(const studio *set, const double point[3]);

typedef struct depth_score {
    double found; /* the share of the surface's pixels that have its depth, */
    double right; /* and the share of those with a depth that have it right */
} depth_score;

/* `tolerance` is in footprints. */
depth_score studio_score(const studio *set, int place, const char *depth_path, double tolerance);
