/* What ties the frame of a set or a scene to the world. Zeros say nothing. */
#pragma once

#include "scene/cameras/geodesy.h"
#include "scene/io/json.h"

typedef struct vlp_datum {
    bool is_metric;   /* its unit is the metre */
    bool is_anchored; /* it is also east, north and up from `origin` */
    vlp_geodetic origin;
} vlp_datum;

/* Adds "unit" and "origin" to the object, where they are known. */
void vlp_datum_add(json_t *object, const vlp_datum *datum);
/* `object` may be NULL. Errors name no file. */
bool vlp_datum_read(json_t *object, vlp_datum *datum, GError **error);
