/* SDL's events, in batches that ImGui can take in one frame. */
#include "app/viewer/loop.h"
#include "app/viewer/model/files/files.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* SDL makes one event of closing the window, Ctrl-C and SIGTERM. Nobody is there to answer a
 * question about the last. */
static volatile sig_atomic_t is_terminated;
static struct sigaction sdl_action;

static void note_termination(int number) {
    is_terminated = 1;
    sdl_action.sa_handler(number);
}

/* Readers map their files, and another program may cut one short while it is being read. The reader
 * then sees zeros, and the file's watch has it read again. */
static size_t page_bytes;

static void stand_in_for_page(int number, siginfo_t *fault, G_GNUC_UNUSED void *context) {
    char *page = (char *)fault->si_addr - (uintptr_t)fault->si_addr % page_bytes;
    if (fault->si_code == BUS_ADRERR &&
        mmap(page, page_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page)
        return;
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* With no display, SDL waits for an event by looking a thousand times a second, which takes a tenth
 * of a core. Only this program's threads then push events, so the loop waits for them instead. It
 * looks now and then for the sake of signals. */
enum { SIGNAL_PERIOD_MS = 250 };
static GAsyncQueue *wakings; /* NULL if there is a display */

void vlp_events_wake(void) {
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
    if (wakings)
        g_async_queue_push(wakings, wakings);
}

void vlp_events_start(void) {
    wakings = vlp_display_exists() ? NULL : g_async_queue_new();
    page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    sigaction(SIGBUS,
              &(struct sigaction){.sa_sigaction = stand_in_for_page, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGTERM, NULL, &sdl_action);
    if (sdl_action.sa_handler != SIG_DFL && sdl_action.sa_handler != SIG_IGN)
        sigaction(SIGTERM, &(struct sigaction){.sa_handler = note_termination}, NULL);
}

void vlp_events_stop(void) {
    g_clear_pointer(&wakings, g_async_queue_unref);
    sigaction(SIGTERM, &sdl_action, NULL);
}

static void handle(vlp_viewer *viewer, const SDL_Event *event) {
    vlp_ui_event(event);
    if (event->type == SDL_KEYDOWN || event->type == SDL_MOUSEBUTTONDOWN)
        viewer->document.messages.news[0] = '\0';
    if (event->type == SDL_QUIT && is_terminated) {
        viewer->document.closing = true;
    } else if (event->type == SDL_QUIT) {
        vlp_close_ask(&viewer->document, (vlp_close_request){.kind = VLP_QUITTING});
    } else if (event->type == SDL_KEYDOWN) {
        vlp_keys_press(viewer, event->key.keysym);
    } else if (event->type == SDL_DROPFILE) {
        vlp_document_open(&viewer->document, event->drop.file, true);
        SDL_free(event->drop.file);
    } else if (event->type == SDL_DROPTEXT) {
        SDL_free(event->drop.file);
    }
}

/* ImGui polls keys and buttons. It would miss one that is let go within the same frame, or take a
 * click for one at the pointer's later place. Plain characters reach it as text, which is queued.
 */
static bool needs_own_frame(const SDL_Event *event) {
    if (event->type != SDL_KEYDOWN)
        return event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
    const SDL_Keysym key = event->key.keysym;
    return key.sym < SDLK_SPACE || key.sym >= SDLK_DELETE || key.mod & KMOD_CTRL;
}

static bool peek(SDL_Event *event, SDL_eventaction action) {
    return SDL_PeepEvents(event, 1, action, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;
}

static void await_event(int wait_ms) {
    if (wakings)
        g_async_queue_timeout_pop(wakings, 1000 * (guint64)MIN(wait_ms, SIGNAL_PERIOD_MS));
    else
        SDL_WaitEventTimeout(NULL, wait_ms);
}

bool vlp_events_take(vlp_viewer *viewer, int wait_ms) {
    SDL_Event event;
    SDL_PumpEvents();
    if (wait_ms && !peek(&event, SDL_PEEKEVENT))
        await_event(wait_ms);
    bool acted = false;
    while (peek(&event, SDL_PEEKEVENT) && !(acted && needs_own_frame(&event))) {
        peek(&event, SDL_GETEVENT);
        /* Such an event only wakes the loop, for a task that may have been collected already. */
        if (event.type == SDL_USEREVENT || event.type == SDL_POLLSENTINEL)
            continue;
        handle(viewer, &event);
        acted = true;
        if (needs_own_frame(&event))
            break;
    }
    return acted;
}
