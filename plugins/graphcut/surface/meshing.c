#include "meshing.h"

#include "contour/contour.h"
#include "mesh/colour.h"
#include "mesh/gaps.h"
#include "mesh/hidden.h"
#include "mesh/smooth.h"
#include "mesh/trim.h"
#include "mesh/unseen.h"

/* In square cells, and as a share of the largest piece: a speck is smaller than both. */
static const double SPECK_AREA = 400, SPECK_SHARE = 0.01;
static const double ROUNDS_OF_SMOOTHING = 6;

static void trim(vlp_machine *machine, vlp_stage stage, const surface_mesh *mesh) {
    float *distances = surface_take(machine, mesh->count, sizeof *distances);
    if (!vlp_machine_progress(machine, stage))
        return;
    surface_drop_unseen(mesh, distances, (float)surface_parameter(machine, "max-gap"));
    vlp_machine_release(machine, distances);
    surface_trim_pinches(mesh);
    if (!vlp_machine_progress(machine, vlp_stage_part(stage, 0.5, 1)))
        return;
    double least = surface_parameter(machine, "min-piece");
    if (isnan(least))
        least = SPECK_SHARE * surface_largest_piece(mesh, SPECK_AREA / SPECK_SHARE);
    surface_trim_specks(mesh, least);
}

/* Goes through the mesh and its patches twice, the first time only to count. */
static void list_triangles(vlp_machine *machine, const surface_scene *scene,
                           const surface_mesh *mesh, indexed_mesh *output) {
    uint32_t *numbers = surface_take(machine, mesh->count, sizeof *numbers);
    if (!numbers)
        return;
    const surface_gaps gaps = {mesh, scene, M_PI * surface_parameter(machine, "max-gap"), numbers};
    indexed_mesh size = {0};
    surface_mesh_write(mesh, numbers, &size);
    surface_gaps_write(&gaps, &size);
    if (!indexed_allocate(machine, size.vertex_count, size.triangle_count, output))
        return;
    surface_mesh_write(mesh, numbers, output);
    surface_gaps_write(&gaps, output);
    SURFACE_RELEASE(machine, numbers);
}

bool surface_make_mesh(vlp_machine *machine, vlp_stage stage, const surface_scene *scene,
                       const surface_band *band, indexed_mesh *output) {
    surface_mesh *mesh = &(surface_mesh){0};
    surface_contour(machine, vlp_stage_named(stage, "Meshing", 0, 0.25), band, scene->name, mesh);
    mesh->queue = surface_take(machine, mesh->count, sizeof *mesh->queue);
    if (scene->knows_views)
        surface_mark_hidden(machine, vlp_stage_named(stage, "Trimming", 0.25, 0.4), mesh, scene);
    trim(machine, vlp_stage_named(stage, "Trimming", 0.4, 0.5), mesh);
    surface_smooth(machine, vlp_stage_named(stage, "Smoothing", 0.5, 0.7), mesh,
                   (int)lround(ROUNDS_OF_SMOOTHING * surface_parameter(machine, "smoothness")));
    surface_colour(machine, vlp_stage_named(stage, "Colouring", 0.7, 0.95), mesh, scene);
    list_triangles(machine, scene, mesh, output);
    SURFACE_RELEASE(machine, mesh->vertices, mesh->flags, mesh->colours, mesh->first_wedge,
                    mesh->wedges, mesh->queue);
    return vlp_machine_works(machine);
}
