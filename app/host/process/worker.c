#include "app/host/process/worker.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const double LONGEST_LOAD_S = 20, LONGEST_EXIT_S = 2;

bool vlp_worker_lives(const vlp_worker *worker) {
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)worker->id, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !ending.si_pid;
}

bool vlp_worker_hangs(const vlp_worker *worker) {
    return worker->patience_s > 0 && worker->silent_s >= worker->patience_s;
}

/* Counting waits leaves out the time for which Ctrl-Z stopped both processes. The socket alone
 * would not tell of a death, since a child of the plugin may hold it open. */
static bool keeps_waiting(void *listener) {
    vlp_worker *worker = listener;
    worker->silent_s += VLP_CHANNEL_WAIT_MS / 1000.0;
    return vlp_worker_lives(worker) && !vlp_worker_hangs(worker) &&
           (!worker->on_wait || worker->on_wait(worker->listener));
}

static vlp_worker *spawn(const vlp_launch *launch, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return VLP_REFUSE_NULL(error, "no worker can be started: %s", g_strerror(errno));
    g_autofree char *limit = g_strdup_printf("%zu", launch->memory_limit);
    const char *words[] = {launch->python, launch->program, launch->plugin, limit, NULL};
    GPid id;
    const bool spawned = g_spawn_async_with_pipes_and_fds(
        NULL, words + !launch->python, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
            (launch->reads_terminal ? G_SPAWN_CHILD_INHERITS_STDIN : 0),
        NULL, NULL, -1, -1, -1, &ends[1], (int[]){VLP_WORKER_SOCKET}, 1, &id, NULL, NULL, NULL,
        error);
    close(ends[1]);
    if (!spawned) {
        close(ends[0]);
        return NULL;
    }
    vlp_worker *worker = g_new(vlp_worker, 1);
    *worker = (vlp_worker){
        .channel = {.socket = ends[0], .keeps_waiting = keeps_waiting, .listener = worker},
        .id = id};
    return worker;
}

vlp_worker *vlp_worker_start(const vlp_launch *launch, GError **error) {
    vlp_worker *worker = spawn(launch, error);
    if (!worker)
        return NULL;
    /* Importing a framework from a slow disk may take a minute. */
    worker->patience_s =
        launch->python ? launch->patience_s : MIN(launch->patience_s, LONGEST_LOAD_S);
    vlp_message hello;
    if (!vlp_channel_receive(&worker->channel, &hello) || hello.type != VLP_MESSAGE_HELLO ||
        !(worker->description = vlp_channel_read_rest(&worker->channel))) {
        g_autofree char *cause = vlp_worker_reap(worker);
        return VLP_REFUSE_NULL(error, "while loading, it %s", cause);
    }
    if (hello.port) {
        VLP_REFUSE(error, "%s", hello.port);
        vlp_worker_stop(worker);
        return NULL;
    }
    worker->patience_s = launch->patience_s;
    return worker;
}

void vlp_worker_interrupt(const vlp_worker *worker) {
    kill(worker->id, SIGURG);
}

void vlp_worker_stop(void *memory) {
    vlp_worker *worker = memory;
    worker->on_wait = NULL;
    worker->silent_s = 0;
    worker->patience_s = LONGEST_EXIT_S;
    vlp_message none;
    /* To a forked copy of the host no worker lives, so it leaves the real host's alone. */
    if (vlp_worker_lives(worker) &&
        vlp_channel_send(&worker->channel, &(vlp_message){.type = VLP_MESSAGE_QUIT}))
        vlp_channel_receive(&worker->channel, &none);
    g_free(vlp_worker_reap(worker));
}

static char *describe_ending(const vlp_worker *worker, bool was_there, int ending) {
    if (vlp_worker_hangs(worker))
        return g_strdup_printf("gave no sign of life for %g s, and was ended", worker->patience_s);
    if (WIFEXITED(ending))
        return g_strdup_printf("ended its process, with status %d", WEXITSTATUS(ending));
    if (WTERMSIG(ending) != SIGKILL)
        return g_strdup_printf("crashed (%s)", strsignal(WTERMSIG(ending)));
    return g_strdup(was_there ? "broke off contact, and was ended"
                              : "was killed, as happens when memory runs out");
}

char *vlp_worker_reap(vlp_worker *worker) {
    /* A dying process closes its socket a moment before it can be waited for. */
    for (int wait = 0; wait < 100 && vlp_worker_lives(worker); wait++)
        g_usleep(500);
    const bool was_there = vlp_worker_lives(worker);
    int ending = 0;
    if (was_there)
        kill(worker->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(worker->id, &ending, 0));
    char *cause = describe_ending(worker, was_there, ending);
    close(worker->channel.socket);
    vlp_channel_clear(&worker->channel);
    if (worker->relay.data)
        worker->relay.device->deallocate(worker->relay.device, worker->relay.data);
    g_bytes_unref(worker->description);
    g_free(worker);
    return cause;
}
