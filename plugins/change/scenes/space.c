#include "space.h"

#include "../state/pixel_result.h"

typedef struct line {
    const space *in;
    vlp_ray ray;
    vlp_walk walk;
    float length;
    vlp_segment segment;
    float density, edge; /* of the segment's leaf */
} line;

static line line_of(const space *in, vlp_vec from, vlp_vec along, float length) {
    const vlp_vec start = vlp_vec_add(from, in->shift);
    return (line){in,
                  {.origin = {start.x, start.y, start.z}, .direction = {along.x, along.y, along.z}},
                  .length = length};
}

static bool line_next(line *way) {
    const packed_scene *scene = &way->in->scene;
    while (!vlp_walk_next(&way->walk, scene->trees, &way->segment))
        if (!vlp_walk_enter(&way->walk, &way->ray, way->walk.end, scene->grids,
                            scene->format.grid_count))
            return false;
    way->density = scene->densities[way->segment.leaf.cell];
    way->edge = (float)(VLP_TREE_SIDE >> way->segment.leaf.depth) /
                scene->grids[way->walk.grid].cells_per_unit;
    return way->segment.start <= way->length;
}

static occupancy occupancy_of(const line *way) {
    return way->density < 0 ? UNSEEN : is_solid(way->density, way->edge) ? SOLID : FREE;
}

occupancy space_at(const space *in, vlp_vec point) {
    line way = line_of(in, point, vlp_vec_of(0, 0, 1), 0);
    return line_next(&way) ? occupancy_of(&way) : UNSEEN;
}

float space_way_out(const space *in, vlp_vec from, vlp_vec along, float length) {
    for (line way = line_of(in, from, along, length); line_next(&way);)
        if (occupancy_of(&way) == FREE)
            return way.segment.start;
    return INFINITY;
}

static vlp_vec tone_of_cell(const packed_scene *scene, size_t cell) {
    float mean[3] = {0, 0, 0}, rgb[3];
    if (!scene->records)
        return vlp_vec_of(0, 0, 0);
    vlp_record_add_mean(scene->format.record,
                        vlp_record_at(scene->format.record, scene->records, cell), 1, mean);
    mean_to_rgb(scene->format, mean, rgb);
    return tone_of(pixel_colour(pack_colour(vlp_vec_load(rgb))), true);
}

sounding space_sound(const space *in, vlp_vec from, vlp_vec along, float length) {
    float seen = 0, left = logf(2);
    for (line way = line_of(in, from, along, length); line_next(&way);) {
        const float crossed = fminf(way.segment.length, length - way.segment.start);
        if (way.density * crossed >= left)
            return (sounding){way.segment.start + left / way.density, way.segment.start - seen,
                              way.edge, tone_of_cell(&in->scene, way.segment.leaf.cell)};
        if (way.density >= 0) {
            left -= way.density * crossed;
            seen += crossed;
        }
    }
    return (sounding){.hit = INFINITY, .unseen = length - seen};
}
