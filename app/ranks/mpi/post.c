#include "app/ranks/mpi/post.h"

#include <glib.h>
#include <mpi.h>
#include <sched.h>

typedef struct parcel {
    MPI_Request request;
    char *text;
} parcel;

/* Of parcel. MPI has one state a process too. */
static GQueue under_way = G_QUEUE_INIT;

static void count_neighbours(vlp_seat *seat) {
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &seat->on_machine);
    cpu_set_t own = {0};
    sched_getaffinity(0, sizeof own, &own);
    g_autofree cpu_set_t *all = g_new(cpu_set_t, seat->on_machine);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, machine);
    MPI_Comm_free(&machine);
    for (int other = 0; other < seat->on_machine; other++) {
        CPU_AND(&all[other], &all[other], &own);
        seat->on_cores += CPU_COUNT(&all[other]) > 0;
    }
}

static vlp_seat open_post(unsigned long long command) {
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    vlp_seat seat = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &seat.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &seat.count);
    count_neighbours(&seat);
    unsigned long long bits[] = {command, ~command};
    MPI_Allreduce(MPI_IN_PLACE, bits, 2, MPI_UNSIGNED_LONG_LONG, MPI_BOR, MPI_COMM_WORLD);
    seat.all_agree = !(bits[0] & bits[1]);
    return seat;
}

static void send_text(int to, char *text) {
    parcel *sent = g_new(parcel, 1);
    sent->text = text;
    g_queue_push_tail(&under_way, sent);
    MPI_Isend(text, (int)strlen(text) + 1, MPI_CHAR, to, 0, MPI_COMM_WORLD, &sent->request);
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): free_delivered completes it. */
}

static void free_delivered(void) {
    for (parcel *oldest; (oldest = g_queue_peek_head(&under_way));) {
        int is_delivered;
        MPI_Test(&oldest->request, &is_delivered, MPI_STATUS_IGNORE);
        if (!is_delivered)
            return;
        g_free(oldest->text);
        g_free(g_queue_pop_head(&under_way));
    }
}

static char *poll_text(int *from) {
    free_delivered();
    MPI_Status status;
    int has_arrived, length;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_arrived, &status);
    if (!has_arrived)
        return NULL;
    MPI_Get_count(&status, MPI_CHAR, &length);
    char *text = g_malloc((size_t)length);
    *from = status.MPI_SOURCE;
    MPI_Recv(text, length, MPI_CHAR, *from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return text;
}

static void close_post(void) {
    for (free_delivered(); !g_queue_is_empty(&under_way); free_delivered())
        g_usleep(1000);
    MPI_Finalize();
}

const vlp_post VLP_POST = {open_post, send_text, poll_text, close_post};
