/* Scores are the metrics of the operation `compare`, which runs outside the graph for each layer.
 */
#include "app/host/graph/runner.h"
#include "app/viewer/model/comparing/comparing.h"

enum { RESULT_PORT, TRUTH_PORT, MASK_PORT };
enum { MAPS = VLP_DISPARITY | VLP_DEPTH, MARKS = VLP_MASK | VLP_PROBABILITY };

typedef struct scoring {
    vlp_task task;
    vlp_step_run *run;
    int layer;
} scoring;

/* A user's plugin may have taken the name. */
static const vlp_declaration *find_scorer(const vlp_document *document) {
    const vlp_declaration *compare = vlp_registry_find(document->registry, "compare");
    return compare && vlp_input_find(compare, "result") == RESULT_PORT &&
                   vlp_input_find(compare, "truth") == TRUTH_PORT &&
                   vlp_input_find(compare, "mask") == MASK_PORT
               ? compare
               : NULL;
}

/* The last step that compares something with it, or NULL. */
static const vlp_node *step_against(const vlp_document *document, const vlp_layer *truth) {
    const vlp_declaration *compare = find_scorer(document);
    for (guint index = document->graph->nodes->len; compare && index-- > 0;) {
        const vlp_node *node = vlp_graph_at(document->graph, index);
        if (node->operation == compare &&
            vlp_link_equal(node->recipe.inputs[TRUTH_PORT], truth->link))
            return node;
    }
    return NULL;
}

bool vlp_layer_can_be_truth(const vlp_layer *layer) {
    return layer->value->is_file && layer->value->kind & VLP_ARRAY_KINDS &&
           !vlp_layer_is_volume(layer) && (layer->grid.channels == 1 || layer->two_levels);
}

static bool is_truth(const vlp_document *document, const vlp_layer *layer) {
    return vlp_layer_can_be_truth(layer) && (layer->is_truth || step_against(document, layer));
}

/* MAPS, MARKS or neither. A plain picture is a map only as a truth, as Middlebury's are. */
static uint32_t sort_of(const vlp_layer *layer, bool as_truth) {
    const vlp_kind kind = layer->value->kind;
    if (kind & MARKS || layer->two_levels)
        return MARKS;
    const bool is_plain = layer->value->is_file && (kind == VLP_FIELD || as_truth);
    return kind & MAPS || is_plain ? MAPS : 0;
}

/* Of several, it is the one on the same picture, or else that whose folder is nearest. */
vlp_layer *vlp_layer_truth(const vlp_document *document, const vlp_layer *layer) {
    vlp_layer *found = NULL;
    int best = -1;
    if (!sort_of(layer, false) || layer->is_preview || is_truth(document, layer))
        return NULL;
    for (vlp_layer *truth = document->layers.first; truth; truth = truth->next) {
        const bool lies_elsewhere = truth->base && layer->base && truth->base != layer->base;
        if (lies_elsewhere || sort_of(truth, true) != sort_of(layer, false) ||
            layer->value->count != 1 || !vlp_grid_extents_equal(&truth->grid, &layer->grid) ||
            !is_truth(document, truth) || vlp_layer_kinship(truth, layer) <= best)
            continue;
        found = truth;
        best = vlp_layer_kinship(truth, layer);
    }
    return found;
}

/* The mask and the parameters are those of the user's own comparison with that truth, if any. */
static vlp_recipe recipe_for(const vlp_document *document, const vlp_layer *layer,
                             const vlp_layer *truth) {
    const vlp_node *own = step_against(document, truth);
    vlp_recipe recipe = {.inputs = {[RESULT_PORT] = layer->link, [TRUTH_PORT] = truth->link}};
    vlp_settings_reset(&recipe.settings, find_scorer(document));
    if (own) {
        recipe.settings = own->recipe.settings;
        recipe.inputs[MASK_PORT] = own->recipe.inputs[MASK_PORT];
    }
    return recipe;
}

