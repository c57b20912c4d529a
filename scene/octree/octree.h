/* A scene: the layout of its blocks, and a way to read each block's parts on demand. */
#pragma once

#include "scene/array.h"
#include "scene/cameras/views.h"

#include <jansson.h>
#include <voxloupe/host.h>
#include <voxloupe/kernel/tree.h>

enum {
    VLP_MAX_BLOCKS = 1 << 16,
    VLP_MAX_TREES_A_SIDE = 1 << 14,
    VLP_MAX_TREES_A_BLOCK = 1 << 26,
    VLP_MAX_PARTS = 1024,
    VLP_MAX_PART_NAME = 200,
    VLP_MAX_RECORD_BYTES = 4096,
    VLP_MAX_BACKGROUND_SIDE = 4096
};

/* Of the part VLP_OBSERVED_EXTENT. */
#define VLP_OBSERVED_SHAPE ((vlp_shape){{7}, 1, 1, VLP_F64})

typedef struct vlp_scene_block {
    vlp_block geometry;
    int initial_depth;          /* of the trees of a block that was never observed */
    double initial_probability; /* that such a leaf holds a surface */
    /* Kept for BOXM2's sake; nothing here depends on them. */
    double edge_y, edge_z, max_megabytes;
} vlp_scene_block;

typedef struct vlp_scene vlp_scene;

/* Fills `array` with one part of one block. A part of unknown layout comes as its bytes, or with
 * NULL data where the block lacks it. The block VLP_WHOLE_SCENE has the `whole_parts`. May be
 * called from several threads at once. */
typedef bool (*vlp_part_reader)(const vlp_scene *scene, size_t block, const char *part,
                                size_t max_bytes, vlp_array *array, GError **error);

struct vlp_scene {
    GArray *blocks;         /* of vlp_scene_block */
    GHashTable *block_ids;  /* to each block's index, plus 1 */
    GPtrArray *parts;       /* of names, ending with NULL: "trees", "alpha" and the appearances */
    GPtrArray *whole_parts; /* likewise, of those that belong to no block */
    GPtrArray *anchor;      /* the geographic anchor's attributes: key, value, key, value... */
    GPtrArray *warnings;    /* of text, from reading */
    vlp_views *views;       /* that it was made from; often none */
    vlp_datum datum;
    char *operation;        /* that made it, or NULL */
    json_t *settings;       /* the text of each parameter that the user set for that, by key */
    double local_origin[3]; /* informational; block origins are absolute */
    int illumination_bins;
    bool painted; /* its colours are not photographed, and so hold no light and shade */
    vlp_part_reader read_part;
    void *source; /* for read_part */
    GDestroyNotify free_source;
};

vlp_scene *vlp_scene_new(void);
void vlp_scene_free(vlp_scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_scene, vlp_scene_free)

static inline const vlp_scene_block *vlp_scene_block_at(const vlp_scene *scene, size_t index) {
    return &g_array_index(scene->blocks, vlp_scene_block, index);
}

/* With BOXM2's usual values for all but the geometry. */
vlp_scene_block vlp_scene_block_of(const vlp_block *geometry);
/* Refuses a block that is malformed, over a limit or has another's id. */
bool vlp_scene_add_block(vlp_scene *scene, const vlp_scene_block *block, GError **error);
/* NULL if no block has the id. */
const vlp_scene_block *vlp_scene_find_block(const vlp_scene *scene, const int32_t id[3]);
void vlp_scene_add_part(vlp_scene *scene, const char *part);
void vlp_scene_add_whole_part(vlp_scene *scene, const char *part);
bool vlp_scene_has_whole_part(const vlp_scene *scene, const char *part);
bool vlp_scene_check_part_count(size_t count, GError **error);
bool vlp_scene_has_appearance(const vlp_scene *scene);
/* Whether it has the corners of voxloupe/kernel/radiance.h. */
bool vlp_scene_is_learned(const vlp_scene *scene);
/* Whether it is learned or has a background, and so may hold surfaces that were not measured. */
bool vlp_scene_has_guesses(const vlp_scene *scene);
/* All zero for a scene with no blocks. */
void vlp_scene_bounds(const vlp_scene *scene, double least[3], double most[3]);

typedef struct vlp_probe {
    size_t block;
    vlp_leaf leaf;
} vlp_probe;

/* Finds the leaf at a world point. False, with no error, outside the scene. */
bool vlp_scene_probe(const vlp_scene *scene, const double point[3], vlp_probe *probe,
                     GError **error);

/* How many cells the part "trees" addresses. */
size_t vlp_trees_cell_count(const vlp_array *trees);
/* The depth of a tree's `offset`th cell. */
int vlp_tree_cell_depth(vlp_tree tree, uint32_t offset);

/* Whether no two trees share a cell, and all cells have 32-bit numbers. */
bool vlp_trees_are_disjoint(const vlp_array *trees);
/* Whether a traversal of the part "trees" is safe. */
bool vlp_trees_check(const vlp_block *block, const vlp_array *trees, GError **error);
/* It becomes the start of a file name in BOXM2. */
bool vlp_part_name_is_valid(const char *part);
/* Whether a part other than "trees" may have this shape in a block of so many cells. */
bool vlp_part_shape_check(const char *part, const vlp_shape *shape, size_t cells, GError **error);
bool vlp_whole_part_shape_check(const char *part, const vlp_shape *shape, GError **error);
