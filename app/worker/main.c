/* The program that runs one plugin for the host. It takes the plugin's path and the memory limit.
 */
#include "app/host/registry/library.h"

#include <voxloupe/voxloupe.h>

int main(int count, char **words) {
    if (count != 3 || !voxloupe_worker_prepare()) {
        (void)fputs("voxloupe starts this program itself, to run a plugin in it.\n", stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    const vlp_plugin *plugin = vlp_plugin_load(words[1], &error);
    voxloupe_worker_serve(plugin, error ? error->message : NULL,
                          g_ascii_strtoull(words[2], NULL, 10));
    return 0;
}
