#include "app/host/items/item_file.h"

#include "app/host/items/job_key.h"
#include "app/host/store/result_file.h"
#include "app/host/store/store.h"

#include <glib/gstdio.h>

bool vlp_item_add_note(vlp_result *item, vlp_runtime *runtime, const void *note, size_t bytes,
                       GError **error) {
    if (item->count == VLP_MAX_PORTS)
        return VLP_REFUSE(error, "an item with %d scenes has no room for a note", item->count);
    vlp_value *value = item->values[item->count++] = vlp_value_new(runtime, VLP_FIELD, "note", 1);
    vlp_array array = {g_memdup2(note, bytes), {{(int64_t)bytes}, 1, 1, VLP_U8}};
    return vlp_value_adopt_part(value, 0, NULL, &array, error);
}

vlp_array vlp_item_note(const vlp_result *item) {
    vlp_value *last = item->count ? item->values[item->count - 1] : NULL;
    g_autoptr(vlp_buffer) buffer = last ? vlp_value_held_part(last, 0, NULL) : NULL;
    vlp_array note;
    return buffer && vlp_buffer_view(buffer, VLP_CPU, &note, NULL) ? note : (vlp_array){0};
}

vlp_result *vlp_item_load_checked(const char *folder, vlp_runtime *runtime, vlp_key key) {
    g_autoptr(vlp_result) item = vlp_store_load(folder, runtime, key);
    if (!item || strcmp(item->identity.text, key.text) != 0)
        return NULL;
    for (int index = 0; index < item->count; index++)
        if (item->values[index]->scene &&
            !vlp_scene_visit_parts(item->values[index]->scene, NULL, NULL, NULL))
            return NULL;
    return g_steal_pointer(&item);
}

char *vlp_item_scene_path(const char *folder, const vlp_result *item, int index) {
    g_autofree char *path = vlp_store_path(folder, item->key);
    return vlp_result_scene_path(path, index);
}

json_t *vlp_item_outcome(const char *folder, const vlp_result *item) {
    double bytes = 0;
    for (int index = 0; index < item->count; index++) {
        g_autofree char *path = item->values[index]->scene
                                    ? vlp_item_scene_path(folder, item, index)
                                    : vlp_store_path(folder, item->key);
        GStatBuf status;
        bytes += g_stat(path, &status) == 0 ? (double)status.st_size : 0;
    }
    return json_pack("{sf sf}", "compute_ms", item->compute_ms, "bytes", bytes);
}