/* All that a score depends on, as text. */
static char *key_of(const vlp_document *document, const vlp_recipe *recipe) {
    const vlp_declaration *compare = find_scorer(document);
    GString *key = g_string_new(NULL);
    for (int port = RESULT_PORT; port <= MASK_PORT; port++) {
        const vlp_link link = recipe->inputs[port];
        const vlp_layer *input = vlp_layers_of_link(&document->layers, link);
        g_string_append_printf(key, "%d.%d.%d ", link.node, link.port, input ? input->revision : 0);
    }
    for (int index = 0; index < compare->parameter_count; index++) {
        g_autofree char *value =
            vlp_setting_format(&compare->parameters[index], &recipe->settings.of[index]);
        g_string_append_printf(key, "%s ", value);
    }
    return g_string_free(key, FALSE);
}

static void compute(vlp_task *task) {
    vlp_step_run_compute(((scoring *)task)->run, &task->error);
}

static void take_score(vlp_task *task, void *owner) {
    const vlp_document *document = owner;
    g_autoptr(vlp_step_run) run = ((scoring *)task)->run;
    vlp_layer *layer = vlp_layers_find(&document->layers, ((scoring *)task)->layer);
    if (layer && task->error)
        layer->score.problem = g_utf8_make_valid(task->error->message, -1);
    else if (layer)
        layer->score.metrics = g_array_ref(run->job->metrics);
}

static void start(vlp_document *document, const vlp_layer *layer, const vlp_recipe *recipe) {
    const vlp_runner runner = {.runtime = document->runtime,
                               .backend = VLP_AUTO_BACKEND,
                               .threads = document->options.threads};
    vlp_node step = {.id = -1, .operation = find_scorer(document), .recipe = *recipe};
    const scoring work = {{compute, take_score, document, VLP_QUICK_LANE, NULL},
                          vlp_runner_begin(&runner, document->graph, &step),
                          layer->id};
    vlp_tasks_start(document->tasks, &work, sizeof work);
}

void vlp_scores_update(vlp_document *document) {
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        if (vlp_tasks_pending(document->tasks, VLP_QUICK_LANE) || !find_scorer(document))
            return;
        const vlp_layer *truth = vlp_layer_truth(document, layer);
        if (!truth || !vlp_graph_value(document->graph, layer->link) ||
            !vlp_graph_value(document->graph, truth->link)) {
            vlp_score_clear(&layer->score);
            continue;
        }
        const vlp_recipe recipe = recipe_for(document, layer, truth);
        g_autofree char *key = key_of(document, &recipe);
        if (g_strcmp0(key, layer->score.key) == 0)
            continue;
        vlp_score_clear(&layer->score);
        layer->score.key = g_steal_pointer(&key);
        start(document, layer, &recipe);
    }
}

/* Unless the user has chosen, it is the measure by which the truth's benchmark ranks. */
const vlp_metric *vlp_layer_score(const vlp_document *document, const vlp_layer *layer) {
    const vlp_layer *truth = layer->score.metrics ? vlp_layer_truth(document, layer) : NULL;
    if (!truth)
        return NULL;
    const bool is_kitti = strstr(truth->folder, "/disp_noc") || strstr(truth->folder, "/disp_occ");
    const bool is_depth = (layer->value->kind | truth->value->kind) & VLP_DEPTH;
    const char *const keys[] = {truth->score.chosen, "f1",
                                is_depth   ? "mean_error"
                                : is_kitti ? "d1"
                                           : "bad_2"};
    const vlp_metric *found = NULL;
    for (size_t index = 0; !found && index < G_N_ELEMENTS(keys); index++)
        found = vlp_metric_find(layer->score.metrics, keys[index]);
    return found;
}

char *vlp_score_text(const vlp_metric *metric) {
    const char *key = metric->key;
    if (!isfinite(metric->value))
        return g_strdup("unknown");
    if (g_str_has_prefix(key, "bad_") || g_str_equal(key, "d1") || g_str_equal(key, "density"))
        return g_strdup_printf("%.2f%%", metric->value);
    return g_strdup_printf(metric->value < 1000 ? "%.3g" : "%.0f", metric->value);
}
