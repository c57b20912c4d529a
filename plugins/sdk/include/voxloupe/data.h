/* The data that host and plugins exchange: arrays, cameras, calibrations and scene blocks.
 * Numbers and layouts here are part of the ABI. They are added to and never changed. */
#ifndef VOXLOUPE_DATA_H
#define VOXLOUPE_DATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where code runs, and equally where memory lies. */
typedef enum vlp_backend { VLP_CPU = 0, VLP_CUDA = 1, VLP_OPENCL = 2 } vlp_backend;

/* What a value means. Each is a bit, so that an input port can accept several. */
typedef enum vlp_kind {
    VLP_IMAGE = 1 << 0,     /* grey, grey + alpha, RGB or RGBA; reals run from 0 to 1 */
    VLP_MASK = 1 << 1,      /* zero or not */
    VLP_DISPARITY = 1 << 2, /* pixels; left (x, y) matches right (x - d, y); NaN is unknown */
    VLP_DEPTH = 1 << 3,     /* world units along the optical axis; NaN is unknown */
    VLP_LABELS = 1 << 4,    /* integers that name regions */
    VLP_FIELD = 1 << 5,     /* any other numbers on a grid */
    /* An item a photograph, each with a vlp_camera. The part "depth" is listed if any view has a
     * depth image: a VLP_DEPTH in VLP_F32 of the camera's size, all NaN for a view with none. */
    VLP_VIEWS = 1 << 6,
    VLP_SCENE = 1 << 7, /* an item a block, each with a vlp_block */
    /* The cameras of a stereo rig. It has no parts: ask for its vlp_calibration. */
    VLP_CALIBRATION = 1 << 8,
    /* The part NULL holds x, y and z as three channels of reals, in a list or on any grid. An
     * element with a NaN is no point. The part "colour", if any, gives each one RGB in VLP_U8. */
    VLP_POINTS = 1 << 9,
    /* One item of lists (rank 1, three channels), which may be empty. The part NULL holds the
     * vertices in VLP_F32 or VLP_F64, and "colour", if any, their RGB in VLP_U8. "triangles" holds
     * indices of vertices in VLP_U32, counter-clockwise as seen from the front or outside. */
    VLP_MESH = 1 << 10,
    /* One item, with a part on VLP_CPU for each vlp_column of its port, named by the column's key.
     * The first extent of each is the number of rows, which may be 0. */
    VLP_TABLE = 1 << 11,
    /* To the nearest site, on a grid of any rank: negative inside, and infinite if there is none.
     */
    VLP_DISTANCE = 1 << 12,
    /* Each element's site, as in SciPy: shape (rank, ...) holds its index along each axis, or -1.
     */
    VLP_SITES = 1 << 13,
    VLP_PROBABILITY = 1 << 14 /* reals from 0 to 1 on a grid; NaN is unknown */
} vlp_kind;

/* Element types. Each is a bit, like the kinds. */
typedef enum vlp_type {
    VLP_U8 = 1 << 0,
    VLP_U16 = 1 << 1,
    VLP_U32 = 1 << 2,
    VLP_U64 = 1 << 3,
    VLP_I8 = 1 << 4,
    VLP_I16 = 1 << 5,
    VLP_I32 = 1 << 6,
    VLP_I64 = 1 << 7,
    VLP_F32 = 1 << 8,
    VLP_F64 = 1 << 9
} vlp_type;

enum { VLP_MAX_RANK = 5 };

/* A dense grid in C order with interleaved channels. An image has rank 2 and the extents
 * (height, width), top row first. This struct is nested in others, so it never grows. */
typedef struct vlp_shape {
    int64_t extent[VLP_MAX_RANK];
    int32_t rank;
    int32_t channels;
    vlp_type type;
} vlp_shape;

typedef struct vlp_array {
    void *data; /* a pointer on the CPU, a device pointer in CUDA, a cl_mem in OpenCL */
    vlp_shape shape;
} vlp_array;

/* What stands in place of a spacing for an axis that does not run through space. */
enum { VLP_TIME_AXIS = -1, VLP_CHANNEL_AXIS = -2 };

