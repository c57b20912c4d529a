/* Work that runs off the interface's thread. Each lane is one thread, which keeps its order. */
#ifndef VLP_APP_VIEWER_TASKS_H
#define VLP_APP_VIEWER_TASKS_H

#include "scene/error.h"

typedef struct vlp_viewer vlp_viewer;
typedef struct vlp_tasks vlp_tasks;
typedef struct vlp_task vlp_task;

typedef enum vlp_lane { VLP_FILE_LANE, VLP_JOB_LANE, VLP_DRAWING_LANE, VLP_LANE_COUNT } vlp_lane;

/* The first member of a struct from g_malloc that holds the task's own data. */
struct vlp_task {
    void (*work)(vlp_task *task); /* on the lane's thread */
    /* On the interface's thread. It drops what the task holds, all but the error. */
    void (*finish)(vlp_task *task, vlp_viewer *viewer);
    GError *error;
    vlp_lane lane;
};

vlp_tasks *vlp_tasks_new(void);
/* None may be pending. */
void vlp_tasks_free(vlp_tasks *tasks);

/* Takes over the task. An SDL event wakes the interface when its work is done. */
void vlp_tasks_start(vlp_tasks *tasks, vlp_task *task);
/* Finishes those whose work is done, or with `wait` all of them. */
void vlp_tasks_collect(vlp_tasks *tasks, vlp_viewer *viewer, bool wait);
bool vlp_tasks_pending(const vlp_tasks *tasks, vlp_lane lane);
bool vlp_tasks_idle(const vlp_tasks *tasks);

#endif
