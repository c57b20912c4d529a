#include "app/viewer/tasks.h"

#include <SDL.h>

struct vlp_tasks {
    GThreadPool *lanes[VLP_LANE_COUNT];
    int pending[VLP_LANE_COUNT];
    GAsyncQueue *done;
};

static void perform(void *data, void *done) {
    vlp_task *task = data;
    task->work(task);
    g_async_queue_push(done, task);
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

vlp_tasks *vlp_tasks_new(void) {
    vlp_tasks *tasks = g_new0(vlp_tasks, 1);
    tasks->done = g_async_queue_new();
    for (int lane = 0; lane < VLP_LANE_COUNT; lane++)
        tasks->lanes[lane] = g_thread_pool_new(perform, tasks->done, 1, TRUE, NULL);
    return tasks;
}

void vlp_tasks_free(vlp_tasks *tasks) {
    for (int lane = 0; lane < VLP_LANE_COUNT; lane++)
        g_thread_pool_free(tasks->lanes[lane], FALSE, TRUE);
    g_async_queue_unref(tasks->done);
    g_free(tasks);
}

void vlp_tasks_start(vlp_tasks *tasks, vlp_task *task) {
    tasks->pending[task->lane]++;
    g_thread_pool_push(tasks->lanes[task->lane], task, NULL);
}

void vlp_tasks_collect(vlp_tasks *tasks, vlp_viewer *viewer, bool wait) {
    while (!vlp_tasks_idle(tasks)) {
        vlp_task *task = wait ? g_async_queue_pop(tasks->done) : g_async_queue_try_pop(tasks->done);
        if (!task)
            return;
        tasks->pending[task->lane]--;
        task->finish(task, viewer);
        g_clear_error(&task->error);
        g_free(task);
    }
}

bool vlp_tasks_pending(const vlp_tasks *tasks, vlp_lane lane) {
    return tasks->pending[lane] > 0;
}

bool vlp_tasks_idle(const vlp_tasks *tasks) {
    for (int lane = 0; lane < VLP_LANE_COUNT; lane++)
        if (tasks->pending[lane])
            return false;
    return true;
}
