#include "app/ranks/steps.h"

#include "app/host/store/result_file.h"
#include "app/host/store/store.h"
#include "app/ranks/follower.h"
#include "app/ranks/leader.h"
#include "app/ranks/mail.h"
#include "app/ranks/ranks.h"
#include "scene/io/stored_path.h"

typedef struct leading {
    vlp_peers peers;
    const vlp_graph *graph;
} leading;

/* No file holds such an input, so it goes to the others through the work folder. */
static bool is_made_by_step(const vlp_graph *graph, const vlp_node *step, int port) {
    const vlp_node *source = vlp_graph_source(graph, step, port);
    return source && source->operation;
}

/* `ports` is given the port of each value. */
static bool publish_inputs(const vlp_graph *graph, const vlp_step_run *run, vlp_key key,
                           const char *folder, json_t *ports, GError **error) {
    g_autoptr(vlp_result) made = vlp_result_new();
    made->key = key;
    for (int port = 0; port < run->job->operation->input_count; port++)
        if (run->job->inputs[port] &&
            is_made_by_step(graph, vlp_graph_find(graph, run->step), port)) {
            vlp_value *value = run->job->inputs[port];
            made->tables[made->count] = value->table ? vlp_table_copy(value->table) : NULL;
            made->values[made->count++] = vlp_value_ref(value);
            json_array_append_new(ports, json_integer(port));
        }
    return !made->count || vlp_store_add(folder, made, error);
}

static bool share(vlp_peers *peers, const vlp_job *job, vlp_key key, int stage, vlp_deck *deck,
                  GError **error) {
    vlp_leader_offer(stage, deck);
    const vlp_deck_tally tally = vlp_deck_count(deck);
    if (vlp_leader_has_summoned() || tally.count - tally.finished < 2)
        return true;
    const vlp_step_run *run = job->user;
    const char *folder = vlp_work_folder_open(job->work, error);
    json_auto_t *made = json_array();
    if (!folder || !publish_inputs(((leading *)peers)->graph, run, key, folder, made, error))
        return false;
    int wanted = 0;
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        wanted |= job->wanted[port] << port;
    vlp_leader_summon(json_pack("{si si si ss so sO}", "step", run->step, "backend", job->backend,
                                "wanted", wanted, "key", key.text, "folder",
                                vlp_stored_text(folder), "made", made));
    return true;
}

vlp_peers *vlp_steps_peers_new(const vlp_graph *graph) {
    const leading all = {{.size = vlp_ranks_count(), .share = share}, graph};
    return all.peers.size > 1 ? g_memdup2(&all, sizeof all) : NULL;
}

static bool take_made_inputs(vlp_job *job, const json_t *ports, const char *folder, vlp_key key,
                             GError **error) {
    if (!json_array_size(ports))
        return true;
    g_autofree char *path = vlp_store_path(folder, key);
    g_autoptr(vlp_result) made = vlp_result_read(job->runtime, path, error);
    for (int index = 0; made && index < made->count; index++)
        job->inputs[json_integer_value(json_array_get(ports, (size_t)index))] =
            vlp_value_ref(made->values[index]);
    return made != NULL;
}

static bool obey(vlp_runner runner, vlp_graph *graph, const json_t *order, GError **error) {
    vlp_peers peers = {vlp_ranks_count(), .follows = true, .draw = vlp_follower_draw,
                       .finish = vlp_follower_finish, .await = vlp_follower_await};
    g_strlcpy(peers.key.text, json_string_value(json_object_get(order, "key")),
              sizeof peers.key.text);
    g_autofree char *folder =
        vlp_stored_text_read(json_string_value(json_object_get(order, "folder")));
    g_autoptr(vlp_work_folder) work = vlp_work_folder_join(folder, error);
    vlp_node *step = vlp_graph_find(graph, (int)vlp_mail_number(order, "step"));
    if (!step || !step->operation)
        return work && VLP_REFUSE(error, "it does not see the inputs that the first rank sees");
    if (!work || !vlp_runner_open_inputs(&runner, graph, step, error))
        return false;
    runner.backend = (int)vlp_mail_number(order, "backend");
    runner.work = work;
    runner.peers = &peers;
    g_autoptr(vlp_step_run) run = vlp_runner_begin(&runner, graph, step);
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        run->job->wanted[port] = vlp_mail_number(order, "wanted") >> port & 1;
    return take_made_inputs(run->job, json_object_get(order, "made"), folder, peers.key, error) &&
           vlp_step_run_compute(run, error);
}

bool vlp_steps_follow(const vlp_runner *runner, vlp_graph *graph, GError **error) {
    for (const json_t *order; (order = vlp_follower_order());) {
        g_autoptr(GError) failure = NULL;
        if (!obey(*runner, graph, order, &failure) && vlp_follower_check(NULL)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        vlp_follower_leave(NULL);
    }
    return true;
}
