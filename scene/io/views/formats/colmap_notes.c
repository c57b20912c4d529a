#include "scene/io/views/formats/colmap_notes.h"

#include "scene/io/path.h"
#include "scene/io/stored_path.h"
#include "scene/io/views/reading/paths.h"

enum { MAX_MIB = 64 };

static bool read_masks(json_t *masks, const char *const folders[2], vlp_colmap_notes *notes,
                       GError **error) {
    const char *name, *image;
    json_t *mask;
    json_object_foreach(masks, name, mask) {
        int inverted = 0;
        if (!vlp_json_unpack(mask, error, "{ss s?b}", "image", &image, "inverted", &inverted))
            return false;
        g_hash_table_insert(notes->masks, vlp_stored_text_read(name),
                            vlp_stored_path_find(folders, image));
        if (inverted)
            g_hash_table_add(notes->inverted, vlp_stored_text_read(name));
    }
    return true;
}

static bool read_members(json_t *root, const char *model, vlp_colmap_notes *notes, GError **error) {
    const char *stored, *photographs;
    json_int_t checksum;
    if (!vlp_json_unpack(root, error, "{ss ss sI}", "folder", &stored, "photographs", &photographs,
                         "images_crc32", &checksum))
        return false;
    g_autofree char *folder = vlp_path_absolute(model), *written_in = vlp_stored_text_read(stored);
    g_autofree char *images = g_build_filename(model, "images.bin", NULL);
    const char *const folders[2] = {folder, g_path_is_absolute(written_in) ? written_in : folder};
    notes->photographs = vlp_stored_path_find(folders, photographs);
    notes->is_current = checksum == vlp_file_checksum(images);
    return read_masks(json_object_get(root, "masks"), folders, notes, error) &&
           (!notes->is_current || vlp_datum_read(root, &notes->datum, error));
}

bool vlp_colmap_notes_read(const char *model, vlp_colmap_notes *notes, GError **error) {
    *notes = (vlp_colmap_notes){
        .masks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .inverted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!vlp_folder_has(model, VLP_NOTES_FILE))
        return true;
    g_autofree char *path = g_build_filename(model, VLP_NOTES_FILE, NULL);
    json_auto_t *root = vlp_json_read(path, MAX_MIB, 0, error);
    return (root && read_members(root, model, notes, error)) || vlp_blame(error, path);
}

void vlp_colmap_notes_clear(vlp_colmap_notes *notes) {
    g_free(notes->photographs);
    g_clear_pointer(&notes->masks, g_hash_table_unref);
    g_clear_pointer(&notes->inverted, g_hash_table_unref);
}

bool vlp_colmap_notes_write(vlp_staging *staging, const char *model, const vlp_views *views,
                            const char *photographs, const GPtrArray *names, uint32_t checksum,
                            GError **error) {
    g_autofree char *folder = vlp_path_absolute(model);
    /* By way of a file in it, since the model's own folder may lie there. */
    g_autofree char *inside = g_build_filename(photographs, VLP_NOTES_FILE, NULL);
    g_autofree char *to_file = vlp_path_relative(folder, inside),
                    *way = g_path_get_dirname(to_file);
    json_auto_t *masks = json_object();
    json_auto_t *root = json_pack("{so so sI}", "folder", vlp_stored_text(folder), "photographs",
                                  vlp_stored_text(way), "images_crc32", (json_int_t)checksum);
    vlp_datum_add(root, &views->datum);
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_view *view = vlp_views_at(views, index);
        json_auto_t *name = vlp_stored_text(names->pdata[index]);
        if (view->mask_path)
            json_object_set_new(masks, json_string_value(name),
                                json_pack("{so sb}", "image",
                                          vlp_stored_path(folder, view->mask_path), "inverted",
                                          view->mask_inverted));
    }
    if (json_object_size(masks))
        json_object_set(root, "masks", masks);
    g_autofree char *path = g_build_filename(model, VLP_NOTES_FILE, NULL);
    return vlp_json_write(staging, path, root, error);
}
