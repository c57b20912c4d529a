#include "app/viewer/base/first_view.h"

#include "scene/matrix.h"
#include "scene/octree/observed.h"

static const double LOWEST_ELEVATION = 0.15, HIGHEST_ELEVATION = 1, STEEP = 1.3;
/* The angle by which a view of cameras leaves their axes, so that they hide nothing. */
static const double OVER_THE_SHOULDER = 0.4;
/* What is shown seldom reaches its box's corners, and cameras and tie points least of all. */
static const double A_LITTLE_NEARER = 0.87, NEARER = 0.75;

static vlp_box observed_box(const vlp_scene *scene) {
    vlp_box box;
    vlp_scene_observed_bounds(scene, box.least, box.most);
    return box;
}

static vlp_up worlds_up(const double place[3]) {
    return vlp_is_earth_centred(place) ? VLP_EARTH_UP : VLP_Z_UP;
}

vlp_up vlp_views_likely_up(const vlp_views *views, const double place[3]) {
    return !views->list->len || vlp_views_are_level(views) ? worlds_up(place) : VLP_PHOTOGRAPHED_UP;
}

vlp_up vlp_scene_likely_up(const vlp_scene *scene) {
    return scene->datum.is_anchored ? VLP_Z_UP
                                    : vlp_views_likely_up(scene->views, observed_box(scene).least);
}

vlp_up vlp_vantage_likely_up(const vlp_vantage *vantage) {
    return vantage->up[2] == 1 || vlp_is_earth_centred(vantage->eye) ? worlds_up(vantage->eye)
                                                                     : VLP_PHOTOGRAPHED_UP;
}

static void stand_on(const double up[3], double upright[9]) {
    const bool along_x = fabs(up[0]) > G_SQRT2 / 2;
    memcpy(upright + 6, up, sizeof(double[3]));
    vlp_normalise(upright + 6);
    vlp_cross(up, (double[]){!along_x, along_x, 0}, upright + 3);
    vlp_normalise(upright + 3);
    vlp_cross(upright + 3, upright + 6, upright);
}

/* The whole box, seen the way that the vantage faces. */
static vlp_orbit face(const vlp_vantage *vantage, const vlp_box *bounds, vlp_up up) {
    vlp_orbit whole = vlp_orbit_around(bounds->least, bounds->most);
    if (up == VLP_PHOTOGRAPHED_UP && vantage->is_known)
        stand_on(vantage->up, whole.upright);
    else if (up < VLP_UP_COUNT)
        vlp_upright_rotation(whole.target, up, whole.upright);
    vlp_orbit turned = whole;
    memcpy(turned.target, vantage->target, sizeof turned.target);
    vlp_orbit_look_from(&turned, vantage->eye);
    whole.bearing = vantage->is_known ? turned.bearing : whole.bearing;
    whole.elevation = vantage->is_known ? turned.elevation : whole.elevation;
    return whole;
}

/* The user may ask for the cameras' own up even where they were held level. */
static vlp_vantage vantage_of(const vlp_views *views, const vlp_box *bounds) {
    if (!views->list->len)
        return (vlp_vantage){0};
    vlp_vantage vantage = vlp_views_vantage(views, bounds);
    vlp_views_up(views, vantage.up);
    return vantage;
}

/* With no subject, the orbit circles a point as deep as the middle of the whole. */
static void stand_at(const vlp_vantage *vantage, vlp_orbit *orbit) {
    double forward[3];
    vlp_point_along(vantage->target, vantage->eye, -1, forward);
    vlp_normalise(forward);
    orbit->distance = vantage->has_subject
                          ? vlp_distance(vantage->eye, vantage->target)
                          : fmax(vlp_dot(forward, orbit->target) - vlp_dot(forward, vantage->eye),
                                 orbit->radius / 4);
    vlp_point_along(vantage->eye, forward, orbit->distance, orbit->target);
    orbit->focal = vantage->has_subject ? vantage->focal : fmin(orbit->focal, vantage->focal);
}

static vlp_orbit first_orbit(const vlp_vantage *vantage, const vlp_box *bounds, vlp_up up,
                             bool stands) {
    vlp_orbit orbit = face(vantage, bounds, up);
    /* Nothing stands between the sky and what was photographed from there. */
    const bool is_from_above = orbit.elevation > STEEP;
    if (vantage->is_known && (vantage->has_subject || (stands && !is_from_above))) {
        stand_at(vantage, &orbit);
        return orbit;
    }
    if (!vantage->is_known)
        return orbit;
    orbit.elevation =
        CLAMP(orbit.elevation + OVER_THE_SHOULDER, LOWEST_ELEVATION, HIGHEST_ELEVATION);
    orbit.distance *= A_LITTLE_NEARER;
    return orbit;
}

vlp_orbit vlp_vantage_first_orbit(const vlp_vantage *vantage, const vlp_box *bounds, vlp_up up) {
    return first_orbit(vantage, bounds, up, false);
}

vlp_orbit vlp_views_first_orbit(const vlp_views *views, const vlp_box *bounds, vlp_up up) {
    const vlp_vantage vantage = vantage_of(views, bounds);
    vlp_orbit orbit = face(&vantage, bounds, up);
    orbit.distance *= NEARER;
    orbit.bearing += OVER_THE_SHOULDER;
    orbit.elevation =
        CLAMP(orbit.elevation, OVER_THE_SHOULDER, HIGHEST_ELEVATION - OVER_THE_SHOULDER);
    return orbit;
}

vlp_orbit vlp_scene_first_orbit(const vlp_scene *scene, vlp_up up) {
    const vlp_box observed = observed_box(scene);
    const vlp_vantage vantage = vantage_of(scene->views, &observed);
    vlp_box blocks;
    vlp_scene_bounds(scene, blocks.least, blocks.most);
    /* From farther off, a scene's guessed surroundings or a room's walls may hide it. */
    return first_orbit(&vantage, &observed, up,
                       vantage.is_known &&
                           (vlp_scene_has_guesses(scene) || (vlp_box_holds(&blocks, vantage.eye) &&
                                                             vlp_views_look_round(scene->views))));
}