/* Where the elements of an array lie. Zeros say nothing. The lists run in the array's order, so
 * z, y, x for a volume. */
typedef struct vlp_placement {
    uint32_t size; /* of this struct in the plugin */
    uint32_t has_origin;
    /* Between elements. Channels that are no colours have VLP_CHANNEL_AXIS after the last axis. */
    double spacing[VLP_MAX_RANK];
    double origin[VLP_MAX_RANK]; /* the centre of the first element */
    char unit[16];               /* of both, such as "mm" */
    /* Unit vectors in the world's x, y and z: first of the last axis in space, then of those before
     * it. Zeros stand for x, y and z themselves. `origin` is a point of the world either way. */
    double direction[3][3];
    char space[32]; /* NRRD's name for the world, such as "right-anterior-superior" */
} vlp_placement;

typedef enum vlp_lens_model {
    VLP_PERSPECTIVE = 0, /* `distortion` is k1, k2, p1, p2, k3, k4, k5, k6, as in OpenCV */
    VLP_FISHEYE = 1      /* equidistant; `distortion` starts with k1 to k4, as in cv::fisheye */
} vlp_lens_model;

/* What is not known of a bare photograph's camera. */
typedef enum vlp_unknown {
    VLP_UNKNOWN_POSE = 1 << 0, /* it lies at the origin, and is not turned */
    /* The principal point is the picture's middle, there is no distortion, and the focal length is
     * EXIF's, which may be some percent off. */
    VLP_UNKNOWN_LENS = 1 << 1,
    VLP_UNKNOWN_FOCAL = 1 << 2 /* EXIF gives none either, so it is 1.2 times the longer side */
} vlp_unknown;

/* Where vlp_camera.position comes from. All views of a set that have one have it from the same. */
typedef enum vlp_position_source {
    VLP_NO_POSITION = 0,
    /* East, north and up from the set's origin on Earth. Cheap receivers' heights may drift. */
    VLP_GPS_POSITION = 1,
    VLP_LISTED_POSITION = 2 /* from --positions, in the user's own frame, which may have any up */
} vlp_position_source;

/* A posed camera: x right, y down, z forward. The first pixel's centre is (0.5, 0.5).
 * With (x, y, z) = rotation (X - centre), X falls at (fx x + skew y, fy y) / z + (cx, cy),
 * once the lens has moved (x, y) / z as in voxloupe/lens.h. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is part of the ABI. */
typedef struct vlp_camera {
    uint32_t size; /* of this struct in the host */
    int32_t width, height;
    double fx, fy, cx, cy, skew;
    double rotation[9]; /* world to camera, by rows */
    double centre[3];
    double distortion[8];
    vlp_lens_model lens;

    /* Of a posed view, all the rest is zero but `device`. */
    uint32_t unknown; /* vlp_unknown bits */
    /* From 1, and equal for the views of an input that can share a lens: they have the same make,
     * model, serial number, focal length and size or, once posed, the same lens. */
    int32_t device;
    /* How many quarter turns clockwise set the picture upright, as EXIF says. Pixels are given and
     * counted as they are stored. */
    int32_t quarter_turns;
    vlp_position_source position_source;
    double position[3]; /* where the centre was measured to be, in metres */
    double accuracy[2]; /* its standard deviation in x and y, and in z; 0 if none is stated */
} vlp_camera;

/* Where one view sees one point, in that view's pixels as vlp_camera counts them. */
typedef struct vlp_sighting {
    uint32_t point, view;
    float x, y;
} vlp_sighting;

/* The parts of a whole set of views, at the item VLP_WHOLE_SET. Ask `has` before reading one.
 *
 * Tie points, which are all three or none: */
#define VLP_TIE_POINTS "points"       /* vlp_list_shape(points, 3, VLP_F64) */
#define VLP_TIE_COLOURS "colours"     /* vlp_list_shape(points, 3, VLP_U8) */
#define VLP_TIE_SIGHTINGS "sightings" /* vlp_sightings_shape, in any order */
/* Ground control on a VLP_UNPOSED input, likewise. It is in the frame of vlp_camera.position: east,
 * north and up, in metres. Its heights may have another zero than those of GPS. */
