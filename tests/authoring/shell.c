#include "tests/authoring/shell.h"

#include "tests/support/check.h"

static char *run(const char *lines, bool succeeds, const char *words) {
    char *command[] = {"bash", "-e", "-o", "pipefail", "-c", (char *)lines, NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "BUILD", BUILD_FOLDER, TRUE);
    g_autofree char *messages = NULL;
    char *output = NULL;
    int ending = 0;
    SUCCEEDS(g_spawn_sync(NULL, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                          &messages, &ending, &error));
    REQUIRE((ending == 0) == succeeds, "%s\nended with 0x%x:\n%s%s", lines, (unsigned)ending,
            output, messages);
    CONTAINS(messages, words);
    return output;
}

char *shell_output(const char *lines) {
    return run(lines, true, "");
}

void shell_run(const char *lines) {
    g_free(run(lines, true, ""));
}

void shell_fails(const char *lines, const char *words) {
    g_free(run(lines, false, words));
}
