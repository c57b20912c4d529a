/* For --stdin: each line of standard input comes to the loop as a file dropped on the window. */
#include "app/viewer/loop.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { LONGEST_LINE = 4096 };

struct vlp_piped_paths {
    GThread *thread;
    int stop; /* an eventfd */
};

static void drop(GString *line) {
    if (line->len && line->str[line->len - 1] == '\r')
        g_string_truncate(line, line->len - 1);
    if (!line->len)
        return;
    SDL_Event event = {.type = SDL_DROPFILE};
    event.drop.file = SDL_strdup(line->str);
    if (SDL_PushEvent(&event) != 1)
        SDL_free(event.drop.file);
    g_string_truncate(line, 0);
}

static void *read_lines(void *memory) {
    const vlp_piped_paths *piped = memory;
    struct pollfd sources[] = {{piped->stop, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    g_autoptr(GString) line = g_string_new(NULL);
    for (;;) {
        if (poll(sources, G_N_ELEMENTS(sources), -1) < 0 && errno == EINTR)
            continue;
        char letter;
        if (sources[0].revents || read(STDIN_FILENO, &letter, 1) != 1)
            break;
        if (letter == '\n')
            drop(line);
        else if (line->len < LONGEST_LINE)
            g_string_append_c(line, letter);
    }
    if (!sources[0].revents)
        drop(line);
    return NULL;
}

vlp_piped_paths *vlp_piped_paths_start(void) {
    vlp_piped_paths *piped = g_new(vlp_piped_paths, 1);
    piped->stop = eventfd(0, EFD_CLOEXEC);
    piped->thread = g_thread_new("piped paths", read_lines, piped);
    return piped;
}

void vlp_piped_paths_stop(vlp_piped_paths *piped) {
    eventfd_write(piped->stop, 1);
    g_thread_join(piped->thread);
    close(piped->stop);
    g_free(piped);
}
