#include "depth_buffer.h"

enum { BATCH = 2048, RIM_STEPS = 8, MOST_SPLITS = 40 };

/* In pixels. Over so short a side a lens bends no line, and nearness is linear. */
static const float LONGEST_SIDE = 24;

typedef struct drawing {
    const indexed_mesh *mesh;
    const depth_buffer *buffer;
    float cosine, sine; /* of a cone about the camera's axis that holds the whole picture */
} drawing;

/* A part of a triangle, as offsets from the camera. */
typedef struct fragment {
    vlp_vec corners[3];
} fragment;

static float cone_angle(const device_view *view) {
    float least = 1;
    for (int row = 0; row <= RIM_STEPS; row++)
        for (int column = 0; column <= RIM_STEPS; column++) {
            const vlp_ray ray =
                vlp_optics_ray(&view->optics, (float)(view->optics.width * column) / RIM_STEPS,
                               (float)(view->optics.height * row) / RIM_STEPS);
            least = vlp_minf(least, ray.depth_scale);
        }
    return vlp_minf(1.05F * acosf(least), (float)M_PI);
}

static bool meets_cone(const drawing *job, vlp_vec centre, float radius) {
    const vlp_vec axis = view_axis(&job->buffer->view);
    const float aside = vlp_vec_length(vlp_vec_cross(centre, axis));
    return aside * job->cosine - vlp_vec_dot(centre, axis) * job->sine <= radius;
}

static void raise_to(float *nearness, float value) {
    float seen;
    __atomic_load(nearness, &seen, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange(nearness, &seen, &value, true,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

/* Gives whether it may reach into the picture. */
static bool fill(const depth_buffer *buffer, const fragment *part) {
    const vlp_optics *optics = &buffer->view.optics;
    raster_point at[3];
    float nearness[3];
    for (int corner = 0; corner < 3; corner++) {
        float pixel[2] = {NAN, NAN};
        view_project(&buffer->view, part->corners[corner], pixel);
        if (!isfinite(pixel[0] + pixel[1]))
            return true;
        at[corner] = (raster_point){pixel[0], pixel[1]};
        nearness[corner] = 1 / vlp_vec_length(part->corners[corner]);
    }
    const raster_triangle flat = raster_triangle_of(at);
    const raster_box box = raster_bounds(at, 0, optics->width, optics->height);
    RASTER_EACH (box, x, y) {
        const vlp_vec shares = raster_shares(&flat, x, y);
        if (raster_least(shares) >= -1e-3F)
            raise_to(&buffer->nearness[view_index(&buffer->view, 0, x, y)],
                     vlp_vec_dot(shares, vlp_vec_load(nearness)));
    }
    return box.right > 0 && box.bottom > 0 && box.left < optics->width && box.top < optics->height;
}

/* Halves its longest side until that is short. Gives whether it may reach into the picture. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than MOST_SPLITS. */
static bool draw(const drawing *job, fragment part, int splits) {
    int longest = 0;
    float length = 0;
    for (int side = 0; side < 3; side++) {
        const float own =
            vlp_vec_length(vlp_vec_sub(part.corners[side], part.corners[(side + 1) % 3]));
        longest = own > length ? side : longest;
        length = vlp_maxf(length, own);
    }
    const vlp_vec middle =
        vlp_vec_scale(vlp_vec_add(part.corners[longest], part.corners[(longest + 1) % 3]), 0.5F);
    if (splits == MOST_SPLITS || !meets_cone(job, middle, length))
        return false;
    if (length * job->buffer->view.optics.fx <= LONGEST_SIDE * vlp_vec_length(middle))
        return fill(job->buffer, &part);
    fragment other = part;
    part.corners[longest] = other.corners[(longest + 1) % 3] = middle;
    const bool shows = draw(job, part, splits + 1);
    return draw(job, other, splits + 1) || shows;
}

static void draw_batch(const void *context, int batch, int worker) {
    (void)worker;
    const drawing *job = context;
    const size_t first = (size_t)batch * BATCH;
    for (size_t triangle = first; triangle < first + BATCH && triangle < job->mesh->triangle_count;
         triangle++) {
        fragment whole;
        for (int corner = 0; corner < 3; corner++)
            whole.corners[corner] =
                view_offset(&job->buffer->view, indexed_corner(job->mesh, triangle, corner));
        job->buffer->in_sight[triangle] = draw(job, whole, 0);
    }
}

bool depth_buffer_draw(vlp_machine *machine, vlp_stage stage, const indexed_mesh *mesh,
                       const depth_buffer *buffer) {
    const float angle = cone_angle(&buffer->view);
    memset(buffer->nearness, 0, device_view_pixels(&buffer->view) * sizeof *buffer->nearness);
    return vlp_machine_for(machine, stage, (int)(mesh->triangle_count / BATCH + 1), draw_batch,
                           &(drawing){mesh, buffer, cosf(angle), sinf(angle)});
}
