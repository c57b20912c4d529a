#include "atlas.h"

#include <stdlib.h>

enum { GUTTER = 2, BLOCK = 16 };

static const float COARSER = 0.97F, LEAST_SCALE = 1e-6F;

typedef struct placing {
    const texture_charts *charts;
    const indexed_mesh *mesh;
    const texture_atlas *atlas;
} placing;

static int taller_first(const void *first, const void *second) {
    const texture_chart *a = first, *b = second;
    return a->height != b->height ? (a->height < b->height) - (a->height > b->height)
                                  : (a->first > b->first) - (a->first < b->first);
}

static double with_gutters(float length, float scale) {
    return ceil((double)length * scale) + 2 * GUTTER;
}

static int in_blocks(double length, int most) {
    return (int)fmin(BLOCK * ceil(length / BLOCK), most);
}

static bool pack(const texture_charts *charts, float scale, int side, texture_atlas *atlas) {
    double area = 0, widest = 0, left = 0, top = 0, bottom = 0;
    for (const texture_chart *chart = charts->list; chart < charts->list + charts->count; chart++) {
        area += with_gutters(chart->width, scale) * with_gutters(chart->height, scale);
        widest = fmax(widest, with_gutters(chart->width, scale));
    }
    atlas->width = in_blocks(fmax(widest, 1.1 * sqrt(area)), side);
    for (texture_chart *chart = charts->list; chart < charts->list + charts->count; chart++) {
        if (left + with_gutters(chart->width, scale) > atlas->width) {
            left = 0;
            top = bottom;
        }
        chart->left = (int)left;
        chart->top = (int)top;
        left += with_gutters(chart->width, scale);
        bottom = fmax(bottom, top + with_gutters(chart->height, scale));
        if (left > side || bottom > side)
            return false;
    }
    atlas->height = in_blocks(bottom, side);
    return true;
}

/* The texels that a chart gets for each that it should have; 0 if even the gutters do not fit. */
static float choose_scale(const texture_charts *charts, int side, texture_atlas *atlas) {
    qsort(charts->list, charts->count, sizeof *charts->list, taller_first);
    float scale = 1;
    while (scale > LEAST_SCALE && !pack(charts, scale, side, atlas))
        scale *= COARSER;
    return scale > LEAST_SCALE ? scale : 0;
}

static void split_vertices(vlp_machine *machine, const texture_charts *charts, float scale,
                           const texture_atlas *atlas, indexed_mesh *mesh) {
    uint32_t *copies = surface_take(machine, mesh->vertex_count, sizeof *copies);
    uint32_t *sources = surface_take(machine, 3 * mesh->triangle_count, sizeof *sources);
    mesh->uv = surface_take(machine, 3 * mesh->triangle_count, sizeof *mesh->uv);
    if (!mesh->uv)
        return;
    /* It holds one more than the number of a vertex's latest copy. */
    memset(copies, 0, mesh->vertex_count * sizeof *copies);
    uint32_t count = 0;
    for (const texture_chart *chart = charts->list; chart < charts->list + charts->count; chart++) {
        uint32_t *corners = (uint32_t *)(mesh->triangles + chart->first);
        const uint32_t before = count;
        for (uint32_t corner = 0; corner < 3 * chart->count; corner++) {
            const uint32_t vertex = corners[corner];
            if (copies[vertex] <= before) {
                const raster_point at = chart_place(chart, vlp_vec_load(mesh->positions[vertex]));
                mesh->uv[count][0] =
                    ((float)(chart->left + GUTTER) + scale * at.x) / (float)atlas->width;
                mesh->uv[count][1] =
                    ((float)(chart->top + GUTTER) + scale * at.y) / (float)atlas->height;
                sources[count] = vertex;
                copies[vertex] = ++count;
            }
            corners[corner] = copies[vertex] - 1;
            atlas->texels[chart->first + corner / 3] = chart->texel / scale;
        }
    }
    indexed_gather(machine, mesh, sources, count);
    SURFACE_RELEASE(machine, copies, sources);
}

