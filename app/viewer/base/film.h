/* Pictures of the view that are to be saved: one, or numbered frames of a movement. */
#pragma once

#include "app/viewer/base/orbit.h"

enum { VLP_LEAST_SIDE = 16, VLP_LONGEST_SIDE = 16384, VLP_MOST_MEGAPIXELS = 70 };
enum { VLP_MOST_FRAMES = 9999 };

typedef enum vlp_motion { VLP_STILL, VLP_CIRCLING, VLP_TOURING } vlp_motion;

typedef struct vlp_film {
    vlp_motion motion;
    int width, height; /* in pixels */
    int frames;        /* of a movement */
    double degrees;    /* of circling */
} vlp_film;

static inline int vlp_film_length(const vlp_film *film) {
    return film->motion == VLP_STILL ? 1 : film->frames;
}

bool vlp_film_check(const vlp_film *film, GError **error);
/* Frames count from 0. That of a movement has its number, from 1, before the extension. */
char *vlp_film_path(const vlp_film *film, const char *path, int frame);
/* `start` is the view's own orbit. `stops` holds those to tour, of which there are two or more. */
vlp_orbit vlp_film_orbit(const vlp_film *film, const vlp_orbit *start, const GArray *stops,
                         int frame);
