#include "app/viewer/base/tasks.h"

typedef struct lane_state {
    GThreadPool *thread;
    GAsyncQueue *done;
    int pending;
    void (*wake)(void);
} lane_state;

struct vlp_tasks {
    lane_state lanes[VLP_LANE_COUNT];
    GThreadPool *discarding;
};

typedef struct discarded {
    void *memory;
    GDestroyNotify release;
} discarded;

static void discard(void *data, G_GNUC_UNUSED void *unused) {
    g_autofree discarded *item = data;
    item->release(item->memory);
}

static void perform(void *data, void *state) {
    const lane_state *lane = state;
    vlp_task *task = data;
    if (task->work)
        task->work(task);
    g_async_queue_push(lane->done, task);
    lane->wake();
}

vlp_tasks *vlp_tasks_new(void (*wake)(void)) {
    vlp_tasks *tasks = g_new0(vlp_tasks, 1);
    for (lane_state *lane = tasks->lanes; lane < tasks->lanes + VLP_LANE_COUNT; lane++) {
        lane->done = g_async_queue_new();
        lane->wake = wake;
        lane->thread = g_thread_pool_new(perform, lane, 1, TRUE, NULL);
    }
    tasks->discarding = g_thread_pool_new(discard, NULL, 1, TRUE, NULL);
    return tasks;
}

void vlp_tasks_free(vlp_tasks *tasks) {
    for (lane_state *lane = tasks->lanes; lane < tasks->lanes + VLP_LANE_COUNT; lane++) {
        g_thread_pool_free(lane->thread, FALSE, TRUE);
        g_async_queue_unref(lane->done);
    }
    g_thread_pool_free(tasks->discarding, FALSE, TRUE);
    g_free(tasks);
}

void vlp_tasks_start(vlp_tasks *tasks, const void *task, size_t bytes) {
    vlp_task *copy = g_memdup2(task, bytes);
    tasks->lanes[copy->lane].pending++;
    g_thread_pool_push(tasks->lanes[copy->lane].thread, copy, NULL);
}

bool vlp_tasks_await(vlp_tasks *tasks, vlp_lane lane, double wait_ms) {
    lane_state *state = &tasks->lanes[lane];
    vlp_task *task =
        state->pending ? g_async_queue_timeout_pop(state->done, (guint64)(1000 * wait_ms)) : NULL;
    if (!task)
        return false;
    state->pending--;
    task->finish(task, task->owner);
    g_clear_error(&task->error);
    g_free(task);
    return true;
}

bool vlp_tasks_collect(vlp_tasks *tasks, double wait_ms) {
    bool any = false;
    for (vlp_lane lane = 0; lane < VLP_LANE_COUNT; lane++)
        for (int left = tasks->lanes[lane].pending; left && vlp_tasks_await(tasks, lane, wait_ms);
             left--)
            any = true;
    return any;
}

void vlp_tasks_discard(vlp_tasks *tasks, void *memory, GDestroyNotify release) {
    if (memory)
        g_thread_pool_push(tasks->discarding,
                           g_memdup2(&(discarded){memory, release}, sizeof(discarded)), NULL);
}

bool vlp_tasks_pending(const vlp_tasks *tasks, vlp_lane lane) {
    return tasks->lanes[lane].pending > 0;
}

bool vlp_tasks_idle(const vlp_tasks *tasks) {
    for (vlp_lane lane = 0; lane < VLP_LANE_COUNT; lane++)
        if (vlp_tasks_pending(tasks, lane))
            return false;
    return true;
}
