#include "app/device/allowance.h"

#include "app/device/cgroup.h"

#include <glib.h>
#include <malloc.h>
#include <omp.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

/* Decoders, encoders and mapped files take memory that no pool counts. */
enum { UNCOUNTED_BYTES = 16 << 20, UNCOUNTED_SHARE = 8 };
/* Reading and computing each have a team of threads, and a few more threads work alone. */
enum { TEAMS = 2, LONE_THREADS = 2 };

static size_t memory_sharers = 1, core_sharers = 1;

void vlp_allowance_divide(int on_machine, int on_cores) {
    memory_sharers = (size_t)MAX(on_machine, 1);
    core_sharers = (size_t)MAX(on_cores, 1);
}

/* What `ulimit` leaves of the address space, or SIZE_MAX. */
static vlp_allowance address_space_left(void) {
    static const struct {
        int resource;
        const char *counter, *setter;
    } limits[] = {{RLIMIT_AS, "VmSize:", "ulimit -v"}, {RLIMIT_DATA, "VmData:", "ulimit -d"}};
    vlp_allowance least = {SIZE_MAX, NULL};
    for (size_t index = 0; index < G_N_ELEMENTS(limits); index++) {
        struct rlimit limit;
        if (getrlimit(limits[index].resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
            continue;
        const size_t mapped =
            1024 * vlp_kernel_number("/proc/self/status", limits[index].counter, 0);
        const size_t left = limit.rlim_cur - MIN(limit.rlim_cur, mapped);
        if (left < least.bytes)
            least = (vlp_allowance){left, limits[index].setter};
    }
    return least;
}

static size_t stack_bytes(void) {
    pthread_attr_t attributes;
    size_t bytes = 0;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &bytes);
    pthread_attr_destroy(&attributes);
    return bytes;
}

/* Counted once, since every run asks. OpenMP knows the affinity that the process started with, even
 * if it has since bound its threads. */
static size_t count_cores(void) {
    static gsize cores;
    if (g_once_init_enter(&cores)) {
        const size_t quota = vlp_cgroup_cores("/proc/self");
        g_once_init_leave(&cores, MAX(MIN((size_t)omp_get_num_procs(), quota) / core_sharers, 1));
    }
    return cores;
}

int vlp_allowed_threads(int asked) {
    /* OpenMP ends the process if it cannot map a stack. */
    const size_t stacks = address_space_left().bytes / UNCOUNTED_SHARE / stack_bytes();
    const size_t wanted = asked ? (size_t)asked : count_cores();
    return (int)CLAMP(stacks, 1, wanted);
}

static vlp_allowance less_reserve(vlp_allowance left, size_t more) {
    const size_t reserve = more + UNCOUNTED_BYTES + left.bytes / UNCOUNTED_SHARE;
    /* A small job may well fit where the usual reserve does not. */
    left.bytes -= MIN(reserve, left.bytes / 4 * 3);
    return left;
}

vlp_allowance vlp_allowed_memory(void) {
    vlp_allowance least = {(size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), NULL};
    const vlp_allowance group = less_reserve(
        (vlp_allowance){vlp_cgroup_memory_left("/proc/self", least.bytes), "the cgroup's limit"},
        0);
    if (group.bytes < least.bytes)
        least = group;
    if (memory_sharers > 1)
        least = (vlp_allowance){least.bytes / memory_sharers, "sharing with the other ranks"};
    const vlp_allowance space = address_space_left();
    if (!space.setter)
        return least;
    /* Else malloc would map an arena of 64 MiB for each thread. */
    mallopt(M_ARENA_MAX, 1);
    const size_t threads = TEAMS * (size_t)(vlp_allowed_threads(0) - 1) + LONE_THREADS;
    const vlp_allowance mappable = less_reserve(space, threads * stack_bytes());
    return mappable.bytes < least.bytes ? mappable : least;
}
