#include "hidden.h"

#include "../scene/median_depth.h"

/* A camera does not fix a surface that it meets at a lesser cosine. */
static const float LEAST_FACING = 0.2F;
/* In cells: how far before a vertex its rays start, so that its own matter does not stop them. */
static const float CLEARANCE = 1.5F;

typedef struct sighting {
    const surface_mesh *mesh;
    const surface_scene *scene;
    const device_view *views;
    int count;
    uint8_t *is_hidden;
} sighting;

static bool shows(const surface_scene *scene, const device_view *view, vlp_vec point,
                  vlp_vec normal) {
    const vlp_vec offset = view_offset(view, point);
    const float range = vlp_vec_length(offset);
    float pixel[2];
    if (!(-vlp_vec_dot(offset, normal) > LEAST_FACING * range) ||
        !view_project(view, offset, pixel))
        return false;
    const vlp_vec back = vlp_vec_scale(offset, -1 / range);
    const vlp_ray ray = {.origin = {point.x, point.y, point.z},
                         .direction = {back.x, back.y, back.z}};
    return surface_ray_end(scene, &ray, range).range > range;
}

static bool is_shown(const sighting *job, uint32_t vertex) {
    const surface_vertex *own = &job->mesh->vertices[vertex];
    const vlp_vec normal = vlp_vec_unit(surface_mesh_normal(job->mesh, vertex));
    const vlp_vec point = vlp_vec_advance(vlp_vec_load(own->at), normal, CLEARANCE * own->cell);
    for (int view = 0; view < job->count; view++)
        if (shows(job->scene, &job->views[view], point, normal))
            return true;
    return false;
}

static void look_at(const void *context, uint32_t vertex) {
    const sighting *job = context;
    job->is_hidden[vertex] = job->mesh->flags[vertex] & SURFACE_SEEN && !is_shown(job, vertex);
}

void surface_mark_hidden(vlp_machine *machine, vlp_stage stage, const surface_mesh *mesh,
                         const surface_scene *scene) {
    vlp_run *run = machine->run;
    const int count = (int)run->host->input(run, SURFACE_VIEWS)->count;
    device_view *views = surface_take(machine, (size_t)count, sizeof *views);
    uint8_t *is_hidden = surface_take(machine, mesh->count, 1);
    for (int item = 0; views && item < count; item++)
        views[item] = (device_view){
            vlp_camera_optics(run->host->camera(run, SURFACE_VIEWS, item), scene->origin), 0};
    /* The flags change afterwards, since a vertex's normal reads those of its neighbours. */
    if (surface_mesh_for(machine, stage, mesh, look_at,
                         &(sighting){mesh, scene, views, count, is_hidden}))
        for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
            mesh->flags[vertex] = is_hidden[vertex] ? SURFACE_HIDDEN : mesh->flags[vertex];
    SURFACE_RELEASE(machine, views, is_hidden);
}
