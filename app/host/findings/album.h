/* Chooses the report's pictures and makes them, reading each photograph once. */
#pragma once

#include "app/host/findings/figure.h"
#include "app/host/findings/findings.h"

/* Each text is a data: URL, or NULL where the report has no such picture. */
typedef struct vlp_album_view {
    vlp_figure whole;
    char *overview; /* for the few views that between them show the changes */
    char *coverage; /* small, and hatched where it could not be compared */
    double unknown; /* the share that could not be, or NaN */
} vlp_album_view;

typedef struct vlp_album_crop {
    int64_t view;    /* or -1 */
    vlp_patch patch; /* the change in that view */
    vlp_patch place; /* and in the picture, whose sides run from 0 to 1 */
    char *url;
} vlp_album_crop;

typedef struct vlp_album_change {
    vlp_album_crop earlier;        /* of one of the earlier visit's photographs */
    vlp_album_crop redrawn, later; /* both of one later view */
} vlp_album_change;

typedef struct vlp_album {
    GArray *views;   /* of vlp_album_view, by later view */
    GArray *changes; /* of vlp_album_change, by row */
} vlp_album;

/* The album must be cleared even after a failure. */
bool vlp_album_make(vlp_album *album, const vlp_findings *findings, GError **error);
void vlp_album_clear(vlp_album *album);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_album, vlp_album_clear)
