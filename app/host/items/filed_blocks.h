/* The parts of a scene that lie in the files of items. Few of those are open at once, since there
 * may be thousands. Reading is thread-safe. */
#pragma once

#include "app/host/items/work_folder.h"
#include "scene/octree/octree.h"

typedef struct vlp_filed_blocks vlp_filed_blocks;

vlp_filed_blocks *vlp_filed_blocks_new(vlp_work_folder *folder);
void vlp_filed_blocks_free(vlp_filed_blocks *filed);
/* Gives `scene` the blocks and whole-scene parts of `item`, which was read from `path`. */
bool vlp_filed_blocks_add(vlp_filed_blocks *filed, vlp_scene *scene, const vlp_scene *item,
                          const char *path, GError **error);
/* Whether the block is filed. `filed` may be NULL. */
bool vlp_filed_blocks_have(const vlp_filed_blocks *filed, size_t block);
/* As a vlp_part_reader. What is not filed comes with NULL data. */
bool vlp_filed_blocks_read(vlp_filed_blocks *filed, size_t block, const char *part,
                           size_t max_bytes, vlp_array *array, GError **error);
