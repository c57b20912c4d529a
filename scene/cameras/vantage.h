/* How a set's photographs saw their subject: which way was up, and the view that stands for them.
 */
#pragma once

#include "scene/cameras/views.h"
#include "scene/table.h"

/* It travels with meshes and points, which have no cameras of their own. Zeros say nothing. */
typedef struct vlp_vantage {
    bool is_known;
    bool is_metric;
    bool has_subject; /* most cameras saw the target; else only the way towards it means anything */
    double up[3], eye[3], target[3];
    double focal; /* in sides of a square of the picture's area */
} vlp_vantage;

bool vlp_is_earth_centred(const double point[3]);
bool vlp_box_holds(const vlp_box *box, const double point[3]);

/* These take posed views, of which there is at least one. */
/* The direction to which the cameras were held level. */
void vlp_views_up(const vlp_views *views, double up[3]);
/* Whether that is the world's own vertical: +z, or away from the Earth's centre. */
bool vlp_views_are_level(const vlp_views *views);
/* Whether they looked in all directions, with no side that they favoured. */
bool vlp_views_look_round(const vlp_views *views);
/* `bounds` are those of what they show, or NULL. */
vlp_vantage vlp_views_vantage(const vlp_views *views, const vlp_box *bounds);

/* NULL if it is not known. */
json_t *vlp_vantage_to_json(const vlp_vantage *vantage);
/* It is only a hint, so one that is absent or makes no sense gives zeros. */
vlp_vantage vlp_vantage_from_json(const json_t *object);
