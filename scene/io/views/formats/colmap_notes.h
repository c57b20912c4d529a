/* What a COLMAP model has no room for, in a file beside those that Voxloupe wrote: where its
 * photographs and masks are, and its datum. */
#pragma once

#include "scene/cameras/views.h"
#include "scene/io/staging.h"

#define VLP_NOTES_FILE "voxloupe.json"

typedef struct vlp_colmap_notes {
    char *photographs;    /* the folder that names count from, or NULL if there are no notes */
    GHashTable *masks;    /* of paths, by an image's name */
    GHashTable *inverted; /* the names whose masks are */
    bool is_current;      /* no other program has rewritten the poses since */
    vlp_datum datum;      /* if so */
} vlp_colmap_notes;

/* Errors name the file. Clear the notes even then. */
bool vlp_colmap_notes_read(const char *model, vlp_colmap_notes *notes, GError **error);
void vlp_colmap_notes_clear(vlp_colmap_notes *notes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_colmap_notes, vlp_colmap_notes_clear)

/* `names` are the model's for the views, and `checksum` is that of its images.bin. */
bool vlp_colmap_notes_write(vlp_staging *staging, const char *model, const vlp_views *views,
                            const char *photographs, const GPtrArray *names, uint32_t checksum,
                            GError **error);
