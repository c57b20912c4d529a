/* What flows between operations: items that hold named parts. Reference-counted and thread-safe.
 * The parts of views and scenes are read from disk each time, and live only while in use. */
#pragma once

#include "app/host/memory/buffer.h"
#include "scene/cameras/rig.h"
#include "scene/image/stretch.h"
#include "scene/mesh/mesh.h"
#include "scene/octree/octree.h"
#include "scene/table.h"

typedef struct vlp_value {
    vlp_runtime *runtime;
    vlp_kind kind;
    char *name;
    bool is_file;                 /* an array, points or a mesh whose name is its path */
    int64_t count;                /* of items */
    vlp_views *views;             /* for VLP_VIEWS */
    vlp_scene *scene;             /* for VLP_SCENE */
    struct vlp_value *remembered; /* the views of a scene, if it has any */
    vlp_rigs *rigs;               /* for VLP_CALIBRATION */
    vlp_table *table;             /* for VLP_TABLE */
    vlp_vantage vantage;          /* of points or a mesh */
    vlp_array_metadata metadata;  /* of an array; its `kind` is what the file said, if anything */

    GMutex lock;
    GHashTable *buffers; /* the parts held in memory, by "item/part" */
    GHashTable *kept;    /* what operations derived from the value, by "operation/…" */
    GPtrArray *parts;    /* the names of the parts held in memory, ending with NULL */

    /* What its photographs of each type use, measured when first asked for. */
    GMutex range_lock;
    uint32_t ranged_types;
    vlp_used_range ranges[10]; /* by the bit of the type */

    bool may_have_gone; /* its photographs are ones that a scene remembers */
} vlp_value;

vlp_value *vlp_value_new(vlp_runtime *runtime, vlp_kind kind, const char *name, int64_t count);
/* Each takes over its last argument. */
vlp_value *vlp_value_of_views(vlp_runtime *runtime, const char *name, vlp_views *views);
vlp_value *vlp_value_of_scene(vlp_runtime *runtime, const char *name, vlp_scene *scene);
/* Makes `remembered` from the views that its scene has by now. */
void vlp_value_recall_views(vlp_value *value);
vlp_value *vlp_value_ref(vlp_value *value);
void vlp_value_unref(void *value);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_value, vlp_value_unref)

/* Of a scene or a set. Points and meshes may know their unit. */
static inline vlp_datum vlp_value_datum(const vlp_value *value) {
    return value->scene   ? value->scene->datum
           : value->views ? value->views->datum
                          : (vlp_datum){.is_metric = value->vantage.is_metric};
}

/* Whether a value of this kind can have a part of this shape. */
bool vlp_kind_shape_check(vlp_kind kind, const vlp_shape *shape, GError **error);
/* Whether a value that is being made, other than views, can be given this part. */
bool vlp_value_check_part(const vlp_value *value, int64_t item, const char *part,
                          const vlp_shape *shape, GError **error);
/* A new reference. `part` is NULL for an item's main array. */
vlp_buffer *vlp_value_part(vlp_value *value, int64_t item, const char *part, GError **error);
/* The same, with a view of it on the CPU that lasts as long as the reference. */
vlp_buffer *vlp_value_read(vlp_value *value, int64_t item, const char *part, vlp_array *view,
                           GError **error);
/* A new reference to a view's photograph, which may be reduced as vlp_read_options says. */
vlp_buffer *vlp_value_photograph(vlp_value *value, int64_t item, int least_side, GError **error);
/* A set's tie points on the CPU, checked, or with no data if it has none. They stay the value's. */
bool vlp_value_ties(vlp_value *value, vlp_marks *ties, GError **error);
/* Whether there is such a part. Of a photograph, only the header is read, unless it may have gone.
 */
bool vlp_value_has_part(vlp_value *value, int64_t item, const char *part);
/* A new reference to a part that is held in memory, or NULL. */
vlp_buffer *vlp_value_held_part(vlp_value *value, int64_t item, const char *part);
const char *const *vlp_value_part_names(const vlp_value *value);
/* An item of points or of a mesh, on the CPU and checked. Its arrays stay the value's. */
bool vlp_value_mesh(vlp_value *value, int64_t item, vlp_mesh *mesh, GError **error);
/* Holds a reference to the buffer. */
void vlp_value_set_part(vlp_value *value, int64_t item, const char *part, vlp_buffer *buffer);
/* The same with the buffer of another value's item, if that part is held in memory. */
void vlp_value_share_part(vlp_value *value, int64_t item, vlp_value *from, int64_t from_item,
                          const char *part);
/* As vlp_value_set_part, for an array from g_malloc, whose data it takes over even when it fails.
 */
bool vlp_value_adopt_part(vlp_value *value, int64_t item, const char *part, vlp_array *array,
                          GError **error);
bool vlp_value_adopt_ties(vlp_value *value, vlp_marks *ties, GError **error);
bool vlp_value_has_item(vlp_value *value, int64_t item);
void vlp_value_drop_item(vlp_value *value, int64_t item);

void vlp_value_keep(vlp_value *value, const char *key, vlp_buffer *buffer);
/* A new reference, or NULL. */
vlp_buffer *vlp_value_kept(vlp_value *value, const char *key);
/* Drops all that the operation has kept. */
void vlp_value_forget(vlp_value *value, const char *operation);
