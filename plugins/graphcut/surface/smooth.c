#include "smooth.h"

static const float SHRINK = 0.63F, SWELL = -0.66F;

typedef struct smoothing {
    const surface_mesh *mesh;
    const surface_vertex *from;
    surface_vertex *to;
    float pull;
} smoothing;

static void move_vertex(const void *context, uint32_t vertex) {
    const smoothing *job = context;
    const surface_mesh *mesh = job->mesh;
    const surface_wedge *around = mesh->wedges + mesh->first_wedge[vertex];
    uint32_t count = mesh->first_wedge[vertex + 1] - mesh->first_wedge[vertex];
    surface_wedge rim[2];
    if (mesh->flags[vertex] & SURFACE_ON_RIM) {
        surface_mesh_rims(mesh, vertex, rim);
        rim[1].next = rim[0].last;
        around = rim;
        count = 2;
    }
    surface_vertex moved = job->from[vertex];
    float sum[3] = {0, 0, 0};
    for (uint32_t index = 0; index < count; index++)
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += job->from[around[index].next].at[axis] - moved.at[axis];
    const float share = job->pull / (float)count;
    for (int axis = 0; axis < 3; axis++)
        moved.at[axis] += share * sum[axis];
    job->to[vertex] = moved;
}

bool surface_smooth(const surface_mesh *mesh, surface_vertex *spare, int rounds,
                    const vlp_team *team, vlp_stage stage) {
    const smoothing halves[2] = {{mesh, mesh->vertices, spare, SHRINK},
                                 {mesh, spare, mesh->vertices, SWELL}};
    for (int half = 0; half < 2 * rounds; half++)
        if (!surface_mesh_for(mesh, team, vlp_stage_step(stage, half, 2 * rounds), move_vertex,
                              &halves[half % 2]))
            return false;
    return true;
}
