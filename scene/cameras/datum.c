#include "scene/cameras/datum.h"

void vlp_datum_add(json_t *object, const vlp_datum *datum) {
    const vlp_geodetic *origin = &datum->origin;
    if (datum->is_metric)
        json_object_set_new(object, "unit", json_string("m"));
    if (datum->is_anchored)
        json_object_set_new(object, "origin",
                            json_pack("{sf sf sf}", "latitude", origin->latitude, "longitude",
                                      origin->longitude, "height", origin->height));
}

bool vlp_datum_read(json_t *object, vlp_datum *datum, GError **error) {
    json_t *origin = json_object_get(object, "origin");
    const bool is_metric = g_strcmp0(json_string_value(json_object_get(object, "unit")), "m") == 0;
    *datum = (vlp_datum){.is_metric = is_metric, .is_anchored = is_metric && origin};
    vlp_geodetic *place = &datum->origin;
    return !datum->is_anchored ||
           (vlp_json_unpack(origin, NULL, "{sF sF sF}", "latitude", &place->latitude, "longitude",
                            &place->longitude, "height", &place->height) &&
            vlp_geodetic_is_sound(*place)) ||
           VLP_REFUSE(error, "\"origin\" needs a latitude, a longitude and a height on Earth");
}
