/* Reads a folder for the file browser, off the interface's thread. */
#include "app/viewer/panels/browser/browser.h"
#include "scene/io/path.h"
#include "scene/io/text.h"

#include <glib/gstdio.h>

/* Looking into a folder takes several reads, so the rest of a long list goes unlabelled. */
enum { MOST_RECOGNISING_US = 400000 };

typedef struct reading {
    vlp_task task;
    char *folder;
    GArray *listing;
    vlp_content content;
} reading;

static void listed_clear(void *listed) {
    g_free(((vlp_listed *)listed)->name);
}

static vlp_listed describe(const char *folder, const char *name, bool looks_inside) {
    static const char *const contents[] = {[VLP_ASSORTED] = "folder",
                                           [VLP_HOLDS_SCENE] = "scene",
                                           [VLP_HOLDS_VIEWS] = "posed photographs",
                                           [VLP_HOLDS_PICTURES] = "a few pictures",
                                           [VLP_HOLDS_PHOTOGRAPHS] = "photographs"};
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf facts = {0};
    const bool exists = g_stat(path, &facts) == 0;
    vlp_listed listed = {.name = g_strdup(name), .is_folder = exists && S_ISDIR(facts.st_mode)};
    if (listed.is_folder && looks_inside)
        listed.content = vlp_folder_content(path);
    g_autofree char *size = g_format_size((guint64)facts.st_size);
    g_strlcpy(listed.detail, listed.is_folder ? contents[listed.content] : size,
              sizeof listed.detail);
    return listed;
}

static int folders_first(const void *a, const void *b) {
    return ((const vlp_listed *)b)->is_folder - ((const vlp_listed *)a)->is_folder;
}

static void read_folder(vlp_task *task) {
    reading *work = (reading *)task;
    g_autoptr(GPtrArray) names = vlp_folder_list(work->folder, &task->error);
    const gint64 deadline = g_get_monotonic_time() + MOST_RECOGNISING_US;
    work->content = vlp_folder_content(work->folder);
    for (guint index = 0; names && index < names->len; index++) {
        const vlp_listed listed =
            describe(work->folder, names->pdata[index], g_get_monotonic_time() < deadline);
        g_array_append_val(work->listing, listed);
    }
    g_array_sort(work->listing, folders_first);
}

static void show(vlp_task *task, void *owner) {
    vlp_browser *browser = owner;
    const reading *work = (reading *)task;
    g_autofree char *folder = work->folder;
    g_autoptr(GArray) listing = work->listing;
    if (!browser->action || browser->listing || strcmp(folder, browser->folder) != 0)
        return;
    browser->listing = g_steal_pointer(&listing);
    browser->content = work->content;
    if (task->error && !browser->problem)
        browser->problem = g_utf8_make_valid(task->error->message, -1);
}

void vlp_browser_go_to(vlp_browser *browser, const char *folder) {
    const reading work = {{read_folder, show, browser, VLP_QUICK_LANE, NULL},
                          vlp_path_absolute(folder),
                          g_array_new(FALSE, FALSE, sizeof(vlp_listed)),
                          VLP_ASSORTED};
    g_array_set_clear_func(work.listing, listed_clear);
    g_free(browser->folder);
    browser->folder = g_strdup(work.folder);
    browser->content = VLP_ASSORTED;
    g_clear_pointer(&browser->listing, g_array_unref);
    g_clear_pointer(&browser->problem, g_free);
    vlp_tasks_start(browser->document->tasks, &work, sizeof work);
}
