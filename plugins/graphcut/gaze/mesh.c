#include "mesh.h"

#include <string.h>

/* The two triangles of the square whose top left corner a pixel is, counter-clockwise for the
 * camera, as steps right and down. Each is a bit of that pixel's flags. */
static const int CORNERS[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}};

/* Over two pixels each way, a skin rises on both sides and by this much in all. A true surface that
 * steep is all but edge-on to the right camera. */
static const float LEAST_SIDE_RISE = 0.5F, LEAST_RISE = 2.75F;
/* Far away, a small step in disparity is a great one in depth. */
static const float MOST_DEPTH_SHARE = 0.5F;

static size_t pixel_at(const gaze_mesh *mesh, int x, int y) {
    return (size_t)y * (size_t)mesh->width + (size_t)x;
}

static bool is_skin_along(const gaze_mesh *mesh, int x, int y, int dx, int dy) {
    if (x < dx || y < dy || x + dx >= mesh->width || y + dy >= mesh->height)
        return false;
    const float own = mesh->disparity[pixel_at(mesh, x, y)];
    const float behind = own - mesh->disparity[pixel_at(mesh, x - dx, y - dy)];
    const float ahead = mesh->disparity[pixel_at(mesh, x + dx, y + dy)] - own;
    return (behind > 0) == (ahead > 0) && fabsf(behind) > LEAST_SIDE_RISE && fabsf(ahead) > LEAST_SIDE_RISE &&
           fabsf(behind + ahead) >= LEAST_RISE;
}

/* Until the vertices are numbered, `indices` says which pixels may be one. */
static void find_solid_pixels(const void *context, int y, int worker) {
    const gaze_mesh *mesh = context;
    (void)worker;
    for (int x = 0; x < mesh->width; x++) {
        const size_t pixel = pixel_at(mesh, x, y);
        mesh->indices[pixel] = isfinite(mesh->points[3 * pixel]) && mesh->points[3 * pixel + 2] > 0 &&
                               !is_skin_along(mesh, x, y, 2, 0) && !is_skin_along(mesh, x, y, 0, 2);
    }
}

static size_t corner_of(const gaze_mesh *mesh, int x, int y, int half, int corner) {
    return pixel_at(mesh, x + CORNERS[half][corner][0], y + CORNERS[half][corner][1]);
}

static bool is_on_surface(const gaze_mesh *mesh, int x, int y, int half) {
    float low = INFINITY, high = -INFINITY;
    for (int corner = 0; corner < 3; corner++) {
        const size_t pixel = corner_of(mesh, x, y, half, corner);
        if (!mesh->indices[pixel])
            return false;
        low = mesh->disparity[pixel] < low ? mesh->disparity[pixel] : low;
        high = mesh->disparity[pixel] > high ? mesh->disparity[pixel] : high;
    }
    return high - low <= mesh->jump && high - low <= MOST_DEPTH_SHARE * (low + mesh->doffs);
}

static void choose_triangles(const void *context, int y, int worker) {
    const gaze_mesh *mesh = context;
    (void)worker;
    for (int x = 0; x < mesh->width; x++) {
        const bool has_square = x + 1 < mesh->width && y + 1 < mesh->height;
        mesh->flags[pixel_at(mesh, x, y)] =
            has_square ? (uint8_t)(is_on_surface(mesh, x, y, 0) | is_on_surface(mesh, x, y, 1) << 1) : 0;
    }
}

static bool has_triangle(const gaze_mesh *mesh, int x, int y, int half) {
    return x >= 0 && y >= 0 && mesh->flags[pixel_at(mesh, x, y)] >> half & 1;
}

static bool is_vertex(const gaze_mesh *mesh, int x, int y) {
    for (int half = 0; half < 2; half++)
        for (int corner = 0; corner < 3; corner++)
            if (has_triangle(mesh, x - CORNERS[half][corner][0], y - CORNERS[half][corner][1], half))
                return true;
    return false;
}

/* Numbers the vertices within the row. */
static void count_row(const void *context, int y, int worker) {
    const gaze_mesh *mesh = context;
    gaze_mesh_count count = {0, 0};
    (void)worker;
    for (int x = 0; x < mesh->width; x++) {
        mesh->indices[pixel_at(mesh, x, y)] = (uint32_t)count.vertices;
        count.vertices += is_vertex(mesh, x, y);
        count.triangles += has_triangle(mesh, x, y, 0) + has_triangle(mesh, x, y, 1);
    }
    mesh->before[y + 1] = count;
}

bool gaze_mesh_choose(const gaze_mesh *mesh, const vlp_team *team, vlp_stage stage) {
    static const vlp_loop_body passes[3] = {find_solid_pixels, choose_triangles, count_row};
    for (int pass = 0; pass < 3; pass++)
        if (!vlp_parallel_for(team, vlp_stage_step(stage, pass, 3), mesh->height, passes[pass], mesh))
            return false;
    mesh->before[0] = (gaze_mesh_count){0, 0};
    for (int y = 0; y < mesh->height; y++) {
        mesh->before[y + 1].vertices += mesh->before[y].vertices;
        mesh->before[y + 1].triangles += mesh->before[y].triangles;
    }
    return true;
}

static size_t vertex_at(const gaze_mesh *mesh, int x, int y) {
    return mesh->before[y].vertices + mesh->indices[pixel_at(mesh, x, y)];
}

static void write_row(const void *context, int y, int worker) {
    const gaze_mesh *mesh = context;
    size_t written = 3 * mesh->before[y].triangles;
    (void)worker;
    for (int x = 0; x < mesh->width; x++) {
        const size_t from = 3 * pixel_at(mesh, x, y), to = 3 * vertex_at(mesh, x, y);
        if (is_vertex(mesh, x, y)) {
            memcpy(mesh->vertices + to, mesh->points + from, 3 * sizeof *mesh->points);
            memcpy(mesh->colours + to, mesh->point_colours + from, 3);
        }
        for (int half = 0; half < 2; half++)
            for (int corner = 0; corner < 3 && has_triangle(mesh, x, y, half); corner++)
                mesh->triangles[written++] = (uint32_t)vertex_at(mesh, x + CORNERS[half][corner][0], y + CORNERS[half][corner][1]);
    }
}

bool gaze_mesh_write(const gaze_mesh *mesh, const vlp_team *team, vlp_stage stage) {
    return vlp_parallel_for(team, stage, mesh->height, write_row, mesh);
}
