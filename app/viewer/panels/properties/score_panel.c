/* Truths, and the scores of layers against them. */
#include "app/viewer/model/comparing/comparing.h"
#include "app/viewer/panels/properties/properties.h"
#include "app/viewer/panels/properties/sections.h"

static const vlp_metric *metric_at(const GArray *metrics, guint index) {
    return &g_array_index(metrics, vlp_metric, index);
}

void vlp_score_choice_draw(const vlp_document *document) {
    const vlp_layer *layer = vlp_document_selected(document);
    if (!layer || !vlp_layer_score(document, layer))
        for (layer = document->layers.first; layer && !vlp_layer_score(document, layer);)
            layer = layer->next;
    if (!layer)
        return;
    const GArray *metrics = layer->score.metrics;
    g_autofree const char **keys = g_new(const char *, metrics->len);
    for (guint index = 0; index < metrics->len; index++)
        keys[index] = metric_at(metrics, index)->key;
    int chosen = (int)(vlp_layer_score(document, layer) - metric_at(metrics, 0));
    vlp_layer *truth = vlp_layer_truth(document, layer);
    vlp_ui_label("Scored by", "A metric of the operation compare, against the truth. A hole counts "
                              "as wrong. Run compare to give a mask or other parameters.");
    if (vlp_ui_choice("score", keys, (int)metrics->len, &chosen))
        g_strlcpy(truth->score.chosen, keys[chosen], sizeof truth->score.chosen);
}

void vlp_score_panel_draw(const vlp_document *document, vlp_layer *layer) {
    if (vlp_layer_can_be_truth(layer)) {
        vlp_ui_label("Is the truth", "The other maps or masks of its size are scored against it");
        vlp_ui_checkbox("is-truth", &layer->is_truth);
    }
    const vlp_layer *truth = vlp_layer_truth(document, layer);
    if (!truth)
        return;
    g_autofree char *heading = g_strconcat("Against ", truth->name, NULL);
    vlp_ui_heading(heading);
    if (layer->score.problem)
        vlp_ui_paragraph(VLP_CAUTION, layer->score.problem);
    for (guint index = 0; layer->score.metrics && index < layer->score.metrics->len; index++) {
        const vlp_metric *metric = metric_at(layer->score.metrics, index);
        g_autofree char *text = metric->choice ? g_strdup(metric->choice) : vlp_score_text(metric);
        vlp_ui_fact(metric->key, text, NULL);
    }
}
