/* Work that runs off the interface's thread. Each lane is one thread, which keeps its order. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct vlp_tasks vlp_tasks;
typedef struct vlp_task vlp_task;

typedef enum vlp_lane {
    VLP_FILE_LANE,
    VLP_SAVING_LANE,
    VLP_JOB_LANE,
    VLP_DRAWING_LANE,
    VLP_QUICK_LANE, /* short reads, which a long file must not keep waiting */
    VLP_KEEPING_LANE,
    VLP_RECOVERY_LANE,
    VLP_LANE_COUNT
} vlp_lane;

/* The first member of a struct that holds the task's own data. */
struct vlp_task {
    /* On the lane's thread. With NULL the task is only finished, in the loop's next turn, which
     * lets work that needs the interface's thread go on a piece at a time. */
    void (*work)(vlp_task *task);
    /* On the interface's thread. It frees what the task holds, all but the error. */
    void (*finish)(vlp_task *task, void *owner);
    void *owner; /* the part of the viewer that wants the result */
    vlp_lane lane;
    GError *error;
};

/* A lane's thread calls `wake` after each task, so that the interface can sleep until then. */
vlp_tasks *vlp_tasks_new(void (*wake)(void));
/* None may be pending. */
void vlp_tasks_free(vlp_tasks *tasks);

/* Queues a copy of the struct, `bytes` long, that begins with the task. */
void vlp_tasks_start(vlp_tasks *tasks, const void *task, size_t bytes);
/* Finishes the lane's next task if its work is done within that time, and says whether it was. */
bool vlp_tasks_await(vlp_tasks *tasks, vlp_lane lane, double wait_ms);
/* The same for all tasks but those that this starts. It says whether there was any. */
bool vlp_tasks_collect(vlp_tasks *tasks, double wait_ms);
/* Frees it on another thread, since giving back large or a GPU's memory can outlast a frame. It is
 * no task, but vlp_tasks_free waits for it. `memory` may be NULL. */
void vlp_tasks_discard(vlp_tasks *tasks, void *memory, GDestroyNotify release);
bool vlp_tasks_pending(const vlp_tasks *tasks, vlp_lane lane);
bool vlp_tasks_idle(const vlp_tasks *tasks);