#define VLP_CONTROL_POINTS "control"      /* vlp_list_shape(points, 3, VLP_F64) */
#define VLP_CONTROL_NAMES "control_names" /* (points, bytes) of VLP_U8; each row is a text */
#define VLP_CONTROL_SIGHTINGS "control_sightings" /* vlp_sightings_shape */

/* A stereo rig, left camera first. Its world is the frame of the left camera that took the
 * pictures, in the unit of length of the calibration's file. */
typedef struct vlp_calibration {
    uint32_t size; /* of this struct in the host */
    uint32_t raw;  /* 1 if the pictures must be resampled for `rectified`; 0 if they fit it */
    const vlp_camera *cameras[2]; /* that took the pictures */
    /* At the same centres, with no skew or distortion. They share all else but cx, and the right
     * one lies along the left one's +x, so that a point falls on one row in both. */
    const vlp_camera *rectified[2];
    /* The scene's disparities lie within these, as Middlebury's ndisp says. Where the file says
     * nothing, they are that of a point at infinity, and INFINITY. */
    double least_disparity, most_disparity;
} vlp_calibration;

/* A block of a scene: a dense grid of cubic octrees (voxloupe/kernel/tree.h). */
typedef struct vlp_block {
    uint32_t size; /* of this struct in the host */
    int32_t id[3];
    int32_t trees[3];
    int32_t max_depth; /* to which a tree may be refined, 0 to 3 */
    double origin[3];  /* the least corner, in world units */
    double tree_edge;
} vlp_block;

static inline size_t vlp_type_bytes(vlp_type type) {
    if (type & (VLP_U8 | VLP_I8))
        return 1;
    if (type & (VLP_U16 | VLP_I16))
        return 2;
    return (type & (VLP_U32 | VLP_I32 | VLP_F32)) ? 4 : 8;
}

static inline vlp_shape vlp_image_shape(int64_t width, int64_t height, int32_t channels,
                                        vlp_type type) {
    const vlp_shape shape = {{height, width, 0, 0, 0}, 2, channels, type};
    return shape;
}

static inline vlp_shape vlp_list_shape(int64_t count, int32_t channels, vlp_type type) {
    const vlp_shape shape = {{count, 0, 0, 0, 0}, 1, channels, type};
    return shape;
}

/* Of a part whose elements are vlp_sighting. */
static inline vlp_shape vlp_sightings_shape(int64_t count) {
    return vlp_list_shape(count, 4, VLP_U32);
}

/* Of a block's part "trees", whose elements are vlp_tree. */
static inline vlp_shape vlp_block_tree_shape(const vlp_block *block) {
    const vlp_shape shape = {
        {block->trees[0], block->trees[1], block->trees[2], 0, 0}, 3, 4, VLP_U32};
    return shape;
}

/* The number of elements, channels included. */
static inline size_t vlp_shape_count(const vlp_shape *shape) {
    size_t count = (size_t)shape->channels;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= (size_t)shape->extent[axis];
    return count;
}

static inline size_t vlp_shape_bytes(const vlp_shape *shape) {
    return vlp_shape_count(shape) * vlp_type_bytes(shape->type);
}

/* An element of any type, from an array on the CPU. */
static inline double vlp_array_get(const vlp_array *array, size_t index) {
    switch (array->shape.type) {
    case VLP_U8:
        return ((const uint8_t *)array->data)[index];
    case VLP_U16:
        return ((const uint16_t *)array->data)[index];
    case VLP_U32:
        return ((const uint32_t *)array->data)[index];
    case VLP_U64:
        return (double)((const uint64_t *)array->data)[index];
    case VLP_I8:
        return ((const int8_t *)array->data)[index];
    case VLP_I16:
        return ((const int16_t *)array->data)[index];
    case VLP_I32:
        return ((const int32_t *)array->data)[index];
    case VLP_I64:
        return (double)((const int64_t *)array->data)[index];
    case VLP_F32:
        return ((const float *)array->data)[index];
    case VLP_F64:
        break;
    }
    return ((const double *)array->data)[index];
}

#endif
