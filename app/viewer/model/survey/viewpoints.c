#include "app/viewer/model/survey/survey.h"

void vlp_viewpoint_add(const vlp_document *document) {
    vlp_survey *survey = document->survey;
    const vlp_layer *focus = vlp_document_spatial_focus(document);
    if (survey->viewpoints->len == VLP_MOST_ENTRIES)
        return;
    vlp_viewpoint fresh = {
        .id = ++survey->last_id, .frame = vlp_layer_frame(document, focus), .orbit = focus->orbit};
    /* A photograph's camera may be rolled, and the orbit that goes on from it must not be. */
    vlp_orbit_stand_on(&fresh.orbit, vlp_document_own_orbit(document, focus)->upright);
    vlp_name_number(fresh.name, "View", survey->viewpoints);
    survey->viewpoint = (int)survey->viewpoints->len;
    g_array_append_val(survey->viewpoints, fresh);
}

void vlp_viewpoint_go_to(const vlp_document *document, int index) {
    vlp_orbit *orbit = &vlp_document_spatial_focus(document)->orbit;
    vlp_orbit wanted = vlp_viewpoint_at(document->survey, index)->orbit;
    vlp_orbit_stand_on(&wanted, orbit->upright);
    wanted.radius = orbit->radius;
    *orbit = wanted;
    document->survey->viewpoint = index;
}

void vlp_viewpoint_move(const vlp_document *document, int index, int step) {
    vlp_survey *survey = document->survey;
    vlp_viewpoint *own = vlp_viewpoint_at(survey, index), *other;
    do
        other = vlp_viewpoint_at(survey, index += step);
    while (other && !vlp_frame_is_shown(document, other->frame));
    if (!other)
        return;
    const vlp_viewpoint held = *other;
    *other = *own;
    *own = held;
    survey->viewpoint = index;
}

GArray *vlp_viewpoint_orbits(const vlp_document *document) {
    GArray *orbits = g_array_new(FALSE, FALSE, sizeof(vlp_orbit));
    const vlp_viewpoint *viewpoint;
    for (int index = 0; (viewpoint = vlp_viewpoint_at(document->survey, index)); index++)
        if (vlp_frame_is_shown(document, viewpoint->frame))
            g_array_append_vals(orbits, &viewpoint->orbit, 1);
    return orbits;
}
