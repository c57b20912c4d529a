/* A finished item, as a store's result: its scenes under their ports' keys, its note, and the
 * metrics and warnings that it gave. */
#pragma once

#include "app/host/items/deck.h"
#include "app/host/store/result.h"

/* Gives the item a copy of the note. */
bool vlp_item_add_note(vlp_result *item, vlp_runtime *runtime, const void *note, size_t bytes,
                       GError **error);
/* With no data if it has none. It stays the item's. */
vlp_array vlp_item_note(const vlp_result *item);
/* NULL unless all of the item is there and sound. It reads every part. */
vlp_result *vlp_item_load_checked(const char *folder, vlp_runtime *runtime, vlp_key key);
/* The file of its value at that index, which is a scene. */
char *vlp_item_scene_path(const char *folder, const vlp_result *item, int index);
/* What a deck is told of one that has been filed. */
json_t *vlp_item_outcome(const char *folder, const vlp_result *item);