void atlas_corners(const texture_atlas *atlas, const indexed_mesh *mesh, uint32_t triangle,
                   raster_point at[3]) {
    for (int corner = 0; corner < 3; corner++) {
        const float *uv = mesh->uv[mesh->triangles[triangle][corner]];
        at[corner] = (raster_point){uv[0] * (float)atlas->width, uv[1] * (float)atlas->height};
    }
}

/* Gives a triangle the unused texels that lie within `reach` of all its sides. */
static void claim_texels(const placing *job, uint32_t triangle, float reach) {
    const texture_atlas *atlas = job->atlas;
    raster_point at[3];
    atlas_corners(atlas, job->mesh, triangle, at);
    const raster_triangle flat = raster_triangle_of(at);
    const vlp_vec margins = raster_margins(&flat, reach);
    const raster_box box = raster_bounds(at, reach, atlas->width, atlas->height);
    RASTER_EACH (box, x, y) {
        uint32_t *owner = &atlas->owners[(size_t)y * (size_t)atlas->width + (size_t)x];
        if (*owner == ATLAS_UNUSED &&
            raster_least(vlp_vec_add(raster_shares(&flat, x, y), margins)) >= 0)
            *owner = triangle;
    }
}

static void claim_chart(const void *context, int index, int worker) {
    (void)worker;
    const placing *job = context;
    const texture_chart *chart = &job->charts->list[index];
    for (int reach = 0; reach <= GUTTER; reach++)
        for (uint32_t triangle = chart->first; triangle < chart->first + chart->count; triangle++)
            claim_texels(job, triangle, (float)reach);
}

bool atlas_make(vlp_machine *machine, vlp_stage stage, const texture_charts *charts, int side,
                double most_texels, indexed_mesh *mesh, texture_atlas *atlas) {
    const int fitting = (int)fmin(side, sqrt(most_texels));
    const float scale = choose_scale(charts, fitting, atlas);
    const char *flag = fitting < side ? "--max-memory" : "--texture-size";
    if (scale == 0) {
        machine->status = vlp_fail(machine->run,
                                   "the mesh's %zu charts do not fit in a texture of %d×%d; raise "
                                   "%s or lower --triangles",
                                   charts->count, fitting, fitting, flag);
        return false;
    }
    if (scale < 1 && fitting < side)
        vlp_warn(machine->run,
                 "the texture is at most %d pixels a side, to save memory; %s sets this", fitting,
                 flag);
    const size_t count = (size_t)atlas->width * (size_t)atlas->height;
    atlas->owners = surface_take(machine, count, sizeof *atlas->owners);
    atlas->texels = surface_take(machine, mesh->triangle_count, sizeof *atlas->texels);
    split_vertices(machine, charts, scale, atlas, mesh);
    if (!vlp_machine_works(machine))
        return false;
    memset(atlas->owners, UINT8_MAX, count * sizeof *atlas->owners);
    return vlp_machine_for(machine, stage, (int)charts->count, claim_chart,
                           &(placing){charts, mesh, atlas});
}

/* False if the row has no used texel. */
static bool fill_row(const uint32_t *owners, uint8_t (*colours)[3], int width) {
    int before = -1;
    for (int after = 0; after <= width; after++) {
        if (after < width && owners[after] == ATLAS_UNUSED)
            continue;
        if (before < 0 && after == width)
            return false;
        for (int x = before + 1; x < after; x++) {
            const bool goes_on = after == width || (before >= 0 && x - before < after - x);
            memcpy(colours[x], colours[goes_on ? before : after], sizeof *colours);
        }
        before = after;
    }
    return true;
}

void atlas_fill_gaps(const texture_atlas *atlas, uint8_t (*colours)[3]) {
    const size_t width = (size_t)atlas->width;
    for (size_t first = 0; first < width * (size_t)atlas->height; first += width) {
        if (fill_row(atlas->owners + first, colours + first, atlas->width))
            continue;
        if (first)
            memcpy(colours + first, colours + first - width, width * sizeof *colours);
        else
            memset(colours, 0, width * sizeof *colours);
    }
}
